package loop

import (
	"compress/gzip"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"beckon/detect"
	"beckon/detect/shell"
	"beckon/internal/test/testkit"
)

var sessionsFile = flag.String("sessions", "",
	`gzipped sessions as for "replay steps", each with a source, a task_id and an outcome, for TestAccuracy`)

type thresholds = [len(times)]int

// tunable gives the range searched for each kind. Below it, a hint would be unfair whatever it scored.
func tunable() map[kind][2]int {
	return map[kind][2]int{
		uselessEdits: {5, 8}, unmovedProbe: {5, 8}, undoneEdits: {4, 6}, wastedEdits: {6, 12}, rework: {4, 9},
		rewordedCalls: {4, 6}, missingPrograms: {3, 6}, failingCommands: {4, 7}, deadEnds: {9, 13},
	}
}

// recording is a session with a known outcome.
type recording struct {
	Source  string `json:"source"`
	Task    string `json:"task_id"`
	Outcome string `json:"outcome"`
	Steps   []struct {
		detect.Event
		Failed *bool
	} `json:"steps"`
	// reached[k][n-1] is the first step at which kind k was seen n times.
	reached [len(times)][]int
}

func (r *recording) measure() {
	var steps []step
	for i, s := range r.Steps {
		if s.Failed != nil {
			s.Result = map[bool]detect.Result{true: detect.Failed, false: detect.Succeeded}[*s.Failed]
		}
		steps = append(steps[max(0, len(steps)+1-window):], digestStep(shell.Describe(s.Event), steps))
		for p := range patterns(steps) {
			for len(r.reached[p.kind]) < p.count {
				r.reached[p.kind] = append(r.reached[p.kind], i)
			}
		}
	}
}

// tally counts sessions that were solved or ran out of budget, and what the first hint did in them.
type tally struct{ doomed, caught, solved, alarmed, steps, after int }

func (t *tally) add(r *recording, at thresholds) {
	first := len(r.Steps)
	for k, reached := range r.reached {
		if at[k] <= len(reached) {
			first = min(first, reached[at[k]-1])
		}
	}
	switch left := len(r.Steps) - 1 - first; r.Outcome {
	case "solved":
		t.solved++
		t.alarmed += min(1, left+1)
	case "exhausted":
		t.doomed, t.steps = t.doomed+1, t.steps+len(r.Steps)
		t.caught, t.after = t.caught+max(0, min(1, left)), t.after+max(0, left)
	}
}

func percent(part, whole int) float64 { return 100 * float64(part) / float64(max(whole, 1)) }

func (t tally) worth() float64 { return percent(t.caught, t.doomed) + percent(t.after, t.steps) }

func (t tally) String() string {
	return fmt.Sprintf("%4.1f / %4.1f / %4.1f", percent(t.caught, t.doomed), percent(t.alarmed, t.solved),
		percent(t.after, t.steps))
}

func score(sessions []*recording, at thresholds) (t tally) {
	for _, r := range sessions {
		t.add(r, at)
	}
	return t
}

// tune starts from the strictest thresholds, and keeps lowering the one
// that gains most for each false alarm within the budget.
func tune(sessions []*recording) thresholds {
	const budget = 3.0
	at, ranges := times, tunable()
	for k, span := range ranges {
		at[k] = span[1]
	}
	for {
		now, best, bestGain := score(sessions, at), at, 0.0
		for _, k := range slices.Sorted(maps.Keys(ranges)) {
			for next := at; next[k] > ranges[k][0]; {
				next[k]--
				then := score(sessions, next)
				gain := (then.worth() - now.worth()) / float64(1+then.alarmed-now.alarmed)
				if gain > bestGain && percent(then.alarmed, then.solved) <= budget {
					best, bestGain = next, gain
				}
			}
		}
		if best == at {
			return at
		}
		at = best
	}
}

// TestAccuracy prints caught / false / after, as shipped and cross-validated by task,
// and checks that the shipped thresholds are those that the same search finds on all the sessions.
func TestAccuracy(t *testing.T) {
	if *sessionsFile == "" {
		t.Skip("needs -sessions")
	}
	const folds, shuffles = 5, 20
	bySource, tasks := loadRecordings(t)
	all := bySource["all"]
	heldOut := map[string]*tally{}
	for source := range bySource {
		heldOut[source] = &tally{}
	}
	random := rand.New(rand.NewPCG(1, 1))
	for range shuffles {
		random.Shuffle(len(tasks), func(i, j int) { tasks[i], tasks[j] = tasks[j], tasks[i] })
		for fold := range slices.Chunk(tasks, (len(tasks)+folds-1)/folds) {
			at := tune(slices.DeleteFunc(slices.Clone(all), func(r *recording) bool {
				return slices.Contains(fold, r.Task)
			}))
			for _, r := range all {
				if slices.Contains(fold, r.Task) {
					heldOut["all"].add(r, at)
					heldOut[r.Source].add(r, at)
				}
			}
		}
	}
	for _, source := range slices.Sorted(maps.Keys(bySource)) {
		t.Logf("%-14s as shipped %v, cross-validated %v", source, score(bySource[source], times), heldOut[source])
	}
	if at := tune(all); at != times {
		t.Errorf("the search finds %v, which scores %v, but the thresholds are %v", at, score(all, at), times)
	}
}

func loadRecordings(t *testing.T) (bySource map[string][]*recording, tasks []string) {
	file, err := os.Open(*sessionsFile)
	testkit.Check(t, err)
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	testkit.Check(t, err)
	bySource = map[string][]*recording{}
	for lines := json.NewDecoder(unzipped); lines.More(); {
		r := &recording{}
		testkit.Check(t, lines.Decode(r))
		r.measure()
		bySource["all"], bySource[r.Source] = append(bySource["all"], r), append(bySource[r.Source], r)
		tasks = append(tasks, r.Task)
	}
	slices.Sort(tasks)
	return bySource, slices.Compact(tasks)
}
