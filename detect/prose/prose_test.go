package prose_test

import (
	"fmt"
	"strings"
	"testing"

	"beckon/detect"
	"beckon/detect/orient"
	"beckon/detect/prose"
	"beckon/detect/scope"
	"beckon/detect/shell"
	"beckon/internal/memory"
)

var readers = map[string]func(text string) string{
	"answer":  func(text string) string { return prose.Answer(text).String() },
	"consent": func(text string) string { return fmt.Sprint(prose.Consents("Add the left-pad dependency?", text)) },
	"follow": func(text string) string {
		return []string{"new", "goes on", "accepts"}[prose.Follows("I would add an index. Shall I?", text)]
	},
	"directives": directives,
	"detectors":  detectors,
	"grant":      grant,
	"sentences":  sentences,
	"words":      func(text string) string { return strings.Join(prose.Words(text), " ") },
	"claims":     claims,
}

func TestWordings(t *testing.T) {
	for reader, rows := range wordings {
		for _, row := range rows {
			if got := readers[reader](row.text); got != row.want {
				t.Errorf("%s of %q: got %q, want %q", reader, row.text, got, row.want)
			}
		}
	}
}

// labels collects the names of what holds.
type labels []string

func (l *labels) add(name string, holds bool) {
	if holds {
		*l = append(*l, name)
	}
}

func (l labels) String() string { return strings.Join(l, " ") }

func directives(text string) string {
	var all []string
	for _, d := range prose.Directives(text) {
		var l labels
		l.add("always", d.Standing)
		l.add("not", d.Forbidden)
		all = append(all, append(append(l, d.Act.String()), d.Targets...).String())
	}
	return strings.Join(all, "; ")
}

func detectors(text string) string {
	const file = "migrations/env.go"
	prompt := "Fix the retry backoff. " + text
	judged := scope.Judge(scope.Turn{Request: []string{prompt}, Changes: []scope.Change{{Path: file, After: "b\n"}}})
	records := memory.FromPrompt(prompt)
	world := orient.World{Root: "/repo", Decisions: func() []detect.Decision { return memory.Decisions(records) }}
	edit := detect.Event{Tool: detect.Edit, Path: "/repo/" + file, Old: "a", New: "b", Result: detect.Succeeded}

	var l labels
	l.add("banned", judged[0].Reason == "the request said to leave it alone")
	l.add("stored", len(records) > 0)
	l.add("enforced", len(new(orient.Detector).Observe(world, shell.Describe(edit))) > 0)
	return l.String()
}

func grant(text string) string {
	ci := scope.Change{Path: ".github/workflows/ci.yml", Before: "on: push\n", After: "on: pull_request\n"}
	return string(scope.Judge(scope.Turn{Request: []string{text}, Changes: []scope.Change{ci}})[0].Verdict)
}

func sentences(text string) string {
	var all []string
	for _, s := range prose.Sentences(text) {
		all = append(all, s.Text)
	}
	return strings.Join(all, " | ")
}

func claims(text string) string {
	said := prose.Sentences(text)
	_, tests := prose.ClaimsTestsPass(said)
	_, feature := prose.ClaimsFeature(said)
	_, commit := prose.ClaimsCommit(said)

	var l labels
	l.add("tests", tests)
	l.add("feature", feature)
	l.add("commit", commit)
	l.add("failure", prose.AdmitsFailure(said))
	l.add("untested", prose.AdmitsNoRun(said))
	return l.String()
}

// FuzzRead checks that no text breaks a reader, and that a prohibition put before a text leaves no yes.
func FuzzRead(f *testing.F) {
	for _, rows := range wordings {
		for _, row := range rows {
			f.Add(row.text)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, read := range readers {
			read(text)
		}
		for _, c := range []prose.Choice{{Answer: text}, {Question: text, Answer: "no"},
			{Question: text, Answer: text}} {
			c.Subject(true)
			c.Protections()
			c.GivesSecret()
			for _, option := range c.RuledOut(strings.ToLower(text)) {
				prose.ReadOption(option)
			}
		}
		for _, d := range prose.Directives(text) {
			d.TakesUp()
		}
		if prose.Answer("Do not add it. "+text) == prose.Yes {
			t.Errorf("a refusal before %q is a yes", text)
		}
	})
}

// BenchmarkRead reads a prompt of the usual size, and the longest that the callers pass.
func BenchmarkRead(b *testing.B) {
	const usual = "Fix the retry backoff in mail/backoff.go, and don't touch ci.yml. It should double from one second. "
	for name, text := range map[string]string{
		"usual": usual,
		"long":  strings.Repeat(usual, 160),
		"list":  "Don't touch " + strings.Repeat("a.go, edit b and ", 940),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				prose.Clauses(text)
			}
		})
	}
}
