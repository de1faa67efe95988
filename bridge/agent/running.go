package agent

import (
	"hash/fnv"
	"slices"
	"time"

	"beckon/detect"
	"beckon/internal/activity"
	"beckon/internal/sys/privacy"
	"beckon/internal/sys/redact"
	"beckon/internal/sys/text"
)

// What an agent is doing is noted here, for `status` and for the notice of a command that takes too long.

func checksum(command string) uint32 {
	sum := fnv.New32a()
	sum.Write([]byte(command))
	return sum.Sum32()
}

// noteCommand notes the command that the agent is about to wait for.
func (g gate) noteCommand() {
	const shown, masked = 200, 2000 // A secret that the first cut splits lies far beyond the second.
	command := g.in.Command
	if command.Background {
		activity.Forget(g.files, g.in.Subagent)
		return
	}
	quotable := detect.Event{Tool: detect.Shell, Input: command.Text}.QuotableInput()
	clean := redact.MaskCommand(text.Clip(quotable, masked), g.Config.Secrets()...)
	if privacy.Enforced { // The service may not be able to read the project's files.
		clean = g.hidePasswords(clean)
	}
	name := text.Clip(text.Line(clean), shown)
	running := activity.Command{Text: name, Sum: checksum(command.Text), Since: time.Now()}
	g.fail(activity.Begin(g.files, g.in.Subagent, running))
}

// followCommand sees whether this event shows that the agent's command is over.
func (r *hookRun) followCommand() {
	switch r.in.Moment {
	case Called:
		r.endCommand()
	case Started, Ended:
		activity.ForgetAll(r.files)
	case Stopping, Aborted:
		if r.isMain() && !r.in.Background {
			activity.ForgetAll(r.files)
		} else {
			activity.Forget(r.files, r.in.Subagent)
		}
	}
}

func (r *hookRun) endCommand() {
	running, isRunning := activity.Running(r.files, r.in.Subagent)
	if !isRunning {
		return
	}
	at := slices.IndexFunc(r.in.Calls, func(call detect.Event) bool {
		return call.Tool == detect.Shell && checksum(call.Input) == running.Sum
	})
	mayWrite := func(call detect.Event) bool { return call.Tool != detect.Read && call.Tool != detect.Search }
	if at >= 0 && !slices.ContainsFunc(r.in.Calls[:at], mayWrite) && !slices.ContainsFunc(r.in.Calls[at+1:], mayWrite) {
		r.commandBegan = running.Since
	}
	ranBeside := r.in.Dialogs != Beside && r.now.Sub(running.Since) < oneBatch // These clients report calls one by one.
	isPolled := slices.ContainsFunc(r.in.Calls, func(call detect.Event) bool { return call.Tool == detect.Wait })
	switch {
	case at >= 0 && r.in.Calls[at].Result != detect.Failed && !r.in.Calls[at].Background:
		r.fail(activity.Finish(r.files, r.in.Subagent, running, r.now))
	case at >= 0: // How soon it failed says nothing of how long it takes.
		activity.Forget(r.files, r.in.Subagent)
	case !ranBeside && (!isPolled || r.in.Dialogs == Beside): // The agent has gone on without it.
		activity.Forget(r.files, r.in.Subagent)
	}
}

// pauseCommand takes the dialog's own command off the clock, since it has not begun.
func (d *dialogs) pauseCommand() {
	running, isRunning := activity.Running(d.files, d.in.Subagent)
	if isRunning && len(d.in.Dialog.Commands) > 0 {
		activity.Forget(d.files, d.in.Subagent)
		d.in.Dialog.paused = &running
	}
}

// resumeCommand follows an Allow from a card. A Yes at the desk gives no sign, so that command stays unknown.
func (w *waiter) resumeCommand() error {
	paused := w.in.Dialog.paused
	if paused == nil {
		return nil
	}
	paused.Since = time.Now()
	return activity.Begin(w.filesOf(w.in.Session), w.in.Subagent, *paused)
}

// noteSource keeps what `status` needs to find the agent's last words and the size of its context.
func (r *hookRun) noteSource(source *activity.Source) {
	const shown = 300
	if r.in.Transcript != "" {
		source.Transcript = r.in.Transcript
	}
	if (r.in.Transcript == "" || privacy.Enforced) && r.in.LastWords != "" && !r.off {
		source.Said = text.Clip(r.lastWords(maxLastWords), shown)
	}
	if r.in.Window > 0 {
		source.Window = r.in.Window
	}
}
