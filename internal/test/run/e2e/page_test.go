//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"beckon/cards"
	"beckon/detect"
	"beckon/internal/history"
	"beckon/internal/test/testkit"
)

func (d *desk) ask(title string, more ...string) string {
	args := []string{
		"ask", title, "--json",
		"--option", "ship|Ship it|live in two minutes", "--option", "hold|Hold|waits for review",
		"--default", "hold",
	}
	return testkit.Decode[cards.Card](d.T, d.Run(append(args, more...)...)).ID
}

func TestPageCarriesAnAnswerToTheAgent(t *testing.T) {
	const markup = `<img src=x onerror="document.title='run'"><b>Ship it now?</b>`
	d := newDesk(t, "127.0.0.1")
	if at := evaluate[string](d, "location.href + document.cookie"); at != d.origin+"/" {
		t.Errorf("a secret is within a script's reach: %s", at)
	}
	d.prompt("s1", "ship the migration")
	id := d.ask(markup, "--session", "s1", "--fact", "<script>alert(1)</script>")
	d.await(markup)
	testkit.Contains(t, d.text(), "<script>alert(1)</script>")
	if n := evaluate[int](d, `document.querySelectorAll("main img, main b, main script").length`); n != 0 {
		t.Errorf("the card's text made %d elements", n)
	}

	// What is typed outlasts the arrival of another card, and Enter sends it.
	d.do(chromedp.SendKeys(chromedp.CSS("textarea"), "check the foreign"))
	other := d.ask("Drop the old table?", "--urgency", "critical")
	d.await("Drop the old table?")
	d.do(chromedp.KeyEvent(" keys" + kb.Enter))
	d.await("You wrote: “check the foreign keys”")

	d.click("#card-" + id + " .option")
	d.await("Answered: Ship it. It is queued for the agent.")
	testkit.Contains(t, d.bash("ls", "a"), "check the foreign keys", "The owner chose, via the web page", "Ship it")
	d.bash("pwd", "b")
	d.await("Answered: Ship it. It was picked up by the agent.")

	// By keyboard: J goes to the first card, whose controls are two options, the reply, Send and Cancel.
	d.click(".brand")
	d.holds(`document.activeElement.tagName === "MAIN"`) // The link moves the focus a moment after the click.
	d.do(chromedp.KeyEvent("j" + strings.Repeat(kb.Tab, 5) + kb.Enter))
	d.await("Nothing is waiting")
	if focused := evaluate[string](d, "document.activeElement.id"); focused != "card-"+other {
		t.Errorf("the focus went to %q", focused)
	}
	testkit.Contains(t, d.Run("show", other), "cancelled", "via the web page")
}

func TestPageNeverPassesOffSilenceAsAnEmptyInbox(t *testing.T) {
	d := newDesk(t, "127.0.0.1")
	d.serve.Kill()
	d.await("Cards may be waiting")
	testkit.Lacks(t, d.text(), "Nothing is waiting")
	testkit.Contains(t, evaluate[string](d, "document.title"), "Connection lost")
	d.look("lost")
	d.click(`nav a[href="#metrics"]`)
	d.await("could not be brought up to date")

	d.ask("Raised in the dark?")
	d.startServing()
	d.await("Median wait")
	testkit.Lacks(t, d.text(), "could not be")
	d.click(".brand")
	d.await("Raised in the dark?")
	testkit.Lacks(t, d.text(), "Connection lost")

	d.Run("open", "--sign-out")
	d.await("Signed out")
	testkit.Lacks(t, evaluate[string](d, "document.body.textContent"), "Raised in the dark?")
	d.do(chromedp.Reload())
	d.await("You are not signed in")

	// A link that is clicked on another site signs in too.
	d.do(chromedp.Navigate(strings.Replace(d.origin, "127.0.0.1", "localhost", 1)))
	evaluate[string](d, fmt.Sprintf("location.href = %q", strings.TrimSpace(d.Run("open"))))
	d.await("Raised in the dark?")
}

// Set PAGE_SHOTS to a folder to keep a screenshot of each view.
func TestPageTellsADaysStoryAtAnyWidth(t *testing.T) {
	d := newDesk(t, "beckon.localhost")
	d.Repo().Write("mail/retry.go", "package mail\n")
	d.seedWeeks()
	d.Run("remember", "Use exponential backoff with jitter for mail retries, not a fixed delay")
	d.prompt("s1", "fix the retry backoff in the mail client")
	file := func(name string) string { return fmt.Sprintf(`{"file_path":%q}`, filepath.Join(d.Project, name)) }
	for _, name := range []string{"mail/retry.go", "mail/client.go", "mail/retry_test.go", "go.mod"} {
		d.call("Read", file(name), "the text of "+name)
	}
	failing := func() { d.bash("go test ./mail", "Exit code 1\nmail/retry.go:41:9: undefined: jitter") }
	testkit.Eventually(t, "an alert", func() bool { failing(); return strings.Contains(d.Run("list"), "Stuck") })
	d.await("Stuck")
	d.do(chromedp.SendKeys(chromedp.CSS("textarea"), "jitter moved to internal/backoff; import it from there"+kb.Enter))
	d.await("It is queued")
	failing()
	d.Write("shop-api/mail/retry.go", "package mail\n\nimport \"shop-api/internal/backoff\"\n")
	d.call("Edit", file("mail/retry.go"), "updated")
	d.bash("go test ./mail", "ok  shop-api/mail")
	d.await("The correction worked")
	d.hook("s1", "Stop", `"last_assistant_message":"The backoff now has jitter, from internal/backoff."`)
	d.prompt("s1", "cap the wait at one minute")
	d.call("Read", file("mail/retry.go"), "the new text")

	d.prompt("s2", "move the orders table to the new schema")
	d.ask("Ship the orders migration now?",
		"--session", "s2", "--recommend", "hold", "--deadline", "30m", "--urgency", "high",
		"--fact", "It rewrites 2.1 million rows, and locks the table for about 40 s",
		"--fact", "The rollback is untested")
	dialog := d.Command(testkit.Binary(t), "hook", "claude")
	edit := `"tool_name":"Edit","tool_input":{"file_path":"mail/retry.go",` +
		`"old_string":"time.Sleep(5 * time.Second)",` +
		`"new_string":"wait := backoff.Jitter(attempt)\ntime.Sleep(min(wait, maxWait))"}`
	dialog.Stdin = strings.NewReader(d.payload("s1", "PermissionRequest", edit))
	testkit.Start(t, dialog)
	d.await("+ time.Sleep(min(wait, maxWait))")
	testkit.Lacks(t, d.text(), "in the DM")
	if n := evaluate[int](d, `document.querySelectorAll(".dialog :is(button, textarea)").length`); n != 0 {
		t.Errorf("a dialog has %d controls", n)
	}
	d.hook("s2", "Stop", `"last_assistant_message":"I have asked whether to ship it."`)
	_, err := cards.Open(filepath.Join(d.Beckon, "state")).Raise(cards.Card{
		Kind:   cards.Alert,
		Title:  "Risky drift: a dependency that was not asked for",
		Origin: cards.Origin{Repo: "billing", Branch: "main", Host: "ci-runner", Agent: "codex"},
		Diff: "--- requirements.txt\n@@ -11,2 +11,3 @@\n flask==3.1.0\n+tenacity==9.0.0\n " +
			"urllib3==2.3.0 --hash=sha256:10c8972f6b0aad3726accc481d3a9d737113e78a50236634ef62dec4511e9afa\n",
		Options: []cards.Option{
			{Key: "revert", Label: "Revert"},
			{Key: "keep", Label: "Keep"},
			{Key: "stop", Label: "Stop", Halts: true},
		},
	})
	testkit.Check(t, err)
	d.do(chromedp.Reload())
	d.await("ci-runner")
	added := evaluate[string](d, `document.querySelector('.added[data-number="12"]').textContent`)
	if added != "+tenacity==9.0.0\n" {
		t.Errorf("line 12 of the diff is %q", added)
	}
	d.look("inbox")

	d.click(`nav a[href="#sessions"]`)
	d.click(`.session-list a[href="#sessions/s1"]`)
	d.await("Recovered")
	testkit.Contains(t, d.text(), "cap the wait at one minute", "fix the retry backoff", "The backoff now has jitter",
		"go test ./mail passed", "2 hints → card #", "import it from there")
	d.look("sessions")
	d.click(".chapter + .chapter summary")
	d.await("Hint: loop")

	d.click(`nav a[href="#metrics"]`)
	d.await("Turns by day")
	d.holds(`/Loop\s+\d+ turns, \d+ without a card/.test(document.body.innerText)`)
	d.look("metrics")

	d.click(`nav a[href="#memory"]`)
	d.do(chromedp.SendKeys(chromedp.CSS("input"), "jitter"+kb.Enter))
	d.await("exponential backoff")
	d.look("memory")
}

// seedWeeks writes a made-up past to the journal of verdicts.
func (d *desk) seedWeeks() {
	var journal strings.Builder
	for i := range 300 {
		at := time.Now().Add(time.Duration(i-300) * 140 * time.Minute)
		if at.Weekday() == time.Sunday || i*i%7 < 2 && i%3 > 0 {
			continue
		}
		e := history.Entry{
			Version:  1,
			Time:     at,
			Turn:     at.Add(-9 * time.Minute),
			Repo:     "shop-api",
			Detector: []string{"loop", "scope", "loop", "retry-spiral"}[i%4],
		}
		e.File = []string{"mail/retry.go", "orders/schema.sql", "mail/retry.go"}[i%3]
		record := func(action detect.Action, happened bool) {
			e.Action = action
			if happened {
				testkit.Check(d.T, json.NewEncoder(&journal).Encode(e))
			}
		}
		record(detect.Hint, i%5 == 0)
		record(detect.Block, i%35 == 0)
		e.Effort = history.Effort{Steps: 10 + i%23, Failed: i % 4, Tokens: i % 41 * 4000}
		record(history.Ended, true)
	}
	d.Write("beckon/state/verdicts.jsonl", journal.String())
}

// look checks that a view fits a phone and a desktop, and has its colours for the light and for the dark.
func (d *desk) look(view string) {
	d.T.Helper()
	backgrounds := map[string]bool{}
	for _, width := range []int64{360, 1200} {
		for _, scheme := range []string{"dark", "light"} {
			_, err := chromedp.Call(d.browser, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
				Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
			})
			testkit.Check(d.T, err)
			d.do(chromedp.EmulateViewport(width, 800))
			if over := evaluate[int](d, "document.documentElement.scrollWidth - innerWidth"); over > 0 {
				d.T.Errorf("%s is %d px too wide for %d", view, over, width)
			}
			backgrounds[evaluate[string](d, "getComputedStyle(document.documentElement).backgroundColor")] = true
			if dir := testkit.Getenv("PAGE_SHOTS"); dir != "" {
				png, err := chromedp.Run(d.browser, chromedp.FullScreenshot(100))
				testkit.Check(d.T, err)
				name := fmt.Sprintf("%s-%d-%s.png", view, width, scheme)
				testkit.Check(d.T, os.WriteFile(filepath.Join(dir, name), png, 0o600))
			}
		}
	}
	if len(backgrounds) != 2 {
		d.T.Errorf("%s has the backgrounds %v", view, backgrounds)
	}
}
