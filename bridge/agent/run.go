package agent

import (
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	"beckon/bridge/agent/internal/markup"
	"beckon/cards"
	"beckon/config"
	"beckon/internal/memory/learn"
	"beckon/internal/state"
	"beckon/internal/sys/gitdir"
	"beckon/internal/sys/proc"
	"beckon/internal/sys/redact"
	"beckon/internal/sys/secretfile"
	"beckon/internal/sys/text"
)

// A hookRun is what all parts share while one event is handled: the event, its surroundings and the response.
// None of it is stored.
type hookRun struct {
	*Engine
	in    Input
	now   time.Time
	files state.Session
	repo  *learn.Repository
	// off means that beckon only keeps track here, so that it can take up again at `beckon on`.
	off bool
	// maySendBack means that a stop can be turned back now.
	maySendBack bool
	// commandBegan is set if the only one of these calls that could write is a command whose start was seen.
	commandBegan time.Time
	// store is what the latest sync found. It is empty if there has been none.
	store snapshot

	out   Output
	fault error
}

// fail notes a fault, if err is one. The hook goes on with what it can still do, and reports them all.
func (r *hookRun) fail(err error) {
	isKnown := err != nil && r.fault != nil && strings.Contains(r.fault.Error(), err.Error())
	if err != nil && !isKnown {
		r.fault = errors.Join(r.fault, err)
	}
}

// update changes the store, and reports whether that succeeded.
func (r *hookRun) update(change func(*cards.Tx) error) bool {
	err := r.Store.Update(change)
	r.fail(err)
	return err == nil
}

func (r *hookRun) isMain() bool { return r.in.Subagent == "" }

// speaks reports whether checks may show what they find. In shadow mode they only record it.
func (r *hookRun) speaks() bool { return !r.off && r.Config.Mode != config.Shadow }

// tell adds a line for the person at the terminal.
func (r *hookRun) tell(line string) { r.out.Notice = strings.TrimSpace(r.out.Notice + "\n" + line) }

// addContext adds a paragraph for the model.
func (r *hookRun) addContext(words string) {
	r.out.Context = strings.TrimSpace(r.out.Context + "\n\n" + words)
}

// hint passes a check's words on to the model, if it would read them.
func (r *hookRun) hint(words string) {
	isUnread := r.in.Moment == Asking || r.in.Moment == Stopping && !r.maySendBack
	if !isUnread {
		r.addContext(markup.Escape("[beckon] " + words))
	}
}

func (r *hookRun) origin() cards.Origin {
	origin := Here(r.in.Dir)
	origin.Agent, origin.Session = r.in.Agent, r.in.Session
	return origin
}

// register records the session in the store. With no task, it keeps the one that it had.
func (r *hookRun) register(tx *cards.Tx, task string) {
	origin := r.origin()
	origin.Task = task
	tx.RegisterSession(origin, proc.Find(r.in.PID), r.in.Unattended)
}

// registerIfNew is for hooks that were installed in mid-session.
func (r *hookRun) registerIfNew(tx *cards.Tx) {
	if _, known := tx.Session(r.in.Session); !known {
		r.register(tx, "")
	}
}

// subagentRuns goes by its state file, which exists only that long.
func (r *hookRun) subagentRuns(id string) bool {
	_, err := os.Stat(r.files.Agent(id))
	return err == nil
}

// isMine gives a subagent only what is about itself. Once it is gone, the main agent gets that too.
func (r *hookRun) isMine(c cards.Card) bool {
	about := c.Origin.Subagent
	return about == r.in.Subagent || r.isMain() && !r.subagentRuns(about)
}

func (r *hookRun) mask(s string) string { return redact.Mask(s, r.Config.Secrets()...) }

// quoteFailure fits a client's error into a card's fact.
func (r *hookRun) quoteFailure(failure string) string { return text.Clip(r.mask(failure), 200) }

// lastWords masks before it cuts, since half a secret is no longer known for one.
func (r *hookRun) lastWords(most int) string {
	return text.ClipMiddle(strings.TrimSpace(r.mask(r.in.LastWords)), most)
}

// hidePasswords masks those of the project's own files for secrets, which need have no shape that a rule knows.
// It reads the disk, so it is not for the hot path.
func (r *hookRun) hidePasswords(s string) string {
	if s == "" || r.in.Dir == "" {
		return s
	}
	dirs := slices.Compact([]string{r.in.Dir, gitdir.Root(r.in.Dir)})
	return redact.MaskKnown(s, secretfile.Passwords(dirs...)...)
}

// hideQuotedPasswords is for an agent that has read such a file, and repeats a value in its words or in another file.
func (r *hookRun) hideQuotedPasswords() {
	r.in.LastWords = r.hidePasswords(r.in.LastWords)
	d := r.in.Dialog
	if d == nil {
		return
	}
	d.Purpose = r.hidePasswords(d.Purpose)
	if shown := r.hidePasswords(d.Detail); shown != d.Detail {
		d.Detail, d.unmasked = shown, d.Detail
	}
}
