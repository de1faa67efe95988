package bridge

import (
	"fmt"
	"strings"
	"time"

	"beckon/cards"
	"beckon/internal/text"
)

// labelLen is the most of a label that a button or a status line shows.
const labelLen = 60

func labelOf(card cards.Card, key string) string {
	option, _ := card.Option(key)
	return text.Clip(option.Label, labelLen)
}

// place is a repository with its branch.
func place(o cards.Origin) string {
	if o.Branch == "" {
		return o.Repo
	}
	return o.Repo + " (" + o.Branch + ")"
}

// onMachine follows a repository's name, if that is on another machine.
func onMachine(o cards.Origin, remote bool) string {
	if !remote {
		return ""
	}
	return " on " + o.Host
}

// sessionName tells a session from others in the same repository.
func sessionName(s cards.Session, repo string) string {
	return repo + onMachine(s.Origin, s.Machine() != "") + " " + shortID(s.Origin.Session)
}

func listCards(list []cards.Card) string {
	lines := make([]string, len(list))
	for i, card := range list {
		lines[i] = text.Line(fmt.Sprintf("• %s %s: %s", card.ID, card.Origin.Repo+onMachine(card.Origin, card.Remote != nil), text.Clip(card.Title, 80)))
	}
	return strings.Join(lines, "\n")
}

// clock writes a moment in now's zone, with the date if it is not today.
func clock(moment, now time.Time) string {
	moment = moment.In(now.Location())
	if moment.Format(time.DateOnly) != now.Format(time.DateOnly) {
		return moment.Format("Jan 2, 15:04 MST")
	}
	return moment.Format("15:04 MST")
}

func span(d time.Duration) string {
	switch {
	case d < time.Minute:
		return fmt.Sprintf("%d s", int(d.Seconds()))
	case d < 2*time.Hour:
		return fmt.Sprintf("%d min", int(d.Minutes()))
	case d < 48*time.Hour:
		return fmt.Sprintf("%d h", int(d.Hours()))
	}
	return fmt.Sprintf("%d days", int(d.Hours()/24))
}
