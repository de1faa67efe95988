package loss_test

import (
	"strings"
	"testing"
	"time"

	"beckon/config"
	"beckon/detect"
	"beckon/detect/guard"
	"beckon/detect/shell"
	"beckon/detect/watch"
	"beckon/internal/loss"
	"beckon/internal/test/testkit"
	"beckon/internal/turn"
)

// A rig is a session in a real repository. Its commands really run, unless the guard is only asked about them.
type rig struct {
	testkit.Repo
	t        *testing.T
	stateDir string
	guard    loss.Session
	lastHook time.Time
	// noTurns is for when the scope check is off.
	noTurns bool
}

func newRig(t *testing.T) *rig {
	r := &rig{Repo: testkit.NewRepo(t), t: t, stateDir: t.TempDir()}
	r.guard = loss.ForSession(r.stateDir, config.Config{}, "session")
	r.Sh(`mkdir src docs; for f in src/cart.go src/tax.go docs/guide.md go.sum; do echo "first $f" > $f; done
		printf '.env\nnode_modules/\ndist/\ndata/\n*.log\n' > .gitignore
		git config user.email dev@example.com; git config maintenance.auto false; git add -A; git commit -qm start`)
	return r
}

// tick lets the file system's clock move on, as it does between a person's acts and an agent's.
func tick() { time.Sleep(25 * time.Millisecond) }

func (r *rig) owner(script string) {
	r.t.Helper()
	tick()
	r.Sh(script)
	tick()
}

func (r *rig) observe(e watch.Entry) {
	r.t.Helper()
	testkit.Check(r.t, r.guard.Observe(e, r.Dir, r.lastHook))
	r.lastHook = time.Now()
}

func (r *rig) prompt(words string) {
	r.t.Helper()
	var begun *turn.Turn
	if !r.noTurns {
		var err error
		begun, err = turn.ForSession(r.stateDir, config.Config{}, "session").Begin(r.t.Context(), r.Dir, words)
		testkit.Check(r.t, err)
	}
	testkit.Check(r.t, r.guard.Begin(r.t.Context(), r.Dir, begun))
	r.observe(watch.Entry{Kind: watch.Prompt, By: watch.Owner, Text: words})
}

func (r *rig) report(e detect.Event) {
	r.t.Helper()
	r.observe(watch.Entry{Kind: watch.Calls, By: watch.Agent, Calls: shell.DescribeAll(e)})
}

func (r *rig) edit(name string) {
	r.t.Helper()
	r.Sh("echo by the agent >> " + name)
	r.report(detect.Event{Tool: detect.Edit, Path: r.Path(name), Result: detect.Succeeded})
}

// runAs reports a command, and does what a script says that it does.
func (r *rig) runAs(command, script string) {
	r.t.Helper()
	const failed = "<failed>"
	output, hasFailed := strings.CutSuffix(r.Sh("("+script+") 2>&1 || printf '"+failed+"'"), failed)
	e := detect.Event{Tool: detect.Shell, Input: command, Output: output, Result: detect.Succeeded}
	if hasFailed {
		e.Exited(1)
	}
	r.report(e)
}

func unlocked() (release func(), err error) { return func() {}, nil }

func (r *rig) judge(command string) guard.Verdict {
	r.t.Helper()
	v, err := r.guard.Judge(r.t.Context(), guard.Read(command, r.Dir), unlocked)
	testkit.Check(r.t, err)
	return v
}

// play takes a story, a line at a time. A line is "owner: SCRIPT", "prompt: WORDS", "edit: FILE", "run: COMMAND",
// "run: COMMAND => SCRIPT", or a ruling and a command, with perhaps "=> TEXT" for what is said to be lost.
func (r *rig) play(story string) {
	r.t.Helper()
	rulings := map[string]guard.Ruling{"pass": guard.Pass, "refuse": guard.Refuse, "ask": guard.Ask}
	for line := range strings.Lines(strings.TrimSpace(story)) {
		verb, rest, _ := strings.Cut(strings.TrimSpace(line), ": ")
		command, more, hasMore := strings.Cut(rest, " => ")
		switch want, isRuling := rulings[verb]; {
		case verb == "owner":
			r.owner(rest)
		case verb == "prompt":
			r.prompt(rest)
		case verb == "edit":
			r.edit(rest)
		case verb == "run" && hasMore:
			r.runAs(command, more)
		case verb == "run":
			if v := r.judge(command); v.Ruling != guard.Pass {
				r.t.Fatalf("%s was stopped: %+v", command, v)
			}
			r.runAs(command, command)
		case isRuling:
			v := r.judge(command)
			if v.Ruling != want || !strings.Contains(strings.Join(v.Lost, "\n"), more) {
				r.t.Fatalf("%s\ngot ruling %d, lost %q", strings.TrimSpace(line), v.Ruling, v.Lost)
			}
		default:
			r.t.Fatalf("the story has a bad line: %q", line)
		}
	}
}

func playAll(t *testing.T, opening string, stories map[string]string) {
	for name, story := range stories {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			newRig(t).play(opening + story)
		})
	}
}
