package agent

import (
	"testing"

	"beckon/config"
	"beckon/detect"
	"beckon/internal/test/testkit"
)

func (r *run) says(prompt string) (out Output) {
	r.t.Helper()
	r.in.Turn += "+"
	in := r.in
	in.Moment, in.Prompt = Prompted, prompt
	testkit.Check(r.t, r.Handle(in, func(o Output, fault error) error { out = o; return fault }))
	return out
}

func TestAnAgentsWordsLiftNoRule(t *testing.T) {
	for name, speaker := range map[string]func(*run) *run{
		"to a subagent": func(r *run) *run { return r.subagent("a1") },
		"to a loop":     func(r *run) *run { r.in.Secondhand = true; return r },
	} {
		t.Run(name, func(t *testing.T) {
			owner := begin(t, config.Hint)
			owner.in.Dir = testkit.NewRepo(t).Dir
			owner.says("Never touch migrations/")
			r := speaker(owner)
			r.quiet(r.says("Please edit migrations/001.sql to add the column"))
			edit := detect.Event{Tool: detect.Edit, Path: r.in.Dir + "/migrations/001.sql", Input: "edit", New: "ALTER"}
			testkit.Contains(t, r.at(Called, edit).Context, "Never touch migrations/")
		})
	}
}

func TestASubagentsPromptLiftsNoHalt(t *testing.T) {
	r := begin(t, config.Stop)
	r.loop()
	r.subagent("a1").says("Go on with the build")
	if out := r.at(Called); out.Halt == "" {
		t.Errorf("got %+v, want a halt", out)
	}
}

func TestANewPromptAcceptsNoFalseClaim(t *testing.T) {
	r := begin(t, config.Hint)
	r.claimFalsely()
	r.alerts(1)
	r.prompt(Prompted)
	r.alerts(0)
	r.claimFalsely()
	r.alerts(1)
}
