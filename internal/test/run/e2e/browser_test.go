//go:build e2e

package e2e

import (
	"context"
	"fmt"
	"net"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"beckon/cards"
	"beckon/internal/test/testkit"
)

// desk is a user who has a running bridge, and Chromium signed in to its page.
type desk struct {
	*testkit.Home
	serve   *testkit.Process
	origin  string
	browser context.Context
}

// newDesk reaches the page by a name or an address of loopback. It has no chat, unless more of the config gives one.
func newDesk(t *testing.T, host string, more ...string) *desk {
	t.Helper()
	t.Parallel()
	free, err := net.Listen("tcp", "127.0.0.1:0")
	testkit.Check(t, err)
	testkit.Check(t, free.Close())
	origin := "http://" + strings.Replace(free.Addr().String(), "127.0.0.1", host, 1)
	settings := fmt.Sprintf("[web]\nlisten = %q\nurl = %q\n", free.Addr(), origin)
	d := &desk{Home: testkit.NewHome(t, settings+strings.Join(more, "\n")), origin: origin}
	d.startServing()

	chromium, err := exec.LookPath("chromium")
	testkit.Check(t, err)
	// Its sandbox cannot start as root, which is what the network namespace makes us.
	allocator, stop := chromedp.NewExecAllocator(context.Background(), append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(chromium), chromedp.NoSandbox, chromedp.UserDataDir(filepath.Join(d.Dir, "chromium")),
		chromedp.NoInheritEnv, chromedp.Env("HOME="+d.Dir, "PATH=/usr/bin:/bin"),
		chromedp.WSURLReadTimeout(time.Minute))...)
	t.Cleanup(stop)
	d.browser, stop = chromedp.NewContext(allocator)
	t.Cleanup(stop)
	testkit.Check(t, chromedp.Do(d.browser))
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("the page:\n%s", d.text())
		}
	})
	d.do(chromedp.EmulateViewport(1200, 900), chromedp.Navigate(strings.TrimSpace(d.Run("open"))))
	d.await("Nothing is waiting")
	return d
}

func (d *desk) startServing() {
	d.serve = d.Start("serve")
	testkit.Eventually(d.T, "the page", func() bool { return strings.Contains(d.serve.Output(), "serving the page") })
}

func (d *desk) do(steps ...chromedp.Action[chromedp.Void]) {
	d.T.Helper()
	ctx, cancel := context.WithTimeout(d.browser, time.Minute)
	defer cancel()
	testkit.Check(d.T, chromedp.Do(ctx, steps...))
}

func evaluate[T any](d *desk, script string) T {
	d.T.Helper()
	value, err := chromedp.Run(d.browser, chromedp.Evaluate[T](script))
	testkit.Check(d.T, err)
	return value
}

// text is what a person can read on the page. It is empty while the page is loading.
func (d *desk) text() string {
	text, _ := chromedp.Run(d.browser, chromedp.Evaluate[string]("document.body.innerText"))
	return text
}

func (d *desk) await(words string) {
	d.T.Helper()
	testkit.Eventually(d.T, words+" on the page", func() bool {
		time.Sleep(50 * time.Millisecond)
		return strings.Contains(d.text(), words)
	})
}

// click waits, as a person would, for cards that have just moved to take clicks again.
func (d *desk) click(selector string) {
	d.T.Helper()
	d.do(chromedp.WaitNotPresent(chromedp.CSS(".shifting")), chromedp.Click(chromedp.CSS(selector)))
}

// write types in the box of the element that a selector names.
func (d *desk) write(selector, keys string) {
	d.T.Helper()
	d.do(chromedp.SendKeys(chromedp.CSS(selector+" textarea"), keys))
}

// holds waits until a script is true.
func (d *desk) holds(script string) {
	d.T.Helper()
	testkit.Eventually(d.T, script, func() bool {
		time.Sleep(50 * time.Millisecond)
		isTrue, _ := chromedp.Run(d.browser, chromedp.Evaluate[bool](script)) // The page may be loading.
		return isTrue
	})
}

func (d *desk) awaitIn(selector, words string) {
	d.T.Helper()
	d.holds(fmt.Sprintf("document.querySelector(%q).innerText.includes(%q)", selector, words))
}

func (d *desk) update(change func(*cards.Tx)) {
	d.T.Helper()
	store := cards.Open(filepath.Join(d.Beckon, "state"))
	testkit.Check(d.T, store.Update(func(tx *cards.Tx) error { change(tx); return nil }))
}

// hook gives beckon one of Claude Code's events, and returns what the agent is told.
func (d *desk) hook(session, event, fields string) string {
	return d.Feed(d.payload(session, event, fields), "hook", "claude").Stdout
}

func (d *desk) payload(session, event, fields string) string {
	const payload = `{"session_id":%q,"hook_event_name":%q,"prompt_id":"p1","cwd":%q,%s}`
	return fmt.Sprintf(payload, session, event, d.Project, fields)
}

func (d *desk) prompt(session, words string) {
	d.hook(session, "UserPromptSubmit", fmt.Sprintf(`"prompt":%q`, words))
}

// call is a step of the session s1.
func (d *desk) call(tool, input, output string) string {
	calls := fmt.Sprintf(`"tool_calls":[{"tool_name":%q,"tool_input":%s,"tool_response":%q}]`, tool, input, output)
	return d.hook("s1", "PostToolBatch", calls)
}

func (d *desk) bash(command, output string) string {
	return d.call("Bash", fmt.Sprintf(`{"command":%q}`, command), output)
}
