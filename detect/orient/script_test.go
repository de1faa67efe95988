package orient_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"beckon/detect"
	"beckon/detect/orient"
	"beckon/detect/shell"
	"beckon/internal/memory"
	"beckon/internal/test/testkit"
)

// stage plays sessions that are written as testdata/README.md describes.
type stage struct {
	t                  testing.TB
	detector           orient.Detector
	trail              orient.Trail
	records            []memory.Record
	missing, untracked []string
	now                time.Time
}

func newStage(t testing.TB) *stage {
	return &stage{t: t, now: time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)}
}

func (s *stage) world() orient.World {
	s.now = s.now.Add(10 * time.Second)
	return orient.World{
		Now: s.now, Root: "/repo", Dir: "/repo",
		Decisions: func() []detect.Decision { return memory.Decisions(s.records) },
		Trail:     func() orient.Trail { return s.trail },
		Exists:    func(path string) bool { return !slices.Contains(s.missing, path) },
		Untracked: func(path string) bool { return slices.Contains(s.untracked, path) },
	}
}

// play keeps the state only as JSON between lines, as a hook does.
func (s *stage) play(script string) (found []orient.Observation) {
	lines := strings.Split(strings.TrimSpace(script), "\n")
	for i := 0; i < len(lines); i++ {
		line, output := unescape(lines[i]), ""
		if i+1 < len(lines) && strings.IndexAny(unescape(lines[i+1]), ">!") == 0 {
			i++
			output = unescape(lines[i])
		}
		found = append(found, s.line(line, output)...)
		s.detector, s.trail = throughJSON(s.t, s.detector), throughJSON(s.t, s.trail)
	}
	return found
}

func unescape(line string) string {
	return strings.NewReplacer(`\n`, "\n", `\t`, "\t").Replace(strings.TrimSpace(line))
}

func throughJSON[T any](t testing.TB, value T) T {
	data, err := json.Marshal(value)
	testkit.Check(t, err)
	return testkit.Decode[T](t, string(data))
}

func (s *stage) line(line, output string) (found []orient.Observation) {
	switch verb, rest, _ := strings.Cut(line, " "); verb {
	case "card:", "superseded:", "commit:", "rule:":
		s.remember(verb, rest)
	case "missing:":
		s.missing = strings.Fields(rest)
	case "untracked:":
		s.untracked = strings.Fields(rest)
	case "session":
		s.detector = orient.Detector{}
	case "prompt:":
		return s.detector.Prompt(s.world(), rest)
	case "ask:":
		if f, settled := s.detector.Ask(s.world(), rest); settled {
			found = append(found, f)
		}
	case "stop:":
		found = s.detector.Stop(s.world(), rest)
		s.trail.Add(s.detector.Outcome())
	case "read":
		for path := range strings.FieldsSeq(rest) {
			found = append(found, s.call(detect.Event{Tool: detect.Read, Input: "Read " + path,
				Path: "/repo/" + path}, output)...)
		}
	default:
		return s.call(s.event(verb, rest), output)
	}
	return found
}

func (s *stage) event(verb, rest string) detect.Event {
	switch verb {
	case "edit", "write":
		path, change, _ := strings.Cut(rest, ": ")
		e := detect.Event{Tool: detect.Edit, Input: "Edit " + rest, Path: "/repo/" + path, New: change}
		if verb == "edit" {
			e.Old, e.New, _ = strings.Cut(change, " =>")
		} else {
			s.missing = slices.DeleteFunc(s.missing, func(m string) bool { return m == path })
		}
		return e
	case "$", "&":
		return detect.Event{Tool: detect.Shell, Input: rest, Background: verb == "&"}
	case "search":
		return detect.Event{Tool: detect.Search, Input: "Grep " + rest}
	case "wait":
		return detect.Event{Tool: detect.Wait, Input: "TaskOutput"}
	case "tool":
		return detect.Event{Tool: detect.Other, Input: rest}
	}
	s.t.Fatalf("no line starts with %q", verb)
	return detect.Event{}
}

func (s *stage) call(e detect.Event, output string) []orient.Observation {
	e.Output, e.Result = output[min(2, len(output)):], detect.Succeeded
	if strings.HasPrefix(output, "!") {
		e.Result = detect.Failed
	}
	return s.detector.Observe(s.world(), shell.Describe(e))
}

func (s *stage) remember(kind, rest string) {
	id := fmt.Sprintf("k%d", len(s.records)+1)
	r := memory.Record{ID: id, Ref: id, Source: memory.Card, Time: s.now}
	switch kind {
	case "rule:":
		r.Source, rest = memory.Prompt, "|"+rest
	case "commit:":
		r.Source = memory.Commit
	case "superseded:":
		r.SupersededBy = "later"
	}
	fields := strings.Split(rest+"|||", "|")
	r.Intent, r.Decision, r.Files = strings.TrimSpace(fields[0]), strings.TrimSpace(fields[1]),
		strings.Fields(fields[3])
	if rejected := strings.TrimSpace(fields[2]); rejected != "" {
		r.Rejected = strings.Split(rejected, "; ")
	}
	s.records = slices.Insert(s.records, 0, r)
}
