package telegram

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"time"

	tgbotapi "github.com/go-telegram-bot-api/telegram-bot-api/v5"

	"beckon/bridge"
	"beckon/bridge/chat/internal/httpapi"
	"beckon/internal/sys/text"
)

const (
	longPoll = 25 * time.Second
	// minPoll keeps a server that answers at once from being polled in a tight loop.
	minPoll = 100 * time.Millisecond
	// wanted is the kinds of update that Telegram keeps for us. It drops the others for good.
	wanted = `["message","edited_message","callback_query"]`
)

// Listen implements bridge.Chat. The library's own loop confirms updates before
// they are read, so a crash would lose them.
func (c *Chat) Listen(ctx context.Context, inbox bridge.Inbox) error {
	c.client.Reset()
	p := &poller{chat: c, inbox: inbox}
	defer p.aside.Wait()
	pauses := bridge.Backoff()
	for ctx.Err() == nil {
		began := time.Now()
		handled, err := p.poll(ctx)
		var (
			pause time.Duration
			limit *bridge.RateLimitError
		)
		switch {
		case ctx.Err() != nil:
			return nil
		case errors.Is(err, bridge.ErrFatal):
			return err
		case errors.As(err, &limit):
			pause = limit.RetryAfter
		case err != nil:
			pause = pauses.NextBackOff()
			p.fail(err)
		default:
			pauses.Reset()
			p.succeed(ctx)
			if handled == 0 {
				pause = minPoll - time.Since(began)
			}
		}
		select {
		case <-ctx.Done():
		case <-time.After(pause):
		}
	}
	return nil
}

// CatchUp implements bridge.Chat. A long poll in flight proves nothing, since
// its connection may have died while the machine slept; so it asks for a new one.
func (c *Chat) CatchUp(ctx context.Context) error {
	caughtUp := make(chan struct{})
	c.mu.Lock()
	c.waiting = append(c.waiting, caughtUp)
	c.interrupt()
	c.mu.Unlock()
	select {
	case <-caughtUp:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

type poller struct {
	chat  *Chat
	inbox bridge.Inbox
	// offset confirms the updates before it. It starts unset and follows the last
	// update handled, never a stored maximum: after a quiet week, ids can go down.
	offset int64
	// asked is the offset of the latest poll.
	asked int64
	// healthy is unset until a poll succeeds. Polls do not wait until then, so that the news comes at once.
	healthy, hasMenu bool
	conflict         time.Time
	// aside runs the requests that no update should wait for.
	aside sync.WaitGroup
}

// fail takes a lone conflict for our own poll from before a restart, and a second for a rival.
func (p *poller) fail(err error) {
	const soon = 2 * time.Minute
	if !errors.Is(err, errConflict) {
		p.healthy = false
		p.inbox.Report(err)
		return
	}
	if time.Since(p.conflict) < soon {
		p.inbox.Report(bridge.ErrRival)
	}
	p.conflict = time.Now()
}

func (p *poller) succeed(ctx context.Context) {
	p.healthy = true
	p.inbox.Report(nil)
	if !p.hasMenu && p.chat.owner != 0 {
		p.hasMenu = true
		p.aside.Go(func() { p.chat.registerMenu(ctx) })
	}
}

// poll fetches one batch and hands it over.
func (p *poller) poll(ctx context.Context) (handled int, err error) {
	c := p.chat
	request, cancel := context.WithCancel(ctx)
	defer cancel()
	wait := time.Duration(0)
	c.mu.Lock()
	waiters := len(c.waiting)
	if waiters == 0 && p.healthy {
		wait, c.interrupt = longPoll, cancel
	}
	c.mu.Unlock()

	params := tgbotapi.Params{"timeout": fmt.Sprint(wait.Seconds()), "allowed_updates": wanted}
	params.AddNonZero64("offset", p.nextOffset(wait))
	batch, err := call[[]json.RawMessage](request, c, "getUpdates", params, wait+httpapi.Timeout)
	switch {
	case err != nil && request.Err() != nil:
		return 0, nil // Interrupted by CatchUp.
	case err != nil:
		return 0, err
	case batch == nil: // It must not pass for proof that nothing was typed.
		return 0, errors.New("Telegram getUpdates: the response has no list")
	}
	for _, raw := range batch {
		if err := p.handle(ctx, raw); err != nil {
			return handled, err
		}
		handled++
	}
	if len(batch) == 0 {
		p.offset = 0 // All is confirmed, and the next id may be lower.
		c.mu.Lock()
		for _, caughtUp := range c.waiting[:waiters] {
			close(caughtUp)
		}
		c.waiting = c.waiting[waiters:]
		c.mu.Unlock()
	}
	return handled, nil
}

// nextOffset keeps a poll that should not wait from repeating the last one's offset, for which Telegram would
// hold it for 3 s. Neither stand-in confirms anything new, since ids are positive.
func (p *poller) nextOffset(wait time.Duration) int64 {
	switch {
	case wait > 0 || p.offset != p.asked:
		p.asked = p.offset
	case p.offset == 0:
		p.asked = 1
	default:
		p.asked = p.offset - 1
	}
	return p.asked
}

// handle decodes each update by itself, so that an odd one cannot block those behind it.
func (p *poller) handle(ctx context.Context, raw json.RawMessage) error {
	var head struct {
		ID int64 `json:"update_id"`
	}
	if err := json.Unmarshal(raw, &head); err != nil {
		return fmt.Errorf("read an update's id: %w", err)
	}
	if head.ID > 0 && head.ID == p.offset-1 { // It was handled, and nextOffset has asked for it again.
		return nil
	}
	if err := bridge.ContainEvent(p.inbox, func() error { return p.store(ctx, raw) }); err != nil {
		return err
	}
	p.offset = head.ID + 1
	return nil
}

func (p *poller) store(ctx context.Context, raw json.RawMessage) error {
	var u update
	if err := json.Unmarshal(raw, &u); err != nil {
		p.chat.log.Warn("skipped a Telegram update that could not be read", "error", err)
		return nil
	}
	in, ok := u.inbound()
	if !ok {
		return nil
	}
	if !in.Tap {
		in.At = p.chat.client.LocalTime(in.At)
	}
	return p.chat.edits.Pass(in, func(in bridge.Inbound) error {
		toast, err := p.inbox.Receive(in)
		if err == nil && in.Tap {
			p.aside.Go(func() { p.acknowledge(ctx, u.Tap.ID, toast) })
		}
		return err
	})
}

// acknowledge stops the button's spinner. The answer is already stored, so a failure changes nothing.
func (p *poller) acknowledge(ctx context.Context, tapID, toast string) {
	const toastLimit = 200
	params := tgbotapi.Params{"callback_query_id": tapID}
	params.AddNonEmpty("text", text.Clip(toast, toastLimit))
	_, _ = call[json.RawMessage](ctx, p.chat, "answerCallbackQuery", params, httpapi.Timeout)
}
