//go:build e2e

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"beckon/cards"
	"beckon/internal/sys/proc"
	"beckon/internal/test/testkit"
)

// doubleClickOnHalt lands its second click at the worst moment, however fast the machine is: as the button changes.
const doubleClickOnHalt = `{
	const watcher = new MutationObserver(() => {
		document.querySelector(".resume")?.click();
		if (document.querySelector(".resume")) watcher.disconnect();
	});
	watcher.observe(document.querySelector(".controls"), {subtree: true, childList: true});
	document.querySelector(".halt").click();
} 0`

// cutPosts fails each POST before it reaches the server, until `mend` is called.
const cutPosts = `{
	const real = fetch;
	window.mend = () => (window.fetch = real);
	window.fetch = (url, init) => init.method === "POST" ? Promise.reject(new TypeError("cut")) : real(url, init);
} 0`

func (d *desk) unread(session string) (mail string) {
	d.update(func(tx *cards.Tx) {
		for _, letter := range tx.Mailbox(session) {
			mail += fmt.Sprint(letter.Kind, " ", letter.Option, letter.Text, "; ")
		}
	})
	return mail
}

func TestPageDoesWhatAHurriedHandMeant(t *testing.T) {
	d := newDesk(t, "127.0.0.1")
	d.prompt("s1", "ship the migration")
	d.bash("go test ./mail", "Exit code 1\n--- FAIL: TestRetry\nFAIL")
	d.hook("s1", "Stop", fmt.Sprintf(`"last_assistant_message":%q`, strings.Repeat("I looked.\n", 200)+"That is all."))
	d.holds(`document.title === "(1) beckon" && document.querySelector("#count").innerText === "1"`)

	// A long answer is folded, and the reader comes back to their place in it.
	d.click(".needy a")
	d.awaitIn(".chapter", "Show all")
	d.holds(`document.querySelector(".chapter").offsetHeight < 600`)
	d.click(".chapter .link")
	d.holds(`(scrollTo(0, 3000), scrollY === 3000)`)
	evaluate[string](d, `location.hash = "#memory"`)
	d.holds(`!document.querySelector(".chapter")`)
	evaluate[int](d, "history.back(), 0")
	d.holds(`document.querySelector(".chapter") !== null && scrollY === 3000`)

	// The turn raised no notice. Send back leaves the box alone, and Halt takes it.
	d.write(".session", "wrong branch")
	d.click(".chapter .act")
	d.awaitIn(".chapter", "Sent back.")
	if mail := d.unread("s1"); mail != "sent back ; " {
		t.Errorf("the mail is %q", mail)
	}
	d.holds(`!sessionStorage.getItem("sessions/s1").includes("unheard")`) // The page has had its reply too.
	evaluate[int](d, doubleClickOnHalt)
	d.holds(`document.querySelector(".resume:not(.shifting)") !== null`)
	if mail := d.unread("s1"); mail != "sent back ; steer wrong branch; steer stop; " {
		t.Errorf("the mail is %q", mail)
	}

	// The inbox says that the session is halted, and that an answer ends that.
	first, second := d.ask("Ship the first?", "--session", "s1"), d.ask("Ship the second?")
	d.click(".brand")
	d.await("Ship the second?")
	d.awaitIn("#card-"+first, "Its session is halted. Any answer resumes it.")
	d.awaitIn(".needy", "Halted")
	d.holds(`document.activeElement.tagName === "MAIN"`)
	d.do(chromedp.KeyEvent("j" + kb.Tab + kb.Tab + kb.Enter))
	d.await("That has lifted the session’s halt.")
	d.holds(fmt.Sprintf(`document.activeElement.matches(".recent #card-%s")`, first))
	d.do(chromedp.KeyEvent("j"))
	d.holds(fmt.Sprintf(`document.activeElement.id === "card-%s"`, second))

	const doubleClickOnCancel = `{
		const cancel = document.querySelector(".open .reply .quiet");
		cancel.click();
		cancel.click();
		cancel.innerText;
	}`
	testkit.Contains(t, evaluate[string](d, doubleClickOnCancel), "Undo")

	// Each act that is lost is named.
	d.click(`nav a[href="#sessions"]`)
	d.awaitIn(".session", "ship the migration")
	evaluate[int](d, cutPosts)
	d.write(".session", "wait"+kb.Enter)
	d.awaitIn(".controls", "No reply came")
	d.click(".halt")
	d.awaitIn(".controls", "Halt was not sent")
	evaluate[int](d, "mend(), 0")
	d.awaitIn(".controls", "“wait” was not sent. Halt was not sent.")
}

func TestPageKeepsItsFootingInTheInboxAndAtABadAddress(t *testing.T) {
	d := newDesk(t, "127.0.0.1")
	d.update(func(tx *cards.Tx) {
		for _, id := range []string{"s1", "s2"} {
			tx.RegisterSession(cards.Origin{Session: id}, proc.Process{}, false)
		}
		for range 21 {
			_, _ = tx.Raise(cards.Card{Kind: cards.Notice, Title: "Done"})
		}
		failed := &cards.Report{Lines: []cards.ReportLine{{Mark: "✗", Text: "make failed"}}}
		tx.EditSession("s1", func(s *cards.Session) { s.Untold.Report = failed })
	})
	d.await("Not listed: 1 earlier card.")
	d.awaitIn(".needy", "Left failing")
	const order = `[...document.querySelectorAll(".needy a")].map((a) => a.hash.split("/")[1]).join(" ")`
	d.do(chromedp.MouseEvent("mouseMoved", 600,
		evaluate[float64](d, `document.querySelector(".needy a").getBoundingClientRect().top + 10`)))
	d.update(func(tx *cards.Tx) { _, _ = tx.Halt("s2", cards.ViaTerminal) })
	d.holds(order + ` === "s1 s2"`)
	d.do(chromedp.MouseEvent("mouseMoved", 10, 400))
	d.holds(order + ` === "s2 s1"`)

	evaluate[string](d, `location.hash = "#sessions/50%"`)
	d.do(chromedp.Reload())
	d.await("no such session")
	d.awaitIn("#connection", "Live")
}
