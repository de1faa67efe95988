package main

import (
	"encoding/json"
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"beckon/bridge/agent/registry"
	"beckon/bridge/agent/transcript"
	"beckon/internal/memory"
	"beckon/internal/memory/learn"
	"beckon/internal/sys/text"
	"beckon/internal/test/testkit"
)

var (
	realSessions = flag.String("real", "", "a folder of recorded sessions, with a folder for each repository")
	rulesFile    = flag.String("rules", "", "the file to write the records in force to, for labelling")
	ruleLabels   = flag.String("rule-labels", "", `a file of lines such as {"id": "…", "lasting": true}`)
)

// A storedRule is a record that was put in force, with what a reader needs to judge it.
type storedRule struct {
	ID string `json:"id"`
	// Source is "prompt", "answer" or "plan".
	Source  string   `json:"source"`
	Text    string   `json:"text"`
	Context string   `json:"context"`
	Options []string `json:"options,omitempty"`
}

// BenchmarkStoredRules counts what memory puts in force from real sessions and, given labels, the share that lasts.
func BenchmarkStoredRules(b *testing.B) {
	corpus := *realSessions
	if corpus == "" {
		b.Skip("-real is not given")
	}
	var (
		rules      []storedRule
		unenforced int
	)
	for b.Loop() {
		rules, unenforced = nil, 0
		for _, entries := range ownersEntries(b, corpus) {
			inForce, others := storeAll(b, entries)
			rules, unenforced = append(rules, inForce...), unenforced+others
		}
	}
	slices.SortFunc(rules, func(x, y storedRule) int { return strings.Compare(x.Source+x.ID, y.Source+y.ID) })
	writeRules(b, rules)
	b.ReportMetric(float64(unenforced), "only-recalled")
	labels := readRuleLabels(b)
	for _, source := range []string{"prompt", "answer", "plan"} {
		var all, labelled, lasting float64
		for _, rule := range rules {
			if rule.Source != source {
				continue
			}
			all++
			if lasts, known := labels[rule.ID]; known {
				labelled++
				if lasts {
					lasting++
				}
			}
		}
		b.ReportMetric(all, source+"s-in-force")
		if labelled > 0 {
			b.ReportMetric(100*lasting/labelled, "%-"+source+"s-lasting")
			b.ReportMetric(all-labelled, source+"s-unlabelled")
		}
	}
}

// ownersEntries returns what the owner typed, answered and approved, by folder.
func ownersEntries(b *testing.B, corpus string) map[string][]transcript.Entry {
	kinds := []transcript.Kind{transcript.Prompt, transcript.Aside, transcript.Answer, transcript.Plan}
	byFolder := map[string][]transcript.Entry{}
	testkit.Check(b, filepath.WalkDir(corpus, func(path string, file fs.DirEntry, err error) error {
		if err != nil || file.IsDir() || !strings.HasPrefix(filepath.Ext(path), ".json") {
			return err
		}
		session, err := registry.OpenSession(path, "")
		if err != nil {
			b.Logf("passed over: %v", err)
			return nil
		}
		folder := filepath.Base(filepath.Dir(path))
		_, err = session.Read(b.Context(), func(e transcript.Entry) error {
			if session.Subagent == "" && e.Subagent == "" && slices.Contains(kinds, e.Kind) {
				byFolder[folder] = append(byFolder[folder], e)
			}
			return nil
		})
		return err
	}))
	return byFolder
}

// storeAll gives one repository's entries to an empty memory, oldest first.
func storeAll(b *testing.B, entries []transcript.Entry) (inForce []storedRule, unenforced int) {
	const longestContext = 1500
	store := memory.For(b.TempDir(), b.TempDir())
	slices.SortStableFunc(entries, func(x, y transcript.Entry) int { return x.Time.Compare(y.Time) })
	for _, e := range entries {
		rule := storedRule{Source: "prompt", Context: text.ClipMiddle(e.Text, longestContext)}
		var records []memory.Record
		switch e.Kind {
		case transcript.Plan:
			rule.Source = "plan"
			records = []memory.Record{memory.FromPlan(e.Text)}
		case transcript.Answer:
			rule.Source, rule.Context = "answer", e.Question
			records = []memory.Record{learn.Choice(e.Question, learn.OptionsOf(e.Options), e.Text)}
			for _, option := range e.Options {
				rule.Options = append(rule.Options, option.Label)
			}
		default:
			records = memory.FromPrompt(e.Text)
		}
		for i := range records {
			records[i].Time = e.Time
		}
		added, err := store.Add(records...)
		testkit.Check(b, err)
		for _, r := range added {
			if r.Unenforced {
				unenforced++
				continue
			}
			rule.ID, rule.Text = r.ID, r.Text()
			inForce = append(inForce, rule)
		}
	}
	return inForce, unenforced
}

func writeRules(b *testing.B, rules []storedRule) {
	path := *rulesFile
	if path == "" {
		return
	}
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	for _, rule := range rules {
		testkit.Check(b, encoder.Encode(rule))
	}
	testkit.Check(b, os.WriteFile(path, []byte(out.String()), 0o600))
}

func readRuleLabels(b *testing.B) map[string]bool {
	type label struct {
		ID      string `json:"id"`
		Lasting bool   `json:"lasting"`
	}
	path := *ruleLabels
	if path == "" {
		return nil
	}
	data, err := os.ReadFile(path)
	testkit.Check(b, err)
	lasts := map[string]bool{}
	for line := range strings.Lines(string(data)) {
		l := testkit.Decode[label](b, line)
		lasts[l.ID] = l.Lasting
	}
	return lasts
}
