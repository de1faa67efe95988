//go:build e2e

package e2e

import (
	"fmt"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"beckon/cards"
	"beckon/internal/history"
	"beckon/internal/test/fake/fakechat"
	"beckon/internal/test/fake/fakenet"
	"beckon/internal/test/testkit"
)

const ownerIsAway = "[notify]\naway = \"0s\"\ngrace = \"0s\"\n"

// loseNextReply lets the next POST reach the server, and then fails as a cut connection does.
const loseNextReply = `{
	const real = fetch;
	window.fetch = async (url, init) => {
		const reply = await real(url, init);
		if (init.method !== "POST") return reply;
		window.fetch = real;
		throw new TypeError("cut");
	};
} 0`

func TestPageBesideAChatLosesAndRepeatsNoWords(t *testing.T) {
	dm := fakechat.NewTelegram(t)
	d := newDesk(t, "127.0.0.1", ownerIsAway, dm.Config)
	d.prompt("s1", "ship the migration")
	first, second := d.ask("Ship the first?", "--session", "s1"), d.ask("Ship the second?", "--session", "s1")
	d.await("Ship the second?")
	d.write("#card-"+first, "half a thought")
	d.write("#card-"+second, "but only after 5pm")

	// While the page is away, one is answered in the chat, and more close than the inbox lists.
	d.do(chromedp.Navigate("about:blank"))
	dm.Tap(dm.Await("Ship the first?"), "Hold")
	dm.Await("Answered: Hold")
	d.update(func(tx *cards.Tx) {
		for range 22 {
			other, _ := tx.Raise(cards.Card{Title: "Another?"})
			_, _ = tx.Cancel(other.ID, "", "")
		}
	})
	d.do(chromedp.Navigate(d.origin))
	d.awaitIn("#card-"+first+".closed", "Answered elsewhere (in Telegram): Hold")
	d.holds(fmt.Sprintf(`document.querySelector("#card-%s textarea").value === "half a thought"`, first))

	evaluate[int](d, loseNextReply)
	d.write("#card-"+first, kb.Enter)
	d.do(chromedp.KeyEvent(kb.Enter))
	d.holds(fmt.Sprintf(`!document.querySelector("#card-%s textarea")?.value`, first))
	if mail := testkit.Decode[cards.Card](t, d.Run("show", first, "--json")).Mail; len(mail) != 2 {
		t.Errorf("want the answer and one steer, got %+v", mail)
	}

	d.click("#card-" + second + " .reply .quiet")
	d.click("#card-" + second + " .undo")
	d.awaitIn("#card-"+second, "Cancel card")
	d.click("#card-" + second + " .option")
	dm.Await("Ship the second?", "Answered elsewhere (in the web page): Ship it", "but only after 5pm")
	testkit.Contains(t, d.bash("ls", "a"), "Ship it", "but only after 5pm")
}

// holdNextPost keeps the next POST from the server until `release` is called.
const holdNextPost = `{
	const real = fetch;
	window.fetch = async (url, init) => {
		if (init.method !== "POST") return real(url, init);
		window.fetch = real;
		await new Promise((resolve) => (window.release = resolve));
		return real(url, init);
	};
} 0`

func TestPageNeitherRepeatsNorSwallowsAnAct(t *testing.T) {
	d := newDesk(t, "127.0.0.1")
	d.prompt("s1", "ship the migration")
	id := d.ask("Ship it?", "--session", "s1")
	d.await("Ship it?")

	// Words that went with an option leave the box, so that Enter cannot send them as a steer.
	d.write("#card-"+id, "but only after 5pm")
	evaluate[int](d, loseNextReply)
	d.click("#card-" + id + " .option")
	d.await("“but only after 5pm” was sent")
	d.holds(`document.querySelector("textarea").value === ""`)

	// A halt whose reply was lost does not stand in for a later one.
	d.click(`nav a[href="#sessions"]`)
	d.awaitIn(".session", "ship the migration")
	evaluate[int](d, loseNextReply)
	d.click(".halt")
	d.awaitIn(".session .head", "Halted")
	d.update(func(tx *cards.Tx) { _, _ = tx.Resume("s1", cards.ViaTerminal) })
	d.awaitIn(".session .head", "Working")

	// Nor is one dropped because words are still on their way.
	d.awaitIn(".session", "Halt was sent, though no reply came")
	evaluate[int](d, holdNextPost)
	d.write(".session", "wait"+kb.Enter)
	d.click(".halt")
	evaluate[int](d, "release(), 0")
	d.awaitIn(".session .head", "Halted")
	d.awaitIn(".pending", "You wrote: “wait”")
}

func TestPageOnAHubSteersAnotherMachinesSession(t *testing.T) {
	server, dm := fakenet.NewNATS(t), fakechat.NewTelegram(t)
	relay := func(name string) string {
		return fmt.Sprintf("[relay]\nurl = %q\nname = %q\n", server.Wire().URL, name)
	}
	d := newDesk(t, "127.0.0.1", ownerIsAway, dm.Config, relay("home"))
	laptop := &desk{Home: testkit.NewHome(t, ownerIsAway+relay("laptop"))}
	laptop.Start("serve")
	laptop.prompt("s1", "fix the retry backoff")
	laptop.bash("go test ./mail", "Exit code 1\n--- FAIL: TestRetry\nFAIL")
	laptop.hook("s1", "Stop", `"last_assistant_message":"I have looked at the backoff."`)
	d.awaitIn(".needy", "Left failing")
	d.awaitIn("article .report", "go test ./mail failed")
	testkit.Lacks(t, d.text(), "Nothing is waiting")
	d.look("report")

	d.click(".needy a")
	d.awaitIn(".chapter", "I have looked at the backoff.")
	d.click(".chapter .act")
	d.awaitIn(".chapter", "Sent back. It is queued for the agent.")
	testkit.Contains(t, laptop.bash("ls", "a"), "go test ./mail failed")

	// The words that come with a Stop do not lift it.
	laptop.update(func(tx *cards.Tx) {
		stop := []cards.Option{{Key: "stop", Label: "Stop", Halts: true}, {Key: "keep", Label: "Keep going"}}
		from := cards.Origin{Session: "s1"}
		_, _ = tx.Raise(cards.Card{Kind: cards.Alert, Title: "Stuck", Origin: from, Options: stop})
	})
	d.click(".pending a")
	d.holds(`document.activeElement.matches("article.alert")`)
	d.write("article.alert", "wait for me")
	d.click("article.alert .halts")
	d.awaitIn("article.alert", "You wrote: “wait for me”. It is queued until the session's halt is lifted.")
	d.click("article.alert .act.primary")
	testkit.Eventually(t, "the halt to be lifted", func() (lifted bool) {
		laptop.update(func(tx *cards.Tx) {
			s, _ := tx.Session("s1")
			lifted = !s.Halted
		})
		return lifted
	})
	testkit.Contains(t, laptop.bash("pwd", "b"), "wait for me")
}

func TestPageShowsTheReadersTimeAndKnowsWhatTheyHaveSeen(t *testing.T) {
	d := newDesk(t, "127.0.0.1")
	_, err := chromedp.Call(d.browser, emulation.SetTimezoneOverride,
		emulation.SetTimezoneOverrideParams{TimezoneID: "Asia/Tokyo"})
	testkit.Check(t, err)
	id := d.ask("Ship it?", "--deadline", "1h")
	d.await("JST")
	isSeen := func() bool { return testkit.Decode[cards.Card](t, d.Run("show", id, "--json")).WasPushed() }
	d.ask("And another?")
	d.await("And another?")
	if isSeen() {
		t.Error("a card counts as seen in a window that nobody is at")
	}
	testkit.Eventually(t, "the card to count as seen", func() bool {
		d.do(chromedp.KeyEvent("x"))
		return isSeen()
	})

	// Where the guard holds a call, the client shows no prompt at which to answer.
	until := time.Now().Add(time.Hour)
	d.update(func(tx *cards.Tx) {
		_, _ = tx.Raise(cards.Card{
			Kind: cards.Dialog, Title: "Let the agent delete 3 files?", Origin: cards.Origin{Session: "s1"},
			Prompt:  &cards.Prompt{Grants: true, Detail: "git clean -f", Until: until},
			Options: []cards.Option{{Key: cards.Allow, Label: "Allow"}, {Key: cards.Deny, Label: "Deny"}},
		})
	})
	inTokyo := until.UTC().Add(9 * time.Hour).Format(time.TimeOnly)
	d.await("The agent waits until " + inTokyo + " for an answer from a chat, but none is paired.")
}

func TestMetricsCountATurnThatARealClientWasHaltedIn(t *testing.T) {
	l := newLab(t, `mode = "stop"`, allowBash, append(failing(7), say("Never said."))...)
	l.print("Make the check pass").Wait(t)
	m := testkit.Decode[history.Metrics](t, l.Run("metrics", "--json"))
	if m.Turns != 1 || m.Troubled != 1 || m.Steps != 7 {
		t.Errorf("got %+v", m.Friction)
	}
}
