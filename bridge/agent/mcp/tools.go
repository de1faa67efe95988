package mcp

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"beckon/bridge"
	"beckon/bridge/agent"
	"beckon/cards"
	"beckon/config"
	"beckon/internal/memory/learn"
	"beckon/internal/memory/recall"
)

// maxWait, in seconds, is within the shortest limit that a client puts on a call: OpenCode's minute.
const maxWait = 50

type question struct {
	Title     string   `json:"title" jsonschema:"the question, in one line"`
	Summary   string   `json:"summary,omitempty" jsonschema:"a sentence or two of background"`
	Facts     []string `json:"facts,omitempty" jsonschema:"what you found or measured"`
	Options   []option `json:"options,omitempty" jsonschema:"up to ten choices; leave them out to ask for free text"`
	Default   string   `json:"default,omitempty" jsonschema:"the key chosen at the deadline; required with options"`
	Recommend string   `json:"recommend,omitempty" jsonschema:"the key that you would choose"`
	Urgency   string   `json:"urgency,omitempty" jsonschema:"low, normal (the default), high or critical"`
	Deadline  string   `json:"deadline,omitempty" jsonschema:"apply the default after this long, such as 30m or 2h"`
	timeout
}

// option leaves out what only beckon's own cards may do, such as halting.
type option struct {
	Key         string `json:"key" jsonschema:"a short name for the choice"`
	Label       string `json:"label,omitempty" jsonschema:"the words on its button"`
	Consequence string `json:"consequence,omitempty" jsonschema:"what it leads to"`
}

type timeout struct {
	Wait int `json:"wait_seconds,omitempty" jsonschema:"seconds to wait for the user, up to 50; the card stays open"`
}

func (p timeout) check() error {
	if p.Wait < 0 || p.Wait > maxWait {
		return fmt.Errorf("wait_seconds must be from 0 to %d, not %d; to wait longer, call check again",
			maxWait, p.Wait)
	}
	return nil
}

type cardID struct {
	ID string `json:"id" jsonschema:"the card's id"`
}

type lookup struct {
	cardID
	timeout
}

func (q question) draft(origin cards.Origin) (cards.Card, error) {
	card := cards.Card{
		Title: q.Title, Summary: q.Summary, Facts: q.Facts, Default: q.Default, Recommend: q.Recommend,
		Urgency: cards.Urgency(q.Urgency), Origin: origin,
	}
	for _, o := range q.Options {
		card.Options = append(card.Options, cards.Option{Key: o.Key, Label: o.Label, Consequence: o.Consequence})
	}
	if q.Deadline == "" {
		return card, nil
	}
	wait, err := config.ParseDuration(q.Deadline)
	if err != nil {
		return card, errors.New("deadline must be a length of time, such as 30m or 2h")
	}
	card.Deadline, err = agent.DeadlineIn(wait)
	return card, err
}

func (c caller) ask(ctx context.Context, q question) (standing, error) {
	draft, err := q.draft(c.origin)
	if err := errors.Join(err, q.check()); err != nil {
		return standing{}, err
	}
	asked, err := c.Ask(draft)
	if err != nil { // The store words its advice for `beckon ask`.
		asFields := strings.NewReplacer("--default", `"default"`, "--recommend", `"recommend"`)
		return standing{}, errors.New(asFields.Replace(err.Error()))
	}
	if c.origin.Session == "" {
		c.raised.Store(asked.Card.ID, true)
	}
	now, err := c.await(ctx, asked.Card.ID, q.timeout)
	if err != nil {
		return now, fmt.Errorf("card %s was raised, so do not ask again; but: %w", asked.Card.ID, err)
	}
	now.Earlier = asked.Earlier
	return now, nil
}

func (c caller) check(ctx context.Context, l lookup) (standing, error) {
	if err := l.check(); err != nil {
		return standing{}, err
	}
	var card cards.Card
	err := c.Store.View(func(tx *cards.Tx) (err error) {
		card, err = tx.Card(l.ID)
		return err
	})
	switch {
	case err != nil:
		return standing{}, err
	// A card of no session may be from before this server was restarted, and nothing else brings its answer.
	case card.Origin.Session != "" && !c.owns(card):
		return standing{}, fmt.Errorf("card %s belongs to a session that is not known to be this one, and its "+
			"answer goes there", card.ID)
	}
	return c.await(ctx, card.ID, l.timeout)
}

// await looks at the card once even with no time to wait, which counts as picking up mail that no hook will bring.
func (c caller) await(ctx context.Context, id string, p timeout) (now standing, err error) {
	limited, cancel := context.WithTimeout(ctx, time.Duration(p.Wait)*time.Second)
	defer cancel()
	card, err := c.AwaitWord(limited, id)
	if err != nil && !errors.Is(err, context.DeadlineExceeded) {
		return now, err
	}
	now = c.describe(card)
	return now, c.Store.View(func(tx *cards.Tx) error {
		now.Held = bridge.Unsent(c.Store, tx, c.Config, card)
		return nil
	})
}

func (c caller) withdraw(_ context.Context, in cardID) (standing, error) {
	var card cards.Card
	err := c.Store.Update(func(tx *cards.Tx) (err error) {
		tx.Settle()
		if card, err = tx.Card(in.ID); err != nil {
			return err
		}
		if !c.owns(card) {
			return errors.New("cancelling a card that this agent did not ask is for the owner")
		}
		card, err = agent.Withdraw(tx, card)
		return err
	})
	return c.describe(card), err
}

type search struct {
	Query string `json:"query" jsonschema:"some words, a file's path or a symbol"`
}

type recalled struct {
	Text string `json:"text" jsonschema:"up to ten records, best first, each with its source"`
}

func (c caller) recall(_ context.Context, s search) (recalled, error) {
	const maxQuery = 8 << 10
	if strings.TrimSpace(s.Query) == "" || len(s.Query) > maxQuery {
		return recalled{}, fmt.Errorf("the query must have some words, and at most %d KiB of them", maxQuery>>10)
	}
	store := learn.Lookup{StateDir: c.StateDir, Config: c.Config}.Open(c.origin.Dir)
	answer, err := recall.Recall(store, recall.Query(store, c.origin.Dir, s.Query))
	return recalled{answer.Text()}, err
}
