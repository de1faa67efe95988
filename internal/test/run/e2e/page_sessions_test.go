//go:build e2e

package e2e

import (
	"fmt"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"beckon/cards"
	"beckon/internal/sys/proc"
	"beckon/internal/test/testkit"
)

// rowOrder is a script that gives the ids of the listed sessions.
const rowOrder = `[...document.querySelectorAll(".side a")].map((a) => a.hash.split("/")[1]).join(" ")`

func TestPageLeadsWithTheSessionsThatNeedYouAndKeepsYourPlace(t *testing.T) {
	d := newDesk(t, "127.0.0.1")
	var alert cards.Card
	d.update(func(tx *cards.Tx) {
		for i := range 30 {
			number := fmt.Sprint(i + 10)
			origin := cards.Origin{Session: "t" + number, Repo: "shop-api", Task: "Close ticket " + number}
			tx.RegisterSession(origin, proc.Process{}, false)
		}
		for range 8 {
			_, _ = tx.Raise(cards.Card{Title: "Another's question?", Urgency: cards.High})
		}
		alert, _ = tx.Raise(cards.Card{Kind: cards.Alert, Title: "Stuck", Origin: cards.Origin{Session: "t38"}})
		_, _ = tx.Halt("t36", cards.ViaTerminal)
	})
	d.click(`nav a[href="#sessions"]`)
	d.holds(rowOrder + `.startsWith("t38 t36 t10 t11")`)
	d.click(".episode a")
	d.holds(fmt.Sprintf(`document.activeElement.id === "card-%s" && scrollY > 0 &&
		document.activeElement.getBoundingClientRect().bottom <= innerHeight`, alert.ID))

	// Activity moves no row, and under the pointer not even a new need does.
	d.click(`nav a[href="#sessions"]`)
	d.do(chromedp.MouseEvent("mouseMoved", 200, 400))
	d.prompt("t20", "rename the invoices table")
	d.update(func(tx *cards.Tx) { _, _ = tx.Halt("t21", cards.ViaTerminal) })
	d.awaitIn(`.side a[href$="t21"]`, "Halted")
	d.holds(rowOrder + `.startsWith("t38 t36 t10 t11")`)
	d.do(chromedp.MouseEvent("mouseMoved", 900, 400))
	d.holds(rowOrder + `.startsWith("t38 t36 t21 t10 t11")`)
	d.look("list")

	d.do(chromedp.EmulateViewport(360, 800))
	evaluate[int](d, `document.querySelector('.side a[href$="t30"]').scrollIntoView({block: "center"}), 0`)
	place := evaluate[float64](d, "scrollY")
	d.click(`.side a[href$="t30"]`)
	d.awaitIn(".session", "Close ticket 30")
	d.click(".back")
	d.holds(fmt.Sprintf(`scrollY > 0 && scrollY === %v && document.activeElement.hash === "#sessions/t30"`, place))

	d.do(chromedp.SendKeys(chromedp.CSS(".side input"), "invoices"))
	d.holds(rowOrder + ` === "t20"`)
	d.click(".side a")
	d.awaitIn(".session", "rename the invoices table")
	d.click(".halt")
	d.awaitIn(".session .head", "Halted")
	d.look("halted")
	d.click(".resume")
	d.awaitIn(".session .head", "Working")
	d.write(".session", "keep the old name as a view"+kb.Enter)
	d.awaitIn(".pending", "You wrote: “keep the old name as a view”. It is queued")
	step := `"tool_calls":[{"tool_name":"Bash","tool_input":{"command":"ls"},"tool_response":"a"}]`
	testkit.Contains(t, d.hook("t20", "PostToolBatch", step), "to resume", "keep the old name as a view")
}
