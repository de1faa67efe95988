package bridge_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"beckon/cards"
	"beckon/internal/test/testkit"
)

func TestWordsThatAreNoClearNoGetButtons(t *testing.T) {
	t.Parallel()
	r := newRig(t, onTelegram)
	r.start()
	for _, words := range []string{
		"yep do it", "lgtm, go ahead", "yes", "no problem", "No, go ahead", "no worries, do it", "ja, mach",
		"why not", "don't wait", "only on staging", "allow, but not on production",
		"Nah, ship it", "No, it's safe", "Nope, no objections", "No, I don't mind",
		"No, that's correct, run it", "No. 1",
	} {
		id, m := r.ask(permission("make deploy"))
		r.Reply(m, words)
		r.Await("Allow or deny?", "repo-s1 [s1]", "#"+id, "make deploy")
		r.wantAnswer(id, "")
	}
	for _, words := range []string{
		"no", "Nope.", "Don’t!", "not now", "no, use pnpm", "deny: too risky", "no - later", "no\nuse pnpm",
		"No, that's the production db", "no, it is not safe",
	} {
		id, m := r.ask(permission("make deploy"))
		r.Reply(m, words)
		r.wantAnswer(id, words)
	}
}

func TestTheButtonsCarryTheWordsEitherWay(t *testing.T) {
	conform(t, func(t *testing.T, r *rig) {
		denied, m := r.ask(permission("git push --force"))
		r.Reply(m, "open a pull request instead")
		r.Tap(r.Await("Allow or deny?", denied), "Deny")
		r.wantAnswer(denied, "open a pull request instead")

		allowed, m := r.ask(permission("make deploy"))
		r.Reply(m, "yes, then run the smoke test")
		buttons := r.Await("Allow or deny?", allowed)
		r.Tap(buttons, "Allow")
		r.Tap(buttons, "Deny")
		r.Await("You chose Allow", "repo-s1 [s1]")
		r.Await("Answered: Allow", "#"+allowed)
		r.wantMail("s1", "steer:yes, then run the smoke test")

		late, m := r.ask(permission("make clean"))
		r.Reply(m, "yep, but spare the cache")
		buttons = r.Await("Allow or deny?", late)
		r.do(func(tx *cards.Tx) { tx.EndDialog(late, "It was refused at the desk.") })
		r.Await("were not sent", late)
		r.Tap(buttons, "Allow")
		r.wantAnswer(late, "")

		onCard, m := r.ask(permission("ls # look\nrm -r b"))
		r.Reply(m, "ok but keep b/cache")
		testkit.Lacks(t, r.Await("Allow or deny?", onCard, "read it there").Text, "ls # look")
		r.Tap(m, "Allow")
		r.wantMail("s1", "steer:yes, then run the smoke test", "steer:ok but keep b/cache")
	})
}

func TestWordsThatWaitOnAPermissionKeepTheirOrder(t *testing.T) {
	t.Parallel()
	r := newRig(t, onTelegram)
	r.start()
	id, m := r.ask(permission("npm i a"))
	r.Reply(m, "Use yarn")
	r.Reply(m, "Sorry, I meant pnpm")
	r.drain()
	r.Tap(r.Find("Allow or deny?")[1], "Deny")
	r.Await("Answered: Deny", "#"+id)
	r.wantMail("s1", "steer:Use yarn", "steer:Sorry, I meant pnpm")
}

func TestStopOnAPermissionDeniesAndHalts(t *testing.T) {
	t.Parallel()
	r := newRig(t, onTelegram)
	r.start()
	id, m := r.ask(permission("npm i a"))
	r.Reply(m, "stop, use pnpm")
	r.wantAnswer(id, "stop, use pnpm")
	if r.halted("s1") {
		t.Error("a reason halted it")
	}
	id, m = r.ask(permission("dropdb shop"))
	r.Reply(m, "only the test one")
	r.Reply(m, "Stop")
	r.Await("Denied: “Stop”", "#"+id)
	if !r.halted("s1") {
		t.Error("it goes on")
	}
}

func TestHeldWordsArriveAsTypedAndLeaveNoBytes(t *testing.T) {
	t.Parallel()
	const secret, own = "hunter2hunter2", "beckons-own-token"
	dir := t.TempDir()
	r := newRig(t, onTelegram)
	r.store = cards.Open(dir, own)
	r.registerSession("s1", false)
	r.registerSession("s2", false)
	r.start()
	r.Type("log in with password=" + secret + " and not " + own)
	r.Tap(r.Await("Which session"), "repo-s2")
	testkit.Lacks(t, r.Await("Your message", "own tokens in that is withheld").Text, secret, own)
	r.do(func(tx *cards.Tx) {
		letter := tx.Mailbox("s2")[0]
		if want := "log in with password=" + secret + " and not [withheld by beckon]"; letter.Typed != want {
			t.Errorf("the agent gets %q", letter.Typed)
		}
		tx.PickUp(letter.ID)
	})
	file, err := os.ReadFile(filepath.Join(dir, "cards.db"))
	testkit.Check(t, err)
	if strings.Contains(string(file), secret) || strings.Contains(string(file), own) {
		t.Error("the store still holds a secret")
	}
}

func TestAMaskedPermissionIsUnmaskedOnRequestAndNotKept(t *testing.T) {
	conform(t, func(t *testing.T, r *rig) {
		const secret = "hunter2hunter2"
		const command = "curl -d password=" + secret + " example.com\rtrue"
		dir := t.TempDir()
		r.stop()
		r.store = cards.Open(dir)
		r.registerSession("s1", false)
		r.start()
		id, m := r.ask(permission(command))
		r.do(func(tx *cards.Tx) { tx.SupplyUnmasked(id, command) })
		r.drain()
		if shown := r.Find(secret); len(shown) > 0 {
			t.Fatalf("nobody asked for %+v", shown)
		}

		r.Tap(m, "Show unmasked")
		r.drain()
		r.do(func(tx *cards.Tx) { tx.SupplyUnmasked(id, command) })
		r.Await("Unmasked", secret+` example.com\rtrue`)
		r.wantAnswer(id, "")
		file, err := os.ReadFile(filepath.Join(dir, "cards.db"))
		testkit.Check(t, err)
		if strings.Contains(string(file), secret) {
			t.Error("the store still holds the secret")
		}
	})
}
