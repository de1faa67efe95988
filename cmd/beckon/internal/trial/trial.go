// Package trial is `beckon doctor --live`. It tries on the owner's real chats each thing that beckon relies on.
//
// It sends but never listens. What the owner does reaches it through the router and the store, as an answer would.
// So a running `serve` is left alone, and real answers go their usual way throughout.
package trial

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"beckon/bridge/chat"
	"beckon/cards"
	"beckon/cmd/beckon/internal/serve"
	"beckon/config"
	"beckon/internal/sys/console"
	"beckon/internal/sys/self"
)

// Options describe one run.
type Options struct {
	Paths  config.Paths
	Config config.Config
	// Chats names the tables of those to try. By default that is all that are paired.
	Chats []string
	// Wait is how long a step waits for the owner.
	Wait    time.Duration
	Console *console.Console
}

// Result is fit for a bug report: it has no token, id or host name, and nothing that the owner wrote.
type Result struct {
	// OK means that the run came to its end, a tap and a reply arrived, and no step failed or went unanswered.
	OK          bool         `json:"ok"`
	Interrupted bool         `json:"interrupted"`
	Version     string       `json:"version"`
	Go          string       `json:"go"`
	System      string       `json:"system"`
	Chats       []ChatResult `json:"chats"`
}

// ChatResult is how one chat fared.
type ChatResult struct {
	Name    string `json:"name"`
	Library string `json:"library"`
	// OwnServer means that api_url is not the platform's own.
	OwnServer bool   `json:"own_server"`
	Steps     []Step `json:"steps"`
}

// Step is one thing that was tried.
type Step struct {
	Name    string  `json:"name"`
	Outcome Outcome `json:"outcome"`
	Detail  string  `json:"detail"`
}

// Outcome is how a step ended.
type Outcome string

// The outcomes.
const (
	Passed Outcome = "ok"
	Failed Outcome = "failed"
	// Unanswered means that only the owner could tell, and did not.
	Unanswered Outcome = "unanswered"
	Skipped    Outcome = "skipped"
	// Absent means that the platform or the bot has no such thing, and that beckon does without.
	Absent Outcome = "absent"
)

func (s Step) isBad() bool {
	isVital := s.Name == buttonsStep || s.Name == replyStep
	return s.Outcome == Failed || s.Outcome == Unanswered || s.Outcome == Skipped && isVital
}

// Run tries each chat in turn. If ctx ends, the result has what was found until then.
func Run(ctx context.Context, o Options) (Result, error) {
	platforms, err := o.platforms()
	if err != nil {
		return Result{}, err
	}
	store := cards.Open(o.Paths.State, o.Config.Secrets()...)
	o.Console.Printf("This sends test messages to your DM, and takes a few minutes for each chat. "+
		"Each step waits %s for you.\nReal cards and answers go on as usual. Ctrl-C ends it.\n", o.Wait)
	listener := o.ensureServing(ctx, store)
	defer listener.stop()

	result := Result{
		OK: true, Version: self.Version(), Go: runtime.Version(), System: runtime.GOOS + "/" + runtime.GOARCH,
	}
	person := newPerson(o.Console, o.Wait)
	for _, p := range platforms {
		o.Console.Printf("\n%s\n", console.PaintFor(o.Console).Bold(p.Name))
		t := &chatTrial{Options: o, platform: p, store: store, listener: listener, person: person}
		steps := t.run(ctx)
		result.OK = result.OK && !slices.ContainsFunc(steps, Step.isBad)
		result.Chats = append(result.Chats, ChatResult{
			Name: p.Name, Library: libraryOf(p), OwnServer: o.Config.Chat(p.Table).APIURL != p.Table.APIURL,
			Steps: steps,
		})
	}
	if ctx.Err() != nil {
		result.OK, result.Interrupted = false, true
	}
	o.Console.Printf("\nThe result has no token, id, host name or words of yours, so it can go in a bug report.\n\n")
	return result, nil
}

func (o Options) platforms() (chosen []chat.Platform, err error) {
	for _, name := range o.Chats {
		if !slices.Contains(chat.TableNames(), name) {
			known := strings.Join(chat.TableNames(), ", ")
			return nil, fmt.Errorf("unknown chat %q; --live takes one of: %s", name, known)
		}
	}
	for _, p := range chat.Platforms() {
		isNamed, isPaired := slices.Contains(o.Chats, p.Table.Name), o.Config.Chat(p.Table).IsPaired()
		switch {
		case isNamed && !isPaired:
			return nil, fmt.Errorf("%s is not paired; run `beckon setup %s`", p.Name, p.Table.Name)
		case isNamed, isPaired && len(o.Chats) == 0:
			chosen = append(chosen, p)
		}
	}
	if len(chosen) == 0 {
		return nil, errors.New("no chat is paired on this machine; run `beckon setup`, or run this on the relay's hub")
	}
	return chosen, nil
}

// A listener is the `serve` that reads the chats meanwhile.
type listener struct {
	// started is zero if it was running already.
	started time.Time
	// running ends, with the cause, if one of our own does.
	running context.Context
	stop    func()
}

// ensureServing runs a whole `serve` if there is none, since the platforms may hold real answers and commands.
func (o Options) ensureServing(ctx context.Context, store *cards.Store) listener {
	lasting := context.WithoutCancel(ctx)
	if store.Serving() {
		return listener{running: lasting, stop: func() {}}
	}
	o.Console.Printf("`beckon serve` is not running, so it runs here until the test ends.\n")
	running, end := context.WithCancelCause(lasting)
	started, done := time.Now(), make(chan struct{})
	go func() {
		defer close(done)
		end(serve.Run(running, o.Paths, o.Config, slog.New(slog.DiscardHandler), false))
	}()
	return listener{started: started, running: running, stop: func() {
		end(nil)
		<-done
	}}
}

func libraryOf(p chat.Platform) string {
	_, name, _ := strings.Cut(p.Library, "/") // Without the site that it is kept on.
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, module := range info.Deps {
			if module.Path == p.Library {
				return name + " " + module.Version
			}
		}
	}
	return name
}
