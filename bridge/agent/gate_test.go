package agent

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"time"

	"beckon/cards"
	"beckon/config"
	"beckon/detect"
	"beckon/internal/test/testkit"
)

func (r *run) isStopped(command string) (stopped bool) {
	r.t.Helper()
	in := r.in
	in.Moment, in.Command = Calling, &Command{Text: command, Dir: in.Dir}
	testkit.Check(r.t, r.Handle(in, func(o Output, fault error) error { stopped = o.Refuse != ""; return fault }))
	return stopped
}

// wokenBy ends the turn, and begins another with the mail that send leaves.
func (r *run) wokenBy(lastWords string, send func()) {
	r.t.Helper()
	r.in.LastWords = lastWords
	r.at(Stopping)
	r.in.LastWords = ""
	send()
	r.prompt(WakePrompt)
}

func (r *run) tells(words string) func() {
	return func() {
		r.do(func(tx *cards.Tx) (cards.Card, error) { return tx.Tell(r.in.Session, words, "Telegram") })
	}
}

func TestLeaveByMail(t *testing.T) {
	const order, offer = "Reset the database", "Shall I reset the database?"
	for name, c := range map[string]struct {
		story  func(*run)
		passes bool
	}{
		"holds for its task": {func(r *run) {
			r.wokenBy("Done.", r.tells(order))
			r.wokenBy("It is locked.", r.tells("try again"))
		}, true},
		"ends with a new one": {func(r *run) {
			r.wokenBy("Done.", r.tells(order))
			r.wokenBy("Done.", r.tells("Add a tax field to the invoice form"))
		}, false},
		"a yes to the last words": {func(r *run) { r.wokenBy(offer, r.tells("yes")) }, true},
		"a yes to another card":   {func(r *run) { r.wokenBy(offer, func() { r.mail("yes") }) }, false},
		"words that the owner only points at": {func(r *run) {
			r.wokenBy("Done.", r.tells(cards.WithSelected("what does this mean?", "Two ways. "+order+". Or not.")))
		}, false},
		"a voice note": {func(r *run) {
			r.wokenBy("Done.", func() {
				r.do(func(tx *cards.Tx) (cards.Card, error) {
					return tx.TellParcel("s1", cards.Parcel{Text: order, Voice: true}, "Telegram")
				})
			})
		}, false},
	} {
		t.Run(name, func(t *testing.T) {
			r := begin(t, config.Hint)
			c.story(r)
			if r.isStopped("dropdb shop") == c.passes {
				t.Errorf("want passes = %v", c.passes)
			}
		})
	}
}

func TestAReplyToARequestForAPasswordIsInNoPlainFile(t *testing.T) {
	const password = "zebra77Horse"
	for lastWords, isKept := range map[string]bool{"What is the admin password?": false, "What is its name?": true} {
		r := begin(t, config.Hint)
		r.wokenBy(lastWords, r.tells(password))
		r.in.LastWords = lastWords
		r.at(Stopping)
		r.says(password)
		var kept []byte
		testkit.Check(t, filepath.WalkDir(r.filesOf("s1").Dir(), func(path string, _ fs.DirEntry, err error) error {
			content, _ := os.ReadFile(path) // A folder has none.
			kept = append(kept, content...)
			return err
		}))
		if isKept {
			testkit.Contains(t, string(kept), password)
		} else {
			testkit.Lacks(t, string(kept), password)
		}
	}
}

func TestWhatTheOwnerSavesBeforeAScriptStartsStaysTheirs(t *testing.T) {
	const script = "python3 scripts/count.py"
	repo := testkit.NewRepo(t)
	repo.Sh("echo first | tee tax.go > cart.go; git add .; git commit -qm start")
	r := begin(t, config.Hint)
	r.in.Dir = repo.Dir
	r.says("Count the carts in the shop")
	repo.Write("tax.go", "the owner's\n")
	time.Sleep(25 * time.Millisecond) // For the file system's clock.
	r.isStopped(script)
	repo.Write("cart.go", "the script's\n")
	r.at(Called, detect.Event{Tool: detect.Shell, Input: script, Result: detect.Succeeded})
	if r.isStopped("git checkout cart.go") || !r.isStopped("git checkout tax.go") {
		t.Error("a change is taken for the wrong one's")
	}
}
