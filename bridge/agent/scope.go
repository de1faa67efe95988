package agent

import (
	"context"
	"errors"
	"slices"
	"time"

	"beckon/cards"
	"beckon/detect/scope"
	"beckon/detect/shell"
	"beckon/internal/turn"
)

// gitTimeout is how much of a hook's time may go to the repository.
const gitTimeout = 1600 * time.Millisecond

// scopeState is the little that the agent's file has of the scope check. The rest is in the turn's own file.
type scopeState struct {
	// LastHook is when the agent's last hook ran, and so the earliest that its next calls can have.
	LastHook time.Time `json:"seen,omitzero"`
	// Wrote means that it has edited something since its last stop.
	Wrote bool `json:"wrote,omitempty"`
	// Asked has each permission that was asked for, until its call is seen or refused.
	Asked []permissionAsked `json:"permissions_asked,omitempty"`
	// Report is yet to be shown.
	Report string `json:"report,omitempty"`
}

// scopeCheck holds the turn's changes against its request. It runs git, so it is no part of the monitor,
// but its findings go through the same episodes.
type scopeCheck struct {
	*hookRun
	state    *scopeState
	episodes *episodes
	journal  *turnJournal
	// changed has the files that the turn changed, once a check has found them all.
	changed []string
	// checked is the result of this hook's review, if it has made one.
	checked *turn.Report
}

func (s *scopeCheck) turns() turn.Store { return turn.ForSession(s.StateDir, s.Config, s.in.Session) }

func gitContext() (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.Background(), gitTimeout)
}

// withTurn changes the session's turn, if it has one, and stores it.
func (s *scopeCheck) withTurn(change func(*turn.Turn)) error {
	t, err := s.turns().Load()
	if errors.Is(err, turn.ErrNoBaseline) {
		return nil
	}
	if err != nil {
		return err
	}
	change(t)
	return t.Save()
}

func (s *scopeCheck) markTime() { s.state.LastHook = s.now }

// beginTurn takes a baseline for a typed prompt. Any other prompt keeps the one that there is.
func (s *scopeCheck) beginTurn(typed bool) {
	s.markTime()
	s.state.Asked = nil
	prompt := s.in.Prompt
	if !typed {
		if last, err := s.turns().Load(); err == nil {
			s.fail(s.reopen(last))
			return
		}
		prompt = ""
	}
	if s.off {
		s.fail(s.turns().Forget())
		return
	}
	resumed := false
	err := s.withTurn(func(last *turn.Turn) {
		resumed = s.resume(last, prompt)
		_, err := s.readCard(last)
		s.fail(err)
	})
	s.fail(err)
	if resumed && err == nil {
		return
	}
	ctx, cancel := gitContext()
	defer cancel()
	_, err = s.turns().Begin(ctx, s.in.Dir, prompt)
	s.fail(err)
}

// missPrompt is for a turn that began without its prompt's hook, whose work the request before says nothing of.
func (s *scopeCheck) missPrompt() { s.fail(s.turns().Miss()) }

// resume goes on with a turn that was cut off, so that its work is checked at the next stop.
func (s *scopeCheck) resume(last *turn.Turn, prompt string) bool {
	isCutOff := last.Interrupted()
	if !isCutOff && !last.Review.TurnedBack {
		return false
	}
	if !last.Resumable(s.in.Dir) {
		if isCutOff {
			s.sayUnchecked("the turn before this one, which was cut off")
		}
		return false
	}
	last.Hear(prompt)
	last.CopyAgain()
	return true
}

// turnBack keeps the baseline for a prompt that comes before the next stop.
func (s *scopeCheck) turnBack() {
	if s.isMain() {
		s.fail(s.withTurn(func(t *turn.Turn) { t.Review.TurnedBack = true }))
	}
}

func (s *scopeCheck) sayUnchecked(what string) {
	if s.speaks() {
		s.tell(turn.Unchecked(what).Line())
	}
}

// learn saves the turn only if there was something to learn, which is seldom.
func (s *scopeCheck) learn(calls []shell.Call) {
	if t, err := s.turns().Load(); err == nil && t.Learn(s.in.Dir, calls) { // The review reports a fault in loading.
		s.fail(t.Save())
	}
}

// request returns the prompt that set the task.
func (s *scopeCheck) request() string {
	if t, err := s.turns().Load(); err == nil && len(t.Request) > 0 {
		return t.Request[0]
	}
	return s.store.session.Origin.Task
}

// hear widens the request by the owner's own words.
func (s *scopeCheck) hear(words string) {
	s.fail(s.withTurn(func(t *turn.Turn) { t.Hear(words) }))
}

// widen adds what the owner agreed to in a dialog, if anything.
func (s *scopeCheck) widen(agreed string) {
	if agreed != "" {
		s.fail(s.withTurn(func(t *turn.Turn) { t.Widen(agreed) }))
	}
}

// extendRequest takes in what the owner wrote or chose. A default adds nothing, and nor does a reply about scope.
func (s *scopeCheck) extendRequest(letters []cards.Letter) {
	if len(letters) == 0 {
		return
	}
	s.fail(s.withTurn(func(t *turn.Turn) {
		t.Review.Due = t.Review.Due || t.Review.Card != ""
		for _, l := range letters {
			option, chosen := l.Card.Option(l.Option)
			switch {
			case l.Default || l.Card.Topic == cards.TopicScope:
			case l.Card.Kind == cards.Decision && chosen:
				t.Widen(scope.Agreed(l.Card.Title, option.Label, option.Consequence))
			case l.Text == "": // It is only a file, a tap or a Send back.
			case l.Card.Kind == cards.Decision && len(l.Card.Options) == 0 && mayAnswer(l):
				t.Request = scope.Answer(t.Request, l.Card.Title, l.Text)
			default:
				t.Hear(l.Text)
			}
		}
	}))
}

func mayAnswer(l cards.Letter) bool { return l.Kind != cards.MailVoice && l.Kind != cards.MailEdit }

// takeCalls notes what the calls showed of the request, and what they could have written.
func (s *scopeCheck) takeCalls(calls []shell.Call) {
	if slices.ContainsFunc(calls, turn.MayTeach) {
		s.learn(calls)
	}
	edited := s.recordWrites(calls)
	s.acceptPermitted(calls)
	if len(edited) > 0 && s.Config.Scope.EditLine && s.speaks() {
		s.fail(s.withTurn(func(t *turn.Turn) { s.showEdits(t, edited) }))
	}
}

// recordWrites records what the calls could have written, and returns the files that edit tools did.
func (s *scopeCheck) recordWrites(calls []shell.Call) (edited []string) {
	write, mayHaveWritten := turn.WriteOf(calls, s.in.Dir, s.state.LastHook, s.Config.Secrets()...)
	if !mayHaveWritten {
		return nil
	}
	s.fail(s.turns().Record(write))
	s.state.Wrote = s.state.Wrote || len(write.Edited) > 0
	return write.Edited
}

func (s *scopeCheck) showEdits(t *turn.Turn, edited []string) {
	ctx, cancel := gitContext()
	defer cancel()
	if line := t.EditLine(ctx, edited); line != "" {
		s.tell("beckon scope: " + line)
	}
}

// lastChanged returns the files that this hook's check found changed, or nil if none has run.
func (s *scopeCheck) lastChanged() []string { return s.changed }

// changedFiles is lastChanged, but runs a check if it has to.
func (s *scopeCheck) changedFiles() []string {
	if s.changed == nil {
		_ = s.withTurn(func(t *turn.Turn) { // The review reports a fault here.
			ctx, cancel := gitContext()
			defer cancel()
			s.changed = t.Check(ctx, t.Writes()).Changed()
		})
	}
	return s.changed
}
