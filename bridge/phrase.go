package bridge

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"beckon/cards"
	"beckon/internal/sys/text"
)

// labelLen is the most of a label that a button or a status line shows.
const labelLen = 60

func labelOf(card cards.Card, key string) string {
	option, _ := card.Option(key)
	return text.Clip(option.Label, labelLen)
}

func shortTitle(card cards.Card) string { return text.Clip(card.Title, 80) }

// titleWithCall adds what a permission is for, where the card itself is not in view.
func titleWithCall(card cards.Card) string {
	if card.Kind != cards.Dialog || !card.Prompt.Grants || card.Prompt.Detail == "" {
		return shortTitle(card)
	}
	return shortTitle(card) + " “" + text.Clip(text.Line(card.Prompt.Detail), 80) + "”"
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

// askerOf names the session that a card is from, or the place of the script that raised it.
func askerOf(card cards.Card) string {
	o := card.Origin
	return text.Line(cmp.Or(o.Repo, "a program") + onMachine(o, card.Remote != nil) + " " + shortID(o.Session))
}

// shortID is the part of a session's id that tells it from others. Only a random UUID starts with that:
// Codex's and OpenCode's ids start with the time, and people number their own at the end.
func shortID(session string) string {
	const kept, uuidLen, versionAt = 4, 36, 14
	session, _, _ = strings.Cut(session, "@")
	switch {
	case session == "":
		return ""
	case len(session) == uuidLen && session[versionAt] != '7':
		session = session[:kept]
	case len(session) > 2*kept:
		session = session[len(session)-kept:]
	}
	return "[" + session + "]"
}

func listCards(list []cards.Card) string {
	lines := make([]string, len(list))
	for i, card := range list {
		lines[i] = text.Line(fmt.Sprintf("• %s %s: %s", card.ID, askerOf(card), shortTitle(card)))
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

// exactClock is clock for a wait that can be under a minute.
func exactClock(moment, now time.Time) string {
	if moment.Sub(now) > time.Hour {
		return clock(moment, now)
	}
	return moment.In(now.Location()).Format("15:04:05 MST")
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
