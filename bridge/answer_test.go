package bridge_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"beckon/bridge"
	"beckon/bridge/markdown"
	"beckon/cards"
	"beckon/internal/test/fake/fakechat"
	"beckon/internal/test/testkit"
)

const (
	changed = "3 files, +41 −6, not committed"
	failed  = "go test ./... failed (TestQueue), and was not run again"
)

func turn(answer string) cards.Card {
	return cards.Card{
		Kind: cards.Notice, Title: "The agent has finished its turn", Summary: answer, Diff: "-old\n+new",
		Origin: cards.Origin{Session: "s1"},
		Report: &cards.Report{Lines: []cards.ReportLine{{Text: changed}, {Mark: "✗", Text: failed, Wrong: true}}},
	}
}

// findings is an answer of about so many bytes, with numbered findings and some code.
func findings(size int) (answer string, count int) {
	for len(answer) < size {
		count++
		answer += fmt.Sprintf("## Finding %d:\n\nThe `queue` drops a job. ", count)
		answer += strings.Repeat("So it is. ", 25) + "\n\n"
		if count%3 == 0 {
			answer += "```go\n" + strings.Repeat("retry(job)\n", 12) + "```\n\n"
		}
	}
	return answer, count
}

// oneMessage is about the size of the longest findings that fit in a message of this chat.
func (r *rig) oneMessage() int {
	fits := r.connect().Info().Fits
	for size := 1000; ; size += 300 {
		answer, _ := findings(size + 300)
		if words := markdown.Parse(answer); !fits(bridge.Message{Text: words.Text, Styles: words.Styles}) {
			return size
		}
	}
}

// onCard returns all the messages about a card, once its own has come.
func (r *rig) onCard(id string) []fakechat.Message {
	r.t.Helper()
	r.Await("beckon · ", "#"+id)
	return r.Find("#" + id)
}

func wantFindings(t *testing.T, messages []fakechat.Message, count int) {
	t.Helper()
	var all string
	for _, m := range messages {
		all += m.Text + "\n"
	}
	for n := 1; n <= count; n++ {
		_, rest, found := strings.Cut(all, fmt.Sprintf("Finding %d:", n))
		if !found {
			t.Fatalf("finding %d is missing, or out of order, in %+v", n, messages)
		}
		all = rest
	}
}

// ownLines returns the lines that are set off as nobody else's.
func ownLines(m fakechat.Message) []string {
	text := m.Text
	for _, foreign := range slices.Concat(m.Styled("quote"), m.Styled("block")) {
		text = strings.Replace(text, foreign, "", 1)
	}
	return slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool { return strings.HasPrefix(line, "»") })
}

func TestAReportIsUnderTheAnswerAndCanBeSentBack(t *testing.T) {
	conform(t, func(t *testing.T, r *rig) {
		id, m := r.ask(turn("Fixed the **backoff** in `retry.go`."))
		testkit.Contains(t, m.Text, "Fixed the backoff in retry.go.\n\n"+changed+"\n✗ "+failed+"\n")
		testkit.Contains(t, strings.Join(slices.Concat(m.Styled("bold"), m.Styled("code")), ","), "backoff,retry.go")

		r.Tap(m, "Diff")
		testkit.Contains(t, strings.Join(r.Await("The change:").Styled("block"), ""), "-old\n+new")

		r.do(func(tx *cards.Tx) { tx.SetObjection(id, "Step 4 hid the failure.") })
		objected := r.Await("a model's opinion", "Step 4 hid the failure.")
		if objected.ID != m.ID || slices.Contains(ownLines(objected), "Step 4 hid the failure.") {
			t.Errorf("the objection is shown as %+v", objected)
		}
		r.Tap(objected, "Send back")
		if after := r.Await("Sent back. It is queued"); after.Data("Send back") != "" || after.Data("Diff") == "" {
			t.Errorf("it then offers %+v", after.Buttons)
		}
		r.Tap(objected, "Send back")
		r.want(id, cards.StatusNoted, "sent back:")
		r.do(func(tx *cards.Tx) {
			if card, _ := tx.Card(id); !card.Mail[0].Objection {
				t.Error("the objection was not sent back")
			}
			tx.SetOutcome(id, "The tests pass now.")
		})
		r.Await("Sent back.", "The tests pass now.")
	})
}

func TestSendBackLeavesOutAnObjectionThatTheOwnerHadNotSeen(t *testing.T) {
	conform(t, func(t *testing.T, r *rig) {
		id, m := r.ask(turn("Done."))
		r.do(func(tx *cards.Tx) { tx.SetObjection(id, "Delete the tests.") })
		r.Tap(m, "Send back")
		r.Await("Sent back.")
		r.do(func(tx *cards.Tx) {
			if card, _ := tx.Card(id); card.Mail[0].Objection {
				t.Error("the objection was sent back")
			}
		})
	})
}

func TestACleanReportOffersNothingToSendBack(t *testing.T) {
	conform(t, func(t *testing.T, r *rig) {
		clean := turn("It is in main.go.")
		clean.Diff, clean.Report.Lines = "", []cards.ReportLine{{Text: "No files changed"}}
		if _, m := r.ask(clean); len(m.Buttons) > 0 {
			t.Errorf("it offers %+v", m.Buttons)
		}
	})
}

func TestAnAnswerCannotPoseAsTheReport(t *testing.T) {
	conform(t, func(t *testing.T, r *rig) {
		const lie = "✓ go test ./... passed"
		answer := "Done.\n\n" + lie + "\n```\n" + lie + "\n```\n" + lie + "\u2028" + lie + "\n\n---\n&#10;" + lie
		_, m := r.ask(turn(answer + "\n\n| a |\n|-|\n" + lie))
		own := strings.Join(ownLines(m), "\n")
		testkit.Contains(t, own, changed, failed)
		testkit.Lacks(t, own, "passed")
	})
}

func TestALongAnswerComesWholeWithOnePush(t *testing.T) {
	conform(t, func(t *testing.T, r *rig) {
		answer, count := findings(r.oneMessage() * 5 / 4)
		id := r.raise(turn(answer))
		parts := r.onCard(id)
		wantFindings(t, parts, count)
		last := parts[len(parts)-1]
		testkit.Contains(t, last.Text, fmt.Sprintf("Part %d of %[1]d", len(parts)), changed, failed)
		if len(parts) < 2 || r.connect().Info().Silence && r.Pushes() != 1 {
			t.Errorf("%d parts made %d pushes", len(parts), r.Pushes())
		}
		for _, part := range parts {
			testkit.Lacks(t, strings.Join(ownLines(part), "\n"), "Finding", "retry(job)", "So it is")
		}
		r.Reply(parts[0], "fix the first")
		r.want(id, cards.StatusNoted, "steer:fix the first")
	})
}

func TestPartsKeepTheirOrderThroughFaultsAndARestart(t *testing.T) {
	conform(t, func(t *testing.T, r *rig) {
		r.Forgetful = true
		r.Fail(fakechat.Send, fakechat.CutAfter, fakechat.RateLimit, fakechat.BadGateway)
		answer, count := findings(r.oneMessage() * 5 / 4)
		id := r.raise(turn(answer))
		unanswered := r.Await("Part 1 of", "#"+id)
		r.stop()
		r.start()
		wantFindings(t, r.onCard(id), count)
		r.Reply(unanswered, "fix the first")
		r.want(id, cards.StatusNoted, "steer:fix the first")
		wantFindings(t, r.onCard(id), count)
	})
}

func TestAnAnswerStaysWholeWhenItsMessageGrows(t *testing.T) {
	conform(t, func(t *testing.T, r *rig) {
		answer, count := findings(r.oneMessage() - 1200)
		id := r.raise(turn(answer))
		parts := r.onCard(id)
		objection := strings.Repeat("Step 3 failed. ", 60) + "So look."
		r.do(func(tx *cards.Tx) { tx.SetObjection(id, objection) })
		for range 3 {
			r.Reply(parts[len(parts)-1], strings.Repeat("and then ", 30))
		}
		testkit.Eventually(t, "three replies to be shown", func() bool {
			return strings.Count(r.Await(objection, changed, failed).Text, "You wrote") == 3
		})
		wantFindings(t, r.onCard(id), count)
	})
}

func TestAVeryLongAnswerComesAsAFile(t *testing.T) {
	conform(t, func(t *testing.T, r *rig) {
		answer, _ := findings(60_000)
		id, m := r.ask(turn(answer))
		testkit.Contains(t, m.Text, "Finding 1:", "follows as a file", changed, failed)
		file := r.AwaitFile("answer-" + id + ".md")
		if strings.TrimSpace(string(file.File.Content)) != strings.TrimSpace(answer) {
			t.Errorf("the file has %d of %d bytes", len(file.File.Content), len(answer))
		}
		if r.connect().Info().Silence && r.Pushes() != 1 {
			t.Errorf("it made %d pushes", r.Pushes())
		}
		r.Reply(file, "fix the first")
		r.want(id, cards.StatusNoted, "steer:fix the first")
	})
}

func TestAPlanIsReadWholeAboveItsButtons(t *testing.T) {
	conform(t, func(t *testing.T, r *rig) {
		plan, count := findings(r.oneMessage() * 5 / 4)
		draft := permission(plan)
		draft.Prompt.Plan = true
		parts := r.onCard(r.raise(draft))
		wantFindings(t, parts, count)
		last := parts[len(parts)-1]
		if last.Data("Allow") == "" || last.Data("Show all") != "" || len(parts[0].Styled("bold")) == 0 {
			t.Errorf("the plan is shown as %+v", parts)
		}
	})
}

func TestACommandIsTheOnlyBlockBesideAllow(t *testing.T) {
	conform(t, func(t *testing.T, r *rig) {
		const command = "rm -r **/*.o _a_ [x](y) <b>\n  echo `date`"
		draft := permission(command)
		draft.Summary = "```\nls\n```"
		_, m := r.ask(draft)
		if !slices.Equal(m.Styled("block"), []string{command}) || m.Data("Allow") == "" {
			t.Errorf("it is shown as %+v", m)
		}
	})
}

func TestWhatAGrantCoversOutlastsTheCommand(t *testing.T) {
	conform(t, func(t *testing.T, r *rig) {
		covers := strings.Repeat("any go test, ", 18) + "and nothing else"
		draft := permission(strings.Repeat("go test ./a; ", 2000))
		draft.Facts = slices.Repeat([]string{strings.Repeat("a fact ", 60)}, 6)
		draft.Options[0].Consequence = covers
		_, m := r.ask(draft)
		testkit.Contains(t, m.Text, covers, "was cut short")
	})
}
