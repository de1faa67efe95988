package agent

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"beckon/cards"
	"beckon/config"
	"beckon/detect/scope"
	"beckon/detect/shell"
	"beckon/internal/turn"
)

// gitPatience is how much of a hook's time may go to the repository.
const gitPatience = 1600 * time.Millisecond

func (v *visit) keeper() turn.Keeper { return turn.ForSession(v.StateDir, v.Config, v.in.Session) }

// withTurn changes the session's turn, if it has one, and stores it.
func (v *visit) withTurn(change func(context.Context, *turn.Turn) error) error {
	t, err := v.keeper().Load()
	if errors.Is(err, turn.ErrNoBaseline) {
		return nil
	}
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), gitPatience)
	defer cancel()
	return errors.Join(change(ctx, t), t.Save())
}

// beginTurn takes a baseline for a typed prompt. Any other prompt keeps the one that there is.
func (v *visit) beginTurn(typed bool) error {
	prompt := v.in.Prompt
	if !typed {
		if last, err := v.keeper().Load(); err == nil {
			return v.reopenTurn(last)
		}
		prompt = ""
	}
	if v.off {
		return v.keeper().Forget()
	}
	resumed := false
	err := v.withTurn(func(_ context.Context, last *turn.Turn) error {
		resumed = v.resume(last, prompt)
		_, err := v.heedDriftCard(last)
		return err
	})
	if resumed {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), gitPatience)
	defer cancel()
	_, beginErr := v.keeper().Begin(ctx, v.in.Dir, prompt)
	return errors.Join(err, beginErr)
}

// resume goes on with a turn that was cut off, so that its work is checked at the next stop.
func (v *visit) resume(last *turn.Turn, prompt string) bool {
	switch {
	case !last.Interrupted():
	case last.Resumable(v.in.Dir):
		last.Hear(prompt)
		last.CopyAgain()
		return true
	case v.Config.Mode != config.Shadow:
		v.tell(turn.Unchecked("the turn before this one, which was cut off").Line())
	}
	return false
}

// hear widens the request by the owner's own words.
func (v *visit) hear(words string) error {
	return v.withTurn(func(_ context.Context, t *turn.Turn) error {
		t.Hear(words)
		return nil
	})
}

// widenByMail takes in what the owner wrote or chose. A default widens nothing, and nor does a reply about drift.
func (v *visit) widenByMail() error {
	if len(v.offering) == 0 {
		return nil
	}
	for _, l := range v.mailbox {
		if option, _ := l.Card.Option(l.Option); slices.Contains(v.offering, l.ID) && !l.Default && (l.Text != "" || l.Card.Kind == cards.Decision) {
			v.widenTask(cmp.Or(l.Text, option.Label))
		}
	}
	return v.withTurn(func(_ context.Context, t *turn.Turn) error {
		t.Review.Due = t.Review.Due || t.Review.Card != ""
		for _, l := range v.mailbox {
			option, chosen := l.Card.Option(l.Option)
			switch {
			case !slices.Contains(v.offering, l.ID) || l.Default || l.Card.Topic == cards.TopicScope:
			case l.Card.Kind == cards.Decision && chosen:
				t.Widen(scope.Agreed(l.Card.Title, option.Label, option.Consequence))
			case l.Card.Kind == cards.Decision && len(l.Card.Options) == 0:
				t.Request = scope.Answer(t.Request, l.Card.Title, l.Text)
			default:
				t.Hear(l.Text)
			}
		}
		return nil
	})
}

// noteCalls records what the calls could have written, and what the user agreed to in them.
func (v *visit) noteCalls(calls []shell.Call) (err error) {
	for _, r := range v.in.Results {
		if r.Agreed != "" {
			v.rememberDialog(r)
			v.widenTask(r.Agreed)
			err = cmp.Or(err, v.withTurn(func(_ context.Context, t *turn.Turn) error {
				t.Widen(r.Agreed)
				return nil
			}))
		}
	}
	w, writes := turn.WriteOf(calls, v.in.Dir, v.state.Seen, v.Config.Secrets()...)
	if !writes {
		return err
	}
	v.state.Wrote = v.state.Wrote || len(w.Edited) > 0
	err = cmp.Or(err, v.keeper().Record(w))
	if len(w.Edited) == 0 || !v.Config.Scope.EditLine || v.Config.Mode == config.Shadow {
		return err
	}
	return cmp.Or(err, v.withTurn(func(ctx context.Context, t *turn.Turn) error {
		var rows []string
		for _, f := range t.News(t.CheckEdits(ctx, w.Edited)) {
			rows = append(rows, turn.Row(f))
		}
		if len(rows) > 0 {
			v.tell("beckon scope: " + strings.Join(rows, " · "))
		}
		return nil
	}))
}
