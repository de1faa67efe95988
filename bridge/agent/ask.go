package agent

import (
	"context"
	"errors"
	"fmt"
	"time"

	"beckon/bridge"
	"beckon/cards"
	"beckon/internal/memory/learn"
)

// Asked is a question that has just been raised.
type Asked struct {
	Card cards.Card
	// Held says why it is in no chat yet, and Stuck means that this will not pass by itself.
	Held  string
	Stuck bool
	// Hooked means that its session's hooks have run, and so will bring the answer.
	Hooked bool
	// Earlier is the owner's answer to the same question, if memory has one. The card cites it.
	Earlier string
}

// Ask raises a question, whether it came by command or as a tool call.
func (e *Engine) Ask(draft cards.Card) (Asked, error) {
	asked := Asked{Earlier: learn.Cite(e.StateDir, e.Config, &draft)}
	err := e.Store.Update(func(tx *cards.Tx) (err error) {
		tx.Settle()
		session, known := tx.Session(draft.Origin.Session)
		asked.Hooked = known
		if known && draft.Origin.Agent == CustomAgent {
			draft.Origin.Agent = session.Origin.Agent
		}
		asked.Card, err = tx.Raise(draft)
		if err == nil {
			asked.Held = bridge.Unsent(e.Store, tx, e.Config, asked.Card)
		}
		return err
	})
	pauses, _ := e.Store.Pauses() // If that file is damaged, beckon counts as on.
	asked.Stuck = !e.Store.Serving() || pauses.Covers(draft.Origin.Dir)
	return asked, err
}

// AwaitWord waits for a card to close.
// An agent that is blocked on it cannot read its mail, so the owner's words end the wait too.
func (e *Engine) AwaitWord(ctx context.Context, id string) (cards.Card, error) {
	return e.Store.AwaitUntil(ctx, id, func(c cards.Card) bool { return len(c.Mail) > 0 })
}

// DeadlineIn returns the deadline of a question that is asked now.
func DeadlineIn(wait time.Duration) (time.Time, error) {
	if wait < time.Second {
		return time.Time{}, fmt.Errorf("deadline must be at least 1s, not %v", wait)
	}
	return time.Now().Add(wait), nil
}

// Withdraw cancels a card for the agent that asked it. The caller checks who that was.
func Withdraw(tx *cards.Tx, card cards.Card) (cards.Card, error) {
	if card.Kind != cards.Decision {
		return card, errors.New("only a question can be withdrawn; " +
			"beckon raised this card, and it is for the owner to close")
	}
	return tx.Cancel(card.ID, "The agent cancelled its question.", "")
}
