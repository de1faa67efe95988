//go:build e2e

package e2e

import (
	"bytes"
	"flag"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"beckon/internal/test/fake/agentmodel"
	"beckon/internal/test/fake/fakechat"
	"beckon/internal/test/testkit"
)

var days = flag.String("days", "", "play the day with each client on each platform, and save the DMs in this `folder`")

func TestAWholeDayFromThePhone(t *testing.T) {
	t.Parallel()
	platforms := map[string]func(*testing.T) *fakechat.DM{
		"telegram": func(t *testing.T) *fakechat.DM { return fakechat.NewTelegram(t).DM },
		"discord":  func(t *testing.T) *fakechat.DM { return fakechat.NewDiscord(t).DM },
		"slack":    func(t *testing.T) *fakechat.DM { return fakechat.NewSlack(t).DM },
	}
	for platform, open := range platforms {
		for _, c := range []client{claudeCode, codex} {
			name := platform + "-" + c.name
			if *days == "" && !slices.Contains([]string{"telegram-claude", "discord-codex", "slack-codex"}, name) {
				continue
			}
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				r := c.leave(t, open(t), "plan")
				news := r.playDay()
				r.checkPushes(news, map[string][]string{"slack": slackExtras}[platform])
				if *days != "" {
					testkit.Check(t, os.WriteFile(filepath.Join(*days, name+".txt"), []byte(r.dm.Phone()), 0o600))
				}
			})
		}
	}
}

// playDay returns the day's decisions and finished turns.
func (r *remote) playDay() (news []fakechat.Message) {
	const plan = "1. Add db/refunds.sql.\n2. Leave the orders alone."
	if r.name == claudeCode.name {
		news = r.planInClaude(plan)
	} else {
		news = r.planInCodex(plan)
	}
	added := r.dm.Await("has finished its turn", "Added the refunds table.")
	news = append(news, added, r.reviewScreenshot(added))

	r.dm.Type("diff")
	r.dm.Await("1 file, +1 −0", "+CREATE TABLE refunds;")

	r.dm.Type("/exit")
	ended := r.dm.Await("The session has ended")
	r.model.Subagent("", say("The index is not needed."))
	r.resumeWith(ended, "Does it need an index?")
	news = append(news, r.dm.Await("has finished its turn", "The index is not needed.", "Task: "))
	r.wantOnce("Does it need an index?")
	testkit.Contains(r.T, r.model.Await("Does it need an index?"), "Added the refunds table.")
	testkit.Lacks(r.T, r.Read("beckon/state/hook.log"), "fault")
	return news
}

func (r *remote) planInClaude(plan string) []fakechat.Message {
	write := r.edit(filepath.Join(r.Project, "db/refunds.sql"), "", "CREATE TABLE refunds;")
	r.model.Subagent("",
		writePlan(plan), agentmodel.Turn{Tool: "ExitPlanMode", Input: "{}"}, write, say("Added the refunds table."))
	r.dm.Type("new shop-api Add a table for refunds")
	r.dm.Await("Claude Code has started", "Task: Add a table for refunds")
	card := r.dm.Await("Approve this plan?", "Leave the orders alone.")
	isGrant := func(b fakechat.Button) bool { return strings.Contains(strings.ToLower(b.Label), "edits") }
	grant := slices.IndexFunc(card.Buttons, isGrant)
	if grant < 0 {
		r.T.Fatal("the plan offers no grant")
	}
	r.dm.Tap(card, card.Buttons[grant].Label)
	return []fakechat.Message{card}
}

// planInCodex asks in words, since Codex has no dialog for a plan.
func (r *remote) planInCodex(plan string) []fakechat.Message {
	const command = `{"cmd":"echo 'CREATE TABLE refunds;' > db/refunds.sql",` +
		`"sandbox_permissions":"require_escalated","justification":"To save it"}`
	r.model.Subagent("", say(plan+"\n\nShall I go ahead?"),
		agentmodel.Turn{Tool: "exec_command", Input: command}, say("Added the refunds table."))
	r.dm.Type("new codex shop-api Add a table for refunds")
	r.dm.Await("Codex CLI has started", "Task: Add a table for refunds")
	question := r.dm.Await("waiting for your answer", "Leave the orders alone.")
	r.dm.Reply(question, "Yes")
	permission := r.dm.Await("Allow this command?", "db/refunds.sql")
	r.dm.Tap(permission, "Allow")
	return []fakechat.Message{question, permission}
}

// reviewScreenshot sends one, reads a long answer whole, and returns the message that ends it.
func (r *remote) reviewScreenshot(replyTo fakechat.Message) fakechat.Message {
	var findings []string
	for length := 0; length < 20_000; length += len(findings[len(findings)-1]) {
		findings = append(findings, fmt.Sprintf("Finding %d: the refund column is cut off on a narrow screen, "+
			"since its width is fixed and the amount does not wrap.", len(findings)+1))
	}
	tool, key, asImage := "Read", "file_path", `"type":"image"`
	if r.name == codex.name {
		tool, key, asImage = "view_image", "path", `"input_image"`
	}
	look := agentmodel.Turn{Tool: tool, InputFor: func(conversation string) string {
		return fmt.Sprintf(`{%q:%q}`, key, regexp.MustCompile(`/[\w/.-]+/inbox/[\w/.-]+\.png`).FindString(conversation))
	}}
	r.model.Subagent("", look, say("## What I see\n\n"+strings.Join(findings, "\n\n")))

	var picture bytes.Buffer
	testkit.Check(r.T, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 32, 32))))
	screenshot := fakechat.File{Name: "screen.png", Type: "image/png", Content: picture.Bytes(), Image: true}
	r.dm.Write(fakechat.Act{On: replyTo.ID, Text: "What is wrong on this page?", Files: []fakechat.File{screenshot}})
	r.model.Await(asImage)

	testkit.Eventually(r.T, "all of the answer", func() bool {
		shown := r.dm.Phone()
		for _, m := range r.dm.Files() {
			shown += string(m.File.Content)
		}
		return !slices.ContainsFunc(findings, func(finding string) bool { return !strings.Contains(shown, finding) })
	})
	return r.dm.Await("has finished its turn", "Finding")
}

// slackExtras are the day's messages that are neither a decision nor a finished turn, and that make a sound on Slack
// all the same, since it has no silent message.
var slackExtras = []string{
	"has started", "In full:", "All that is not committed", "The session has ended",
	"Asked to resume", "has resumed the session",
}

// checkPushes wants exactly one for each decision and finished turn, and one for each of the extras.
func (r *remote) checkPushes(news []fakechat.Message, extras []string) {
	for _, extra := range extras {
		news = append(news, r.dm.Await(extra))
	}
	for _, m := range r.dm.Find() {
		isWanted := slices.ContainsFunc(news, func(n fakechat.Message) bool { return n.ID == m.ID })
		if isWanted == m.Silent {
			r.T.Errorf("silent: %v, want %v:\n%s", m.Silent, !isWanted, m.Text)
		}
	}
	if pushes := r.dm.Pushes(); pushes != len(news) {
		r.T.Errorf("%d pushes, want %d", pushes, len(news))
	}
	r.T.Logf("%d pushes, of which %d are neither a decision nor a finished turn", r.dm.Pushes(), len(extras))
}
