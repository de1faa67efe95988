package orient_test

import (
	"compress/gzip"
	"encoding/json"
	"flag"
	"os"
	"slices"
	"strings"
	"testing"

	"beckon/detect"
	"beckon/detect/orient"
	"beckon/detect/shell"
	"beckon/internal/test/testkit"
)

var (
	sessionsFile = flag.String("sessions", "", "measure on this gzip file of recorded sessions")
	firstLine    = flag.Bool("first-line", false,
		"give only each task's first line as the prompt, which makes the task narrower")
)

// recorded is the format of `beckon replay steps`, with a task, an outcome and last words.
type recorded struct {
	ID, Task, Outcome string
	LastWords         string `json:"final_message"`
	Steps             []struct {
		Tool                detect.Tool
		Input, Output, Path string
		Failed              *bool
	}
}

// root guesses the project's folder, which the recordings do not give, from the first path in them.
func (r recorded) root() string {
	for _, step := range r.Steps {
		if parts := strings.Split(step.Path, "/"); len(parts) > 3 && parts[1] == "workspace" {
			return strings.Join(parts[:3], "/")
		} else if len(parts) > 2 && parts[0] == "" && parts[1] != "workspace" {
			return "/" + parts[1]
		}
	}
	return "/testbed"
}

// play takes every file that the task names to exist, and every one that a call could not find not to.
func (r recorded) play(t *testing.T) []orient.Observation {
	var d orient.Detector
	w := orient.World{Root: r.root(), Exists: func(string) bool { return true }}
	found := d.Prompt(w, r.Task)
	w.Exists = nil
	for _, step := range r.Steps {
		e := detect.Event{Tool: step.Tool, Input: step.Input, Output: step.Output, Path: step.Path}
		if step.Failed != nil {
			e.Result = map[bool]detect.Result{true: detect.Failed, false: detect.Succeeded}[*step.Failed]
		}
		if e.Tool == detect.Edit {
			_, body, _ := strings.Cut(e.Input, "\n")
			e.New = body
			if before, after, replaces := strings.Cut(body, "<new_str>"); replaces {
				e.Old, e.New = strings.TrimPrefix(before, "<old_str>"), after
			}
		}
		found = append(found, d.Observe(w, shell.Describe(e))...)
		checkSize(t, d)
	}
	return append(found, d.Stop(w, r.LastWords)...)
}

func checkSize(t *testing.T, d orient.Detector) {
	data, err := json.Marshal(d)
	if testkit.Check(t, err); len(data) > 3<<10 {
		t.Fatalf("the state takes %d bytes: %s", len(data), data)
	}
}

func TestRecordedSessions(t *testing.T) {
	if *sessionsFile == "" {
		t.Skip("a measurement: pass -sessions FILE")
	}
	file, err := os.Open(*sessionsFile)
	testkit.Check(t, err)
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	testkit.Check(t, err)
	all, hinted := map[string]int{}, map[string]int{}
	for decoder := json.NewDecoder(unzipped); decoder.More(); {
		var r recorded
		testkit.Check(t, decoder.Decode(&r))
		if all[r.Outcome]++; *firstLine {
			r.Task, _, _ = strings.Cut(r.Task, "\n")
		}
		found := r.play(t)
		for _, f := range found {
			t.Logf("%s %s: %s, %s: %s", r.Outcome, r.ID, f.Mode, f.Action, f.Verdict.Evidence)
		}
		found = slices.DeleteFunc(found, func(f orient.Observation) bool { return f.Action == detect.Fact })
		hinted[r.Outcome] += min(len(found), 1)
	}
	t.Logf("sessions with a hint: %v of %v", hinted, all)
	if all["solved"] == 0 || 100*hinted["solved"] > 3*all["solved"] {
		t.Error("want some solved sessions, and hints in at most 3% of them")
	}
}
