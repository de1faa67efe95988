package monitor_test

import (
	"slices"
	"testing"

	"beckon/detect"
	"beckon/detect/monitor"
	"beckon/detect/watch"
)

func said(kind watch.Kind, by watch.Speaker, text string) watch.Entry {
	return watch.Entry{Kind: kind, By: by, Text: text}
}

func TestSecondComplaintIsAHintAtTheDeskAndFromTheDM(t *testing.T) {
	w := monitor.World{World: watch.World{Root: "/repo"}}
	fix := call(detect.Event{Tool: detect.Edit, Path: "/repo/menu.ts", Old: "a", New: "b"})
	done := said(watch.Stop, watch.Agent, "Fixed.")
	for _, kind := range []watch.Kind{watch.Prompt, watch.Mail} {
		complaint := said(kind, watch.Owner, "It is still broken")
		got := play(t, w, said(watch.Prompt, watch.Owner, "Mend the menu"), fix, done, complaint, fix, done, complaint)
		if !slices.Equal(got, []string{"retry-spiral hint"}) {
			t.Errorf("kind %d: got %q", kind, got)
		}
	}
}

func TestAFactHasNothingToSay(t *testing.T) {
	var m monitor.Monitor
	w := monitor.World{World: watch.World{Root: "/repo"}}
	m.Observe(w, said(watch.Prompt, watch.Owner, "Implement the export"))
	m.Observe(w, call(detect.Event{Tool: detect.Edit, Path: "/repo/README.md", Old: "a", New: "b"}))
	found := m.Observe(w, said(watch.Stop, watch.Agent, "I implemented the export."))
	if len(found) != 1 || found[0].Action != detect.Fact || found[0].Hint != "" || found[0].Facts != nil {
		t.Errorf("got %+v", found)
	}
}
