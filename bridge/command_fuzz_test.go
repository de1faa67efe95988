package bridge

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"beckon/cards"
	"beckon/internal/sys/proc"
	"beckon/internal/sys/text"
	"beckon/internal/test/testkit"
)

// With two sessions and two folders, a command reaches only one that it names, with words that the owner typed, and
// nothing goes unanswered. The sessions have no folder, and no errand is carried out.
func FuzzTypedCommand(f *testing.F) {
	for _, words := range []string{
		"new shop fix it", "/new codex ~/src/my app: add a test", "new shpo a", "diff ab12", "/diff@bot cd34 src",
		"file [ab12] “docs/a b.md”", "use ab12", "use off", "tell cd34 run\nit", "tell ab12 /compact a", "tell ab13 a",
		"tell all: go on", "/stop ab12 use a mock", "revoke cd34", "digest", "away", "\u200b", "\xff", "/",
		"tell ab12 \x1b[", "new shop password=a1B2c3D4e5F6", "file ab12 \x01",
	} {
		f.Add(words)
	}
	sessions, template := []string{"ab12", "cd34"}, f.TempDir()
	first := lineIn(template, &ledger{})
	testkit.Check(f, first.router.Store.Update(func(tx *cards.Tx) error {
		Extend(tx).StartServing("", []Link{{Address: first.info.Address, Name: first.info.Name}}, time.Now())
		tx.SetFolders("", []string{"~/src/shop", "~/src/my app"})
		for _, id := range sessions {
			tx.RegisterSession(cards.Origin{Session: id, Agent: "claude"}, proc.Process{}, false)
		}
		return nil
	}))
	stored, err := os.ReadFile(filepath.Join(template, "cards.db"))
	testkit.Check(f, err)

	f.Fuzz(func(t *testing.T, words string) {
		dir, chat := t.TempDir(), &ledger{}
		testkit.Check(t, os.WriteFile(filepath.Join(dir, "cards.db"), stored, 0o600))
		cr := lineIn(dir, chat)
		testkit.Check(t, errOf(cr.Receive(Inbound{
			ID: "event", Sender: cr.info.Owner, Direct: true, At: time.Now().Add(time.Second),
			Text: words, Message: Posted{ID: "typed", Order: 100},
		})))
		testkit.Check(t, errOf(newSender(cr).drain(t.Context())))

		fold := func(s string) string { return strings.ToLower(strings.ToUpper(text.Line(text.Clean(s)))) }
		has := func(part string) bool { return strings.Contains(fold(words), fold(part)) }
		testkit.Check(t, cr.router.Store.View(func(tx *cards.Tx) error {
			if faults := tx.Records().Faults(); len(faults) > 0 {
				t.Errorf("contained: %+v", faults)
			}
			for _, id := range sessions {
				for _, l := range tx.Mailbox(id) {
					if !has(l.Typed) || !has(id) && !has("all") && !has("every") && !has("both") {
						t.Errorf("%s got %+v", id, l)
					}
				}
			}
			e, found := tx.NextErrand()
			isTyped := has(e.Args) || e.Kind == cards.ErrandCommand // A client's command is put in its usual form.
			if found && (!isTyped || !has(e.Session) || e.Session == "" && !has(filepath.Base(e.Folder.Path))) {
				t.Errorf("it asked for %+v", e)
			}
			// A long message waits for its next part.
			if !found && len(chat.sent) == 0 && fold(words) != "" && !cr.info.maySplit(words) {
				t.Error("nothing came of it")
			}
			return nil
		}))
	})
}
