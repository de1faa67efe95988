package bridge_test

import (
	"strings"
	"testing"

	"beckon/cards"
	"beckon/internal/test/testkit"
)

func drift(diff string) cards.Card {
	return cards.Card{
		Kind:    cards.Alert,
		Topic:   "scope",
		Title:   "Not asked for: new dependency",
		Diff:    diff,
		Origin:  cards.Origin{Session: "s1"},
		Options: []cards.Option{{Key: "keep", Label: "Keep"}, {Key: "revert", Label: "Revert"}},
	}
}

func TestADiffIsShownOnRequestAndAnswersNothing(t *testing.T) {
	conform(t, func(t *testing.T, r *rig) {
		const diff = "--- a_b.go\n@@ -1 +1 @@\n-\tif a < b && *p {\n+\t// <b>`x`</b> @everyone"
		id, m := r.ask(drift(diff))
		testkit.Contains(t, m.Text, "No answer: it stays as it is")
		testkit.Lacks(t, m.Text, "a_b.go")
		r.Tap(m, "Show diff")
		r.Await(diff, "#"+id)
		r.Reply(m, "Diff")
		r.Type(id + " show diff")
		r.Reply(m, "diff?")
		r.want(id, cards.StatusOpen)
		if len(r.Find(diff)) != 4 {
			t.Errorf("four requests got %+v", r.Find(diff))
		}

		r.Reply(r.Await(diff), "revert")
		r.want(id, cards.StatusAnswered, "answer:revert")
		r.Reply(m, "diff")
		r.want(id, cards.StatusAnswered, "answer:revert")
	})
}

func TestALongDiffComesAsAFile(t *testing.T) {
	conform(t, func(t *testing.T, r *rig) {
		diff := strings.Repeat("+"+strings.Repeat("x", 78)+"\n", 500)
		_, m := r.ask(drift(diff))
		r.Tap(m, "Show diff")
		if got := string(r.AwaitFile(".diff").File.Content); got != diff {
			t.Errorf("it has %d of %d bytes", len(got), len(diff))
		}
	})
}

func TestDiffInReplyToACardWithNoneAsksForItsSessions(t *testing.T) {
	conform(t, func(_ *testing.T, r *rig) {
		r.registerSession("s2", false)
		id, m := r.ask(drift(""))
		r.Reply(m, "diff")
		r.wantErrands("diff|s1")
		r.want(id, cards.StatusOpen)
	})
}
