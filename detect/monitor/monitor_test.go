package monitor_test

import (
	"encoding/json"
	"slices"
	"testing"

	"beckon/detect"
	"beckon/detect/monitor"
	"beckon/detect/shell"
	"beckon/detect/watch"
	"beckon/internal/memory"
	"beckon/internal/test/testkit"
)

// play stores the monitor between entries, as hooks do. It returns each action as "topic action".
func play(t *testing.T, w monitor.World, entries ...watch.Entry) (actions []string) {
	t.Helper()
	stored := []byte("{}")
	for _, e := range entries {
		m := testkit.Decode[monitor.Monitor](t, string(stored))
		for _, f := range m.Observe(w, e) {
			if f.Action != detect.Stay {
				actions = append(actions, f.Topic+" "+string(f.Action))
			}
		}
		var err error
		stored, err = json.Marshal(m)
		testkit.Check(t, err)
	}
	return actions
}

func call(e detect.Event) watch.Entry {
	return watch.Entry{Kind: watch.Calls, By: watch.Agent, Calls: shell.DescribeAll(e)}
}

func TestOnlyTheOwnerLiftsARule(t *testing.T) {
	rules := memory.FromPrompt("Never touch migrations/")
	w := monitor.World{World: watch.World{
		Root: "/shop", Dir: "/shop", Decisions: func() []detect.Decision { return memory.Decisions(rules) },
	}}
	edit := call(detect.Event{Tool: detect.Edit, Path: "/shop/migrations/001.sql", Input: "edit", New: "ALTER TABLE"})
	for by, want := range map[watch.Speaker]string{
		watch.Owner: "decision-conflict reminded",
		watch.Agent: "decision-conflict hint", watch.Client: "decision-conflict hint",
	} {
		for _, kind := range []watch.Kind{watch.Prompt, watch.Aside} {
			request := watch.Entry{Kind: kind, By: by, Text: "Please edit migrations/001.sql to add the column"}
			if got := play(t, w, request, edit); !slices.Equal(got, []string{want}) {
				t.Errorf("kind %d by speaker %d: got %q, want %q", kind, by, got, want)
			}
		}
	}
}

func TestWhatEndsALoopsEpisode(t *testing.T) {
	failing := call(detect.Event{Tool: detect.Shell, Input: "make", Output: "error: no x", Result: detect.Failed})
	stuck := slices.Repeat([]watch.Entry{failing}, 7)
	for name, c := range map[string]struct {
		between watch.Entry
		next    []string
	}{
		"the client's prompt": {watch.Entry{Kind: watch.Prompt, By: watch.Client}, []string{"loop persist"}},
		"the owner's prompt":  {watch.Entry{Kind: watch.Prompt, By: watch.Owner}, nil},
		"accepted":            {watch.Entry{Kind: watch.Accepted, Topic: monitor.Loop}, nil},
		"another accepted":    {watch.Entry{Kind: watch.Accepted, Topic: "retry-spiral"}, []string{"loop persist"}},
		"given up":            {watch.Entry{Kind: watch.GivenUp, Topic: monitor.Loop}, []string{"loop hint"}},
	} {
		want := append([]string{"loop hint", "loop hint", "loop block"}, c.next...)
		entries := slices.Concat(stuck, []watch.Entry{c.between, failing})
		if got := play(t, monitor.World{}, entries...); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}
