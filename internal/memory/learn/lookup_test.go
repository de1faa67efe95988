package learn

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"beckon/cards"
	"beckon/internal/memory"
	"beckon/internal/test/testkit"
)

// answered raises a question as `beckon ask` does, and answers it in the owner's own words.
func answered(t *testing.T, d Lookup, origin cards.Origin, words string) cards.Card {
	t.Helper()
	draft := cards.Card{Kind: cards.Decision, Title: "Who hosts the staging site?", Origin: origin}
	Cite(d.StateDir, d.Config, &draft)
	card, err := cards.Open(d.StateDir).Raise(draft)
	testkit.Check(t, err)
	return reply(t, d, card, words)
}

func reply(t *testing.T, d Lookup, card cards.Card, words string) cards.Card {
	t.Helper()
	testkit.Check(t, cards.Open(d.StateDir).Update(func(tx *cards.Tx) (err error) {
		card, err = tx.Write(card.ID, words, "Telegram")
		return err
	}))
	return card
}

func forgetLatest(t *testing.T, d Lookup, dir string) string {
	t.Helper()
	store := d.Open(dir)
	records, err := store.Recent(memory.Card, 1)
	testkit.Check(t, err)
	answer, err := d.Forget(store, []string{records[0].ID})
	testkit.Check(t, err)
	return answer.Text()
}

func TestForgetTakesTheWordsOffTheirCard(t *testing.T) {
	d, dir := Lookup{StateDir: t.TempDir()}, t.TempDir()
	origin := cards.Origin{Session: "s1", Dir: dir}
	card := answered(t, d, origin, "the Zanzibar office does")
	store := cards.Open(d.StateDir)
	testkit.Check(t, store.Update(func(tx *cards.Tx) error { tx.PickUp(card.Mail[0].ID); return nil }))
	again := cards.Card{Kind: cards.Decision, Title: card.Title, Origin: origin}
	testkit.Contains(t, Cite(d.StateDir, d.Config, &again), "Zanzibar")
	_, err := store.Raise(again)
	testkit.Check(t, err)

	forgetLatest(t, d, dir)

	for _, path := range []string{filepath.Join(d.StateDir, "cards.db"), d.Open(dir).Path()} {
		data, err := os.ReadFile(path)
		if err != nil || strings.Contains(string(data), "Zanzibar") {
			t.Errorf("%s still has the words: %v", path, err)
		}
	}
	reply(t, d, card, "thanks") // The card is learned again.
	if records, err := d.Open(dir).Recent(memory.Card, 1); err != nil || len(records) > 0 {
		t.Errorf("remembered: %v, %v", records, err)
	}
}

func TestForgetLosesNoAnswerThatIsOnItsWay(t *testing.T) {
	d, dir := Lookup{StateDir: t.TempDir()}, t.TempDir()
	card := answered(t, d, cards.Origin{Session: "s1", Dir: dir}, "the Zanzibar office does")
	testkit.Contains(t, forgetLatest(t, d, dir), "stay on card "+card.ID)
	testkit.Check(t, cards.Open(d.StateDir).View(func(tx *cards.Tx) error {
		letter := tx.Mailbox("s1")[0]
		testkit.Contains(t, letter.Text, "Zanzibar")
		testkit.Contains(t, letter.Card.Answer.Text, "Zanzibar")
		return nil
	}))
}

func TestTheDMRecallsFromTheRepositoryThatAsked(t *testing.T) {
	d, repo := Lookup{StateDir: t.TempDir()}, testkit.NewRepo(t)
	repo.Sh("git init -q shop; sleep 0.02")
	answered(t, d, cards.Origin{Dir: repo.Path("shop")}, "the Zanzibar office does")
	testkit.Check(t, Cards(d.StateDir, d.Config))
	repo.Sh("mv shop moved; git init -q shop")
	_, err := d.Open(repo.Path("shop")).Add(memory.FromNote("never use the Timbuktu office"))
	testkit.Check(t, err)

	answer, _, err := d.Recall(repo.Path("shop"), "office")
	testkit.Check(t, err)
	testkit.Contains(t, answer, "Zanzibar")
	testkit.Lacks(t, answer, "Timbuktu")
}
