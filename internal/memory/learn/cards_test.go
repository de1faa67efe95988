package learn

import (
	"testing"

	"beckon/cards"
	"beckon/config"
	"beckon/internal/memory"
	"beckon/internal/test/testkit"
)

func TestAReplyToAClosedDialogIsASteer(t *testing.T) {
	closings := map[string]func(tx *cards.Tx, id string){
		"at the desk": func(tx *cards.Tx, id string) { tx.EndDialog(id, "It was allowed at the desk.") },
		"in the DM":   func(tx *cards.Tx, id string) { _, _ = tx.Choose(id, cards.Allow, "Telegram") },
	}
	for name, closeDialog := range closings {
		t.Run(name, func(t *testing.T) {
			state, repo := t.TempDir(), t.TempDir()
			store := cards.Open(state)
			card, err := store.Raise(cards.Card{
				Kind:    cards.Dialog,
				Title:   "Allow this command?",
				Origin:  cards.Origin{Session: "s1", Dir: repo},
				Prompt:  &cards.Prompt{Grants: true, Detail: "make"},
				Options: []cards.Option{{Key: cards.Allow}, {Key: cards.Deny}},
			})
			testkit.Check(t, err)
			testkit.Check(t, store.Update(func(tx *cards.Tx) error {
				closeDialog(tx, card.ID)
				_, err := tx.Write(card.ID, "never touch vendor/", "Telegram")
				return err
			}))

			testkit.Check(t, Cards(state, config.Config{}))

			rules, err := memory.For(state, repo).InForce()
			if err != nil || len(rules) != 1 {
				t.Errorf("in force: %v, %v", rules, err)
			}
			testkit.Check(t, store.View(func(tx *cards.Tx) error {
				if mail := tx.Mailbox("s1"); len(mail) != 1 || mail[0].Kind != cards.MailSteer {
					t.Errorf("mail: %+v", mail)
				}
				if left := tx.Unlearned(); len(left) > 0 {
					t.Errorf("still to learn: %+v", left)
				}
				return nil
			}))
		})
	}
}

func TestOnlyAnAnswerOrItsCorrectionIsAChoice(t *testing.T) {
	card := cards.Card{Kind: cards.Decision, Title: "Which database?"}
	for kind, choices := range map[cards.MailKind]int{
		cards.MailAnswer: 1, cards.MailCorrection: 1, cards.MailSteer: 0, cards.MailVoice: 0, cards.MailEdit: 0,
	} {
		got := decisionsIn(card, cards.Mail{Kind: kind, Answer: cards.Answer{Text: "Postgres"}})
		if len(got) != choices {
			t.Errorf("%s gave %+v", kind, got)
		}
	}
}
