package agent

import (
	"testing"

	"beckon/cards"
	"beckon/config"
	"beckon/internal/test/testkit"
)

func TestTheTaskIsTheLatestThatAPromptNames(t *testing.T) {
	const earlier = "fix the build of the shop"
	const issue = "<pasted_content id=\"1\" lines=\"9\">\n<!-- Thanks for\nfiling! -->\n### Prerequisites\n\n" +
		"- [x] I have searched\n\n**Describe the bug**\n\nLogin fails on Safari.\n" +
		"```\ntrace\n```\n---\n</pasted_content>"
	for prompt, want := range map[string]string{
		"yes": earlier, "continue": earlier, "Yes, please go ahead and do all of it": earlier, "fix it": earlier,
		"try that again": earlier, "the second option": earlier, "keep going please": earlier, "thanks!": earlier,
		"sounds good to me": earlier, "do it": earlier, "": earlier,

		"fix the login bug": "", "run the tests": "", "update README": "", "ok, now raise the upload limit": "",
		"Now add a rate limiter to the API": "", "Close the <div> in `cart.html`": "",
		"ログインのバグを修正して": "",

		issue:                          "Login fails on Safari.",
		"Fix this issue:\n" + issue:    "Fix this issue: Login fails on Safari.",
		"# Add dark mode\n- [ ] a tab": "Add dark mode a tab",
		"## Add dark mode":             "Add dark mode",
		"<ide_selection>x := 1</ide_selection> Rename the counter [Image #1]": "Rename the counter",
	} {
		if want == "" {
			want = prompt
		}
		r := begin(t, config.Hint)
		in := r.in
		in.Moment, in.Turn, in.Prompt = Prompted, "next", prompt
		testkit.Check(t, r.Handle(in, func(_ Output, fault error) error { return fault }))
		testkit.Check(t, r.Store.View(func(tx *cards.Tx) error {
			if session, _ := tx.Session("s1"); session.Origin.Task != want {
				t.Errorf("after %q the task is %q, want %q", prompt, session.Origin.Task, want)
			}
			return nil
		}))
	}
}
