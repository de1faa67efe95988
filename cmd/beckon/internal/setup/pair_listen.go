package setup

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"beckon/bridge"
	"beckon/bridge/chat"
)

// connectTimeout allows for several tries at a connection that hangs.
const connectTimeout = time.Minute

// awaitOwner makes the owner whoever sends a one-time code that only this terminal shows.
// It also returns the ids of the events up to then.
func (w Wizard) awaitOwner(ctx context.Context, p chat.Platform, b bot) (owner string, seen []string, err error) {
	listening, stop := context.WithTimeout(ctx, phoneTimeout)
	defer stop()
	inbox := &pairing{
		wizard: w, platform: p, paired: stop, told: map[string]bool{},
		connected: make(chan struct{}), exposed: make(chan struct{}, 1),
	}
	w.Console.Printf("Connecting to %s…\n", p.Name)
	ended := make(chan error)
	go func() {
		err := b.Chat.Listen(listening, inbox)
		stop()
		ended <- err
	}()
	failure := inbox.invite(listening, b.Bot)
	stop()
	fatal := <-ended

	switch {
	case inbox.owner != "":
		return inbox.owner, inbox.seen, nil
	case fatal != nil:
		return "", nil, fatal
	case ctx.Err() != nil:
		return "", nil, ctx.Err()
	case failure != nil:
		return "", nil, failure
	case inbox.problem != nil:
		return "", nil, inbox.unreachable()
	}
	return "", nil, fmt.Errorf("nobody sent the code in time; run `beckon setup %s` for a new one", p.Table.Name)
}

// pairing is the inbox of a bot that has no owner yet. It tells the terminal of whatever stands in the way.
type pairing struct {
	bridge.InboxFunc
	wizard    Wizard
	platform  chat.Platform
	connected chan struct{}
	// exposed gets a value when the code has been retired, and a new one is due.
	exposed chan struct{}
	paired  context.CancelFunc

	// mu also keeps what is printed in order.
	mu           sync.Mutex
	wasConnected bool
	problem      error
	// told has the problems that the terminal has shown.
	told map[string]bool
	// code is empty while none is good, and phrase is the message that carries it.
	code, phrase string
	owner        string
	seen         []string
}

// invite keeps a good code on the screen until ctx ends.
// It shows none before one could arrive: on Discord and Slack, a code that is sent earlier is lost.
func (p *pairing) invite(ctx context.Context, b chat.Bot) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(connectTimeout):
		return p.unreachable()
	case <-p.connected:
	}
	for {
		if err := p.showNewCode(ctx, b); err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return nil
		case <-p.exposed:
		}
	}
}

func (p *pairing) showNewCode(ctx context.Context, b chat.Bot) error {
	const codeLen = 10 // 50 bits, and short enough to type on a phone.
	p.mu.Lock()
	defer p.mu.Unlock()
	out, code := p.wizard.Console, rand.Text()[:codeLen]
	out.Printf("\n")
	phrase, err := p.platform.Invite(ctx, out, b, code)
	if err != nil {
		return err
	}
	p.code, p.phrase = code, phrase
	out.Printf("\nWhoever does so becomes the owner, so do not share it. Waiting…\n")
	return nil
}

func (p *pairing) unreachable() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	cause := p.problem
	if cause == nil {
		cause = errors.New("it does not answer")
	}
	return fmt.Errorf("messages cannot arrive from %s: %w; check the network and any proxy, and run `beckon setup %s`",
		p.platform.Name, cause, p.platform.Table.Name)
}

// Receive implements bridge.Inbox.
func (p *pairing) Receive(in bridge.Inbound) (toast string, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.owner != "" {
		return "", nil
	}
	p.seen = append(p.seen, in.ID)
	switch {
	case p.code == "" || !strings.Contains(strings.ToUpper(in.Text), p.code):
	case bridge.Pairs(in, p.phrase), bridge.Pairs(in, p.code):
		p.owner = in.Sender
		p.paired()
	default:
		p.refuse(in)
	}
	return "", nil
}

// refuse retires a code that others may have read, since any of them could become the owner with it.
func (p *pairing) refuse(in bridge.Inbound) {
	p.wizard.Console.Printf("The right code came, but was refused: %s\n", bridge.WhyNotPaired(in, p.phrase))
	if !bridge.IsPrivate(in) {
		p.wizard.Console.Printf("Others may have read it, so it no longer works. Here is a new one.\n")
		p.code, p.phrase = "", ""
		p.exposed <- struct{}{}
	}
}

// Report implements bridge.Inbox.
func (p *pairing) Report(problem error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case p.owner != "":
	case errors.Is(problem, bridge.ErrRival), errors.Is(problem, bridge.ErrSkipped):
		p.tellOnce("Warning: " + problem.Error() + ".")
	case problem != nil:
		p.problem = problem
		p.tellOnce("Not receiving from " + p.platform.Name + ": " + problem.Error() + ". Trying again…")
	case !p.wasConnected:
		p.wasConnected, p.problem = true, nil
		clear(p.told)
		close(p.connected)
	case p.problem != nil:
		p.problem = nil
		clear(p.told)
		p.wizard.Console.Printf("Connected again. If you sent the code meanwhile, send it once more.\n")
	}
}

// tellOnce takes lines that differ only in their numbers for the same, since each try has a port of its own.
func (p *pairing) tellOnce(line string) {
	kind := strings.Join(strings.FieldsFunc(line, func(r rune) bool { return '0' <= r && r <= '9' }), "")
	if !p.told[kind] {
		p.told[kind] = true
		p.wizard.Console.Printf("%s\n", line)
	}
}
