package agent

import (
	"strings"

	"beckon/cards"
	"beckon/config"
)

const (
	// taskLead keeps a client from taking the task's first character for a flag, a command or a shell escape.
	taskLead = "Task: "
	markLead = "\n\n(The user sent this from their phone, through beckon. Reference "
	// resumeWords do not repeat the owner's, which come as mail.
	resumeWords = "This session has been resumed. What to do next is in beckon's mail, which comes as hook context."
)

// TaskPrompt is the prompt of a session that `serve` starts. Its hook knows it by the launch's mark.
func TaskPrompt(task, mark string) string { return taskLead + task + markLead + mark + ".)" }

// ResumePrompt is the same for a session that it resumes.
func ResumePrompt(mark string) string { return resumeWords + markLead + mark + ".)" }

// claimLaunch reports whether `serve` gave this prompt. It then leaves only the owner's task as the prompt,
// or makes a wake-up of it if the session was resumed for its mail.
func (r *hookRun) claimLaunch(tx *cards.Tx) bool {
	at := strings.LastIndex(r.in.Prompt, markLead)
	if at < 0 {
		return false
	}
	mark, _, _ := strings.Cut(r.in.Prompt[at+len(markLead):], ".")
	launch, claimed := tx.ClaimLaunch(mark, r.in.Session)
	switch {
	case !claimed:
		return false
	case launch.Resumes == "":
		r.in.Prompt = strings.TrimPrefix(r.in.Prompt[:at], taskLead)
	default:
		r.in.Moment, r.in.Prompt = WakePrompt, ""
	}
	return true
}

// patientIfLaunched lets a dialog's hook wait as long as it can in a session that was started from a DM, and not
// typed in since: there is no desk to leave the dialog to.
func (e *Engine) patientIfLaunched(in Input) *Engine {
	if in.Dialogs != Ahead || e.Config.Hold == 0 {
		return e
	}
	patient := *e
	_ = e.Store.View(func(tx *cards.Tx) error { // The handler reports a store that cannot be read.
		session, _ := tx.Session(in.Session)
		if tx.Launched(in.Session).After(session.Typed) {
			patient.Config.Hold = config.MaxHold
		}
		return nil
	})
	return &patient
}
