package bridge_test

import (
	"os/exec"
	"strings"
	"testing"

	"beckon/cards"
	"beckon/internal/sys/proc"
	"beckon/internal/test/fake/fakechat"
	"beckon/internal/test/testkit"
)

func permission(command string) cards.Card {
	return cards.Card{
		Kind: cards.Dialog, Title: "Allow this command?", Origin: cards.Origin{Session: "s1"},
		Options: []cards.Option{{Key: cards.Allow, Label: "Allow"}, {Key: cards.Deny, Label: "Deny"}},
		Prompt:  &cards.Prompt{Grants: true, Detail: command},
	}
}

// wantAnswer checks, after draining, a dialog's option or text. It is "" while there is no answer.
func (r *rig) wantAnswer(id, want string) {
	r.t.Helper()
	r.drain()
	r.do(func(tx *cards.Tx) {
		card, _ := tx.Card(id)
		got := ""
		if card.Answer != nil {
			got = card.Answer.Option + card.Answer.Text
		}
		if got != want || len(card.Mail) > 0 {
			r.t.Errorf("the dialog has the answer %q and the mail %+v, want %q and none", got, card.Mail, want)
		}
	})
}

func TestOnlyThatCardsButtonOrAReplyToItGrants(t *testing.T) {
	for name, grant := range map[string]func(r *rig, id string, m fakechat.Message){
		"a tap":   func(r *rig, _ string, m fakechat.Message) { r.Tap(m, "Allow") },
		"a reply": func(r *rig, _ string, m fakechat.Message) { r.Reply(m, "allow") },
		"its id":  func(r *rig, id string, _ fakechat.Message) { r.Type(id + " 1") },
	} {
		t.Run(name, func(t *testing.T) {
			conform(t, func(t *testing.T, r *rig) {
				const command = "rm -rf  *_build_* && echo `date` > <out>"
				id, m := r.ask(permission(command))
				testkit.Contains(t, m.Text, "\n"+command+"\n")
				for _, bare := range []string{"allow", "1", "yes"} {
					r.Type(bare)
				}
				r.Reply(r.Await("Allow or deny?"), "allow")
				r.AwaitListener()
				r.Do(fakechat.Act{Stranger: true, On: m.ID, Data: m.Data("Allow")})
				r.wantAnswer(id, "")
				grant(r, id, m)
				r.Await("Answered: Allow")
				r.wantAnswer(id, cards.Allow)
			})
		})
	}
}

func TestAClearNoDeniesAPermissionWithItsReason(t *testing.T) {
	conform(t, func(_ *testing.T, r *rig) {
		id, m := r.ask(permission("git push --force"))
		r.Reply(m, "No, open a pull request instead")
		r.Await("Denied", "open a pull request instead")
		r.Tap(m, "Allow")
		r.wantAnswer(id, "No, open a pull request instead")
	})
}

func TestACutOrMaskedCommandSaysSoAndOffersTheRest(t *testing.T) {
	conform(t, func(t *testing.T, r *rig) {
		_, m := r.ask(permission("curl -d password=hunter2hunter2 " + strings.Repeat("padding ", 700) + "; shred disk"))
		testkit.Contains(t, m.Text, "was cut short", "were masked")
		testkit.Lacks(t, m.Text, "hunter2", "shred disk")
		r.Tap(m, "Show all")
		r.Await("; shred disk")
	})
}

func TestAQuestionTakesSeveralChoices(t *testing.T) {
	conform(t, func(_ *testing.T, r *rig) {
		draft := cards.Card{
			Kind:   cards.Dialog,
			Title:  "Which systems?",
			Origin: cards.Origin{Session: "s1"},
			Prompt: &cards.Prompt{Multiple: true},
			Options: []cards.Option{
				{Key: "1", Label: "Linux"},
				{Key: "2", Label: "macOS"},
				{Key: "3", Label: "Windows"},
			},
		}
		tapped, m := r.ask(draft)
		r.Tap(m, "Windows")
		r.Tap(m, "Linux")
		r.Await("✓ Linux", "✓ Windows")
		r.Tap(m, "Done")
		r.Await("Answered")
		r.wantAnswer(tapped, "Linux, Windows")

		typed, m := r.ask(draft)
		r.Reply(m, "2 and linux")
		r.wantAnswer(typed, "Linux, macOS")

		both, m := r.ask(draft)
		r.Tap(m, "macOS")
		r.Await("✓ macOS", "#"+both)
		r.Reply(m, "and FreeBSD")
		r.wantAnswer(both, "macOS, and FreeBSD")
	})
}

func TestADialogDiesWithItsHook(t *testing.T) {
	conform(t, func(t *testing.T, r *rig) {
		hook := testkit.Start(t, exec.Command("sleep", "600"))
		draft := permission("make deploy")
		draft.Prompt.Hook = proc.Find(hook.PID())
		id, m := r.ask(draft)
		hook.Kill()
		r.Tap(m, "Allow")
		r.Await("no longer open")
		r.wantAnswer(id, "")
	})
}
