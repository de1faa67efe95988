package monitor

import (
	"beckon/detect"
	"beckon/detect/orient"
	"beckon/detect/scope"
	"beckon/detect/watch"
	"beckon/internal/sys/text"
)

// Orientation is the orientation detector. Each of its modes is a topic.
type Orientation struct {
	orient.Detector
	trail func() orient.Trail
}

// Scripts implements watch.Detector.
func (*Orientation) Scripts() (scripts []watch.Script) {
	for _, mode := range []orient.Mode{
		orient.FalseProgress, orient.Conflict, orient.Rediscovery, orient.Drift, orient.Spiral, orient.Horizon,
	} {
		scripts = append(scripts, modeScript(mode))
	}
	return scripts
}

func modeScript(mode orient.Mode) watch.Script {
	correct := watch.Option{
		Key: watch.Correct, Label: "Rethink", Consequence: "it stops and checks its course against the task",
	}
	accept := watch.Option{Key: watch.Accept, Label: "Keep going", Consequence: "no more alerts about this"}
	script := watch.Script{
		Topic: string(mode), Heading: "Off course", Cites: true,
		Correction: "Stop, read the task again, check what is really in the repository, " +
			"and say what you will do differently.",
		Outcomes: watch.Outcomes{
			ByItself:   "The agent has got back on course by itself.",
			Fixed:      "The correction worked.",
			LeftBehind: "The correction has worked so far: the agent has left that behind.",
		},
	}
	switch mode {
	case orient.FalseProgress:
		correct.Label, correct.Consequence = "Make it true", "it finishes the work, or says what is not done"
		accept.Label = "Accept"
		script.Heading, script.ShowsLastWords = "Not done", 600
		script.Correction = "Do the work and check it, or else say plainly what is not done."
	case orient.Conflict:
		correct.Label, correct.Consequence = "Hold to it", "it undoes what goes against your decision"
		accept.Label = "Allow it"
		script.Correction = "Undo your own changes that go against that decision, and keep to it."
	}
	script.Options = []watch.Option{correct, accept}
	return script
}

// Observe implements watch.Detector.
func (o *Orientation) Observe(w watch.World, e watch.Entry) (found []watch.Finding) {
	for _, f := range o.observe(w, e) {
		found = append(found, findingOf(f, e))
	}
	return found
}

func (o *Orientation) observe(w watch.World, e watch.Entry) []orient.Observation {
	world := orient.World{
		Now: e.Time, Root: w.Root, Dir: w.Dir, Trail: o.trail,
		Decisions: w.Decisions, Exists: w.Exists, Untracked: w.Untracked, Changed: w.Changed,
	}
	switch {
	case e.Kind == watch.Prompt && e.By != watch.Client:
		return o.Prompt(world, e.Text)
	case e.Kind == watch.Aside && e.By != watch.Client:
		return o.Hear(world, e.Text)
	case e.Kind == watch.Plan:
		o.widenTask(world, e.Text)
	case e.Kind == watch.Mail:
		o.widenTask(world, e.Text)
		return o.Reply(e.Text)
	case e.Kind == watch.Answer:
		o.widenTask(world, scope.Agreed(e.Question, e.Text, ""))
	case e.Kind == watch.Question:
		if f, settled := o.Ask(world, e.Text); settled {
			return []orient.Observation{f}
		}
	case e.Kind == watch.Calls:
		return o.Detector.Observe(world, e.Calls...)
	case e.Kind == watch.Stop && e.Subagent == "": // A subagent's claims go to its parent, who answers for them.
		return o.Stop(world, e.Text)
	case e.Kind == watch.Accepted:
		o.Mute(orient.Mode(e.Topic))
	case e.Kind == watch.GivenUp:
		o.Restart(orient.Mode(e.Topic))
	}
	return nil
}

// widenTask takes in words that the agent is about to read for itself, so it needs no reminder.
func (o *Orientation) widenTask(world orient.World, words string) {
	world.Decisions = nil
	o.Hear(world, words)
}

func findingOf(found orient.Observation, e watch.Entry) watch.Finding {
	f := watch.Finding{Script: modeScript(found.Mode), Action: found.Action, Verdict: found.Verdict}
	isTheAgentsMove := e.Kind == watch.Calls || e.Kind == watch.Stop
	switch found.Action {
	case detect.Hint:
		f.Hint = f.Verdict.Evidence + " " + f.Verdict.Advice
		if found.Reminds() && !isTheAgentsMove {
			f.Action = watch.Remind
		}
	case detect.Block, detect.Persist:
		effort := text.Count(detect.MaxHints, "hint") + " ignored"
		if found.Mode == orient.FalseProgress {
			effort = "It was shown this, and made the claim again"
		}
		f.Facts = []string{f.Verdict.Evidence, effort}
	case detect.Clear:
		f.Ends = true
		if e.By == watch.Owner {
			f.Outcome = "It has since been asked for."
		}
	}
	return f
}
