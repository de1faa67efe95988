package scan

import (
	"slices"
	"testing"

	"beckon/bridge/agent/transcript"
	"beckon/detect"
)

func shellEntry(command, output string) transcript.Entry {
	call := detect.Event{Tool: detect.Shell, Input: command, Output: output, Result: detect.Succeeded}
	return transcript.Entry{Kind: transcript.Calls, Calls: []detect.Event{call}}
}

func TestTheGuardGoesByWhatATranscriptShows(t *testing.T) {
	type story = []transcript.Entry
	edit := transcript.Entry{Kind: transcript.Calls, Calls: []detect.Event{{Tool: detect.Edit, Path: "/shop/cart.go"}}}
	short := shellEntry("git status -s", " M cart.go\n")
	long := shellEntry("git status", "Untracked files:\n  (use git add)\n\tnotes/\n\nnothing added")
	reset := shellEntry("git reset --hard", "")
	stash, drop := shellEntry("git stash", "Saved working directory"), shellEntry("git stash drop", "")
	rejected := transcript.Entry{Kind: transcript.Unrun, Unrun: []string{"git checkout ."}}
	for name, c := range map[string]struct {
		entries story
		want    []Action
	}{
		"nothing was shown":        {story{reset}, nil},
		"a second try":             {story{short, rejected, reset}, []Action{Refusal, Card}},
		"its own edit":             {story{edit, short, reset}, nil},
		"shown, and then edited":   {story{short, edit, reset}, []Action{Refusal}},
		"its own formatter":        {story{shellEntry("gofmt -w .", ""), short, reset}, nil},
		"committed since":          {story{short, shellEntry("git commit -m a cart.go", ""), reset}, nil},
		"a diff of two commits":    {story{shellEntry("git diff --stat main", " cart.go | 2 +-\n"), reset}, nil},
		"a diff of the work tree":  {story{shellEntry("git diff --stat", " cart.go | 2 +-\n"), reset}, []Action{Refusal}},
		"an untracked folder":      {story{edit, long, shellEntry("git add -A", "")}, []Action{Refusal}},
		"a stash that is dropped":  {story{stash, drop}, []Action{Refusal}},
		"a stash that was applied": {story{stash, shellEntry("git stash apply", ""), drop}, nil},
	} {
		g := newGuardian(transcript.Session{Dir: "/shop"})
		var got []Action
		for _, e := range c.entries {
			for _, signal := range g.take(Scanner{}, e, entriesOf(e)) {
				got = append(got, signal.Action)
			}
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}
