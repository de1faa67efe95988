package history

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"beckon/cards"
	"beckon/config"
	"beckon/detect"
)

// play makes a session of words, a minute apart.
// A word is an action in the journal, or what happens to the latest alert.
func play(script string) Past {
	var (
		entries []Entry
		raised  []cards.Card
	)
	now, mode := time.Now(), config.Hint
	turn := now
	for word := range strings.FieldsSeq(script) {
		now = now.Add(time.Minute)
		entry := Entry{Time: now, Turn: turn, Mode: mode, Detector: Loop, Action: detect.Action(word)}
		if word == "block" && mode != config.Shadow || word == "alert" {
			alert := cards.Card{ID: "k7f2", Kind: cards.Alert, Status: cards.StatusOpen, Created: now.Add(time.Second)}
			raised = append(raised, alert)
		}
		switch last := len(raised) - 1; word {
		case "alert":
		case "shadow":
			mode = config.Shadow
		case "answer":
			raised[last].Status, raised[last].Mail = cards.StatusAnswered, []cards.Mail{{}}
		case "read":
			raised[last].Mail[0].PickedUp = now
		case "worked", "failed":
			raised[last].Remote, raised[last].Worked = &cards.Remote{}, new(word == "worked")
		case "fixed":
			raised[last].Outcome = "The correction worked: what kept failing now passes."
		case "gave-up":
			raised[last].Outcome = "The agent has left the loop by ending its turn."
		case "interrupted":
			turn = now
		case "ended":
			entry.Detector, turn = Work, now
			fallthrough
		default:
			entries = append(entries, entry)
		}
	}
	return Past{Entries: entries, Cards: raised}
}

func TestAnEpisodeClaimsNoMoreThanIsKnown(t *testing.T) {
	for script, want := range map[string]string{
		"ended":                                   "",
		"hint":                                    "1 hinted",
		"hint hint ended":                         "2 settled",
		"hint ended hint":                         "1 settled, 1 hinted",
		"hint interrupted hint":                   "1 settled, 1 hinted",
		"hint hint block persist":                 "2 waiting",
		"hint block persist answer":               "1 closed",
		"hint block persist answer read":          "1 closed",
		"hint block answer read persist":          "1 persists",
		"hint block ended answer read clear":      "1 left",
		"hint block answer read clear persist":    "1 persists",
		"hint block answer read clear hint block": "1 left, 1 waiting",
		"hint undone ended":                       "1 cleared",
		"shadow hint hint block clear":            "2 shadow",
		"alert answer":                            "0 closed",
		"alert answer read worked":                "0 left",
		"alert answer read worked fixed":          "0 cleared",
		"hint block answer read clear fixed":      "1 cleared",
		"hint block answer read gave-up ended":    "1 left",
		"alert answer read failed":                "0 persists",
		"clear":                                   "",
	} {
		var got []string
		for _, ep := range play(script).Episodes() {
			got = append(got, fmt.Sprint(ep.Hints, " ", ep.Result))
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("%s: got %q, want %q", script, got, want)
		}
	}
}
