package trial

import (
	"context"
	"errors"
	"fmt"
	"time"

	"beckon/bridge"
	"beckon/bridge/chat"
	"beckon/cards"
)

const (
	// mostIdle is how many steps in a row may run out of time before the owner is taken to have left.
	mostIdle = 2
	// grace is how long after its step the owner may still be writing an answer to a test.
	grace = 2 * time.Minute
	// tidyTimeout bounds what is done after a step, which Ctrl-C waits for.
	tidyTimeout = 3 * time.Second
)

// A chatTrial is the test of one chat.
type chatTrial struct {
	Options
	platform chat.Platform
	store    *cards.Store
	listener listener
	person   *person

	chat  bridge.Chat
	info  bridge.Info
	bot   string
	began time.Time
	// replied is the test message that the owner has replied to.
	replied *probe
	// isOwed is set once a message has asked the owner for something that did not come.
	isOwed bool
}

// A step returns what it has shown to work, or else why not.
type step struct {
	name string
	try  func(context.Context) (proved string, err error)
	// isNeeded means that no later step can work without it.
	isNeeded bool
	// isAlone means that it does not need the owner.
	isAlone bool
}

// An ending is a step's error in our own words. Any other error is a failure, and is masked.
type ending struct {
	outcome Outcome
	detail  string
}

func (e ending) Error() string { return e.detail }

// The steps which show that the owner can answer.
const buttonsStep, replyStep = "buttons", "reply"

func (t *chatTrial) steps() []step {
	return []step{
		{name: "token", try: t.token, isNeeded: true, isAlone: true},
		{name: "connection", try: t.connection, isNeeded: true, isAlone: true},
		{name: "formatting", try: t.formatting},
		{name: "long message", try: t.longMessage},
		{name: buttonsStep, try: t.buttons},
		{name: "edit", try: t.edit},
		{name: replyStep, try: t.reply},
		{name: "owner's edit", try: t.ownersEdit},
		{name: "file out", try: t.fileOut},
		{name: "picture out", try: t.pictureOut},
		{name: "file in", try: t.fileIn},
		{name: "topics", try: t.topics},
		{name: "notification", try: t.notification},
		{name: "silence", try: t.silence},
		{name: "sole listener", try: t.soleListener, isAlone: true},
	}
}

func (t *chatTrial) run(ctx context.Context) (results []Step) {
	t.began = time.Now()
	defer t.finish()
	blocker := ""
	for _, s := range t.steps() {
		result := Step{Name: s.name, Outcome: Skipped}
		switch {
		case ctx.Err() != nil:
			result.Detail = "interrupted"
		case blocker != "":
			result.Detail = "it needs the " + blocker
		case t.person.idle >= mostIdle && !s.isAlone:
			result.Outcome, result.Detail = Unanswered, "not tried, since nobody seemed to be there"
		default:
			result = t.try(ctx, s)
		}
		if s.isNeeded && result.Outcome == Failed {
			blocker = s.name
		}
		results = append(results, result)
	}
	return results
}

func (t *chatTrial) try(ctx context.Context, s step) Step {
	t.Console.Printf("\n· %s\n", s.name)
	proved, err := s.try(ctx)
	result := Step{Name: s.name, Outcome: Passed, Detail: proved}
	own, isOwn := errors.AsType[ending](err)
	switch {
	case err == nil:
	case ctx.Err() != nil:
		result.Outcome, result.Detail = Skipped, "interrupted"
	case isOwn:
		result.Outcome, result.Detail = own.outcome, own.detail
	default:
		result.Outcome, result.Detail = Failed, t.mask(err.Error())
	}
	t.Console.Printf("  %s: %s\n", result.Outcome, result.Detail)
	return result
}

// finish lets the router go back to its usual reading of bare text.
func (t *chatTrial) finish() {
	end := time.Now()
	if t.isOwed {
		end = end.Add(grace)
	}
	_ = t.update(func(tx bridge.Tx) { tx.EndProbes(t.info.Address, end) }) // At worst it ends by itself, soon.
}

func (t *chatTrial) update(change func(bridge.Tx)) error {
	return t.store.Update(func(tx *cards.Tx) error {
		change(bridge.Extend(tx))
		return nil
	})
}

func (t *chatTrial) view(read func(bridge.Tx)) error {
	return t.store.View(func(tx *cards.Tx) error {
		read(bridge.Extend(tx))
		return nil
	})
}

// A probe is a test message that has been sent.
type probe struct {
	bridge.Probe
	id string
}

// post tells the router of a test message, and then has deliver send it.
func (t *chatTrial) post(
	ctx context.Context, wants bridge.Wanted, topic string, deliver func(bridge.Probe) (bridge.Posted, error),
) (p probe, err error) {
	err = t.update(func(tx bridge.Tx) { p.Probe = tx.NewProbe(t.info.Address, wants, topic) })
	if err != nil {
		return p, err
	}
	var sent bridge.Posted
	sendErr := patiently(ctx, func() (err error) {
		sent, err = deliver(p.Probe)
		return err
	})
	p.id = sent.ID
	// A send that seemed to fail may have arrived.
	t.isOwed = t.isOwed || sendErr != nil && wants != ""
	err = t.update(func(tx bridge.Tx) { tx.ProbeSent(t.info.Address, p.Probe, sent, tx.Now().Add(t.Wait+grace)) })
	return p, errors.Join(sendErr, err)
}

// send posts a message with the buttons that are named.
func (t *chatTrial) send(ctx context.Context, wants bridge.Wanted, m bridge.Message, buttons ...string) (probe, error) {
	return t.post(ctx, wants, m.Topic, func(p bridge.Probe) (bridge.Posted, error) {
		signed := m
		signed.Text, signed.Key = p.Sign(m.Text), p.Tag
		for _, name := range buttons {
			signed.Buttons = append(signed.Buttons, p.Button(name))
		}
		return t.chat.Send(ctx, signed)
	})
}

// rewrite replaces a test message's words, and takes its buttons away.
func (t *chatTrial) rewrite(ctx context.Context, p probe, words string) error {
	return patiently(ctx, func() error { return t.chat.Edit(ctx, p.id, bridge.Message{Text: p.Sign(words)}) })
}

// patiently waits out one short rate limit, which is no fault. Any other error is what the test is there to show.
func patiently(ctx context.Context, request func() error) error {
	const longest = 30 * time.Second
	err := request()
	limit, isLimit := errors.AsType[*bridge.RateLimitError](err)
	if !isLimit || limit.RetryAfter > longest {
		return err
	}
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(limit.RetryAfter):
		return request()
	}
}

// await returns the probe once the router has recorded on it the owner's act, which is named by what.
func (t *chatTrial) await(
	ctx context.Context, p probe, what string, hasCome func(bridge.Probe) bool,
) (latest bridge.Probe, err error) {
	var link bridge.Link
	look := func() (done bool, err error) {
		shown := latest.Miss
		err = t.view(func(tx bridge.Tx) {
			latest, _ = tx.Probe(t.info.Address, p.Tag)
			link = tx.Link(t.info.Address)
		})
		if latest.Miss != shown && latest.Miss != p.Miss {
			t.Console.Printf("  Still waiting: %s.\n", latest.Miss)
		}
		return hasCome(latest), err
	}
	err = t.person.await(ctx, what, look)
	if err == nil {
		bridge.Flush(ctx, t.store, t.chat, tidyTimeout) // So that the router's receipt comes before the next message.
		return latest, nil
	}
	t.isOwed = true
	own, isOwn := errors.AsType[ending](err)
	if !isOwn || own.outcome == Skipped {
		return latest, err
	}
	if latest.Miss != p.Miss { // With a cause, it is a failure even if the owner has only gone quiet.
		own = ending{Failed, own.detail + "; " + latest.Miss}
	}
	if deaf := bridge.WhyDeaf(link); deaf != "" {
		own = ending{Failed, fmt.Sprintf("%s (%s)", own.detail, t.mask(deaf))}
	}
	return latest, own
}

func wasAnswered(p bridge.Probe) bool { return p.Got != nil }
