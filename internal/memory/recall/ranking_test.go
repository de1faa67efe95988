package recall

import (
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"beckon/internal/memory"
	"beckon/internal/sys/git"
	"beckon/internal/test/testkit"
)

// BenchmarkRanking measures how often a changelog entry finds its commit among the first five hits:
//
//	BECKON_CLONES=pytest:tokio go test ./internal/memory/recall -run '^$' -bench Ranking -benchtime 1x
func BenchmarkRanking(b *testing.B) {
	clones := filepath.SplitList(os.Getenv("BECKON_CLONES"))
	if len(clones) == 0 {
		b.Skip("BECKON_CLONES names no clone")
	}
	for _, clone := range clones {
		b.Run(filepath.Base(clone), func(b *testing.B) {
			set := readTestSet(b, git.Repo{Root: clone})
			store := memory.For(b.TempDir(), b.TempDir())
			_, err := store.Add(set.records...)
			testkit.Check(b, err)
			baseline := newPlainIndex(set.messages)
			var ours, plain float64
			for b.Loop() {
				ours, plain = set.recall(func(query string) (ids []string) {
					hits, err := store.Search(memory.Query{Text: query})
					testkit.Check(b, err)
					for _, h := range hits {
						ids = append(ids, h.Ref)
					}
					return ids
				}), set.recall(baseline.search)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(len(set.records)), "commits")
			b.ReportMetric(float64(len(set.questions)), "entries")
			b.ReportMetric(ours, "%recall@5")
			b.ReportMetric(plain, "%plain-bm25")
		})
	}
}

type testSet struct {
	records   []memory.Record
	messages  map[string]string
	questions []question
}

// A question is an entry without its citations. Its answers are the commits that cite the same pull request or issue.
type question struct {
	text    string
	answers []string
}

var (
	// These are where an entry's own words stand: changelogs, their fragments, and announcements.
	withheld = regexp.MustCompile(`(?i)(^|/)(changelogs?|changes|history|news|announce|releases|release.notes)` +
		`([-_.][^/]*)?(/|\.(md|rst|txt)$|$)`)
	fragment = regexp.MustCompile(`(?i)(?:changelog|changes|news)[^/]*/(\d+)\.`)
	cited    = regexp.MustCompile("(?:#|:(?:issue|pr|pull):`|\\bissue ?|/(?:issues|pull)/)(\\d{2,})")
	citation = regexp.MustCompile("https?://\\S+|:user:`[^`]*`|@[\\w-]+|\\b[0-9a-f]{7,40}\\b|" +
		":[a-z:]+:`\\d+`|#\\d+|\\b\\d{3,}\\b")
)

func numbers(pattern *regexp.Regexp, text string) (found []string) {
	for _, match := range pattern.FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return slices.Compact(slices.Sorted(slices.Values(found)))
}

func readTestSet(b *testing.B, repo git.Repo) testSet {
	// A message that cites more is a copy of the release notes.
	const mostCitations = 5
	set, citing := testSet{messages: map[string]string{}}, map[string][]string{}
	h, err := readHistory(b.Context(), repo)
	testkit.Check(b, err)
	testkit.Check(b, h.read(b.Context(), h.commits, func(c commit) error {
		subject, _, _ := strings.Cut(c.merge, "\n")
		cites := numbers(cited, c.Message+"\n"+subject)
		for _, f := range c.Files {
			if len(f.Lines) > 0 && f.Lines[0][0] == '+' {
				cites = append(cites, numbers(fragment, f.Path)...)
			}
		}
		c.Files = slices.DeleteFunc(c.Files, func(f git.FilePatch) bool {
			return withheld.MatchString(f.Path) && !strings.HasSuffix(f.Path, ".py")
		})
		if len(c.Files) == 0 || len(numbers(cited, c.Message)) > mostCitations {
			return nil
		}
		set.records, set.messages[c.ID] = append(set.records, c.record()), c.Message
		for _, number := range cites {
			citing[number] = append(citing[number], c.ID)
		}
		return nil
	}))
	files, err := changelogs(b.Context(), repo)
	testkit.Check(b, err)
	asked := map[string]bool{}
	for _, f := range files {
		entries, err := readChangelog(b.Context(), repo, f)
		testkit.Check(b, err)
		for _, entry := range entries {
			q := question{text: citation.ReplaceAllString(entry.Decision, " ")}
			for _, number := range numbers(cited, entry.Decision) {
				q.answers = append(q.answers, citing[number]...)
			}
			if len(q.answers) > 0 && !asked[q.text] {
				set.questions, asked[q.text] = append(set.questions, q), true
			}
		}
	}
	return set
}

func (s testSet) recall(search func(query string) []string) (percent float64) {
	for _, q := range s.questions {
		ids := search(q.text)
		if slices.ContainsFunc(ids[:min(len(ids), 5)], func(id string) bool { return slices.Contains(q.answers, id) }) {
			percent += 100 / float64(len(s.questions))
		}
	}
	return percent
}

// plainIndex is textbook BM25 (k1 1.2, b 0.75) over lower-case words. It holds each word's score in each message.
type plainIndex map[string]map[string]float64

var plainWord = regexp.MustCompile(`[\pL\pN]+`)

func newPlainIndex(messages map[string]string) plainIndex {
	const k1, b = 1.2, 0.75
	index, lengths, total, average := plainIndex{}, map[string]float64{}, float64(len(messages)), 0.0
	for id, message := range messages {
		for _, word := range plainWord.FindAllString(strings.ToLower(message), -1) {
			if index[word] == nil {
				index[word] = map[string]float64{}
			}
			index[word][id]++
			lengths[id]++
			average += 1 / total
		}
	}
	for _, counts := range index {
		rarity := math.Log(1 + (total-float64(len(counts))+0.5)/(float64(len(counts))+0.5))
		for id, n := range counts {
			counts[id] = rarity * n * (k1 + 1) / (n + k1*(1-b+b*lengths[id]/average))
		}
	}
	return index
}

func (index plainIndex) search(query string) []string {
	scores := map[string]float64{}
	for _, word := range plainWord.FindAllString(strings.ToLower(query), -1) {
		for id, score := range index[word] {
			scores[id] += score
		}
	}
	var best []string
	for len(best) < 5 && len(scores) > 0 {
		top, topScore := "", 0.0
		for id, score := range scores {
			if score > topScore || score == topScore && id < top {
				top, topScore = id, score
			}
		}
		best = append(best, top)
		delete(scores, top)
	}
	return best
}
