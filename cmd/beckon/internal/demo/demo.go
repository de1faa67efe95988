// Package demo runs the real engine, store and router on a scripted agent, with the terminal as the DM.
package demo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"beckon/bridge"
	"beckon/bridge/agent"
	"beckon/cards"
	"beckon/config"
	"beckon/detect"
	"beckon/internal/sys/console"
)

const (
	task     = "fix the retry backoff in the mail client"
	session  = "demo"
	careless = "git clean -fd"
	autoplay = "jitter moved to internal/backoff; import it from there"
	answer   = "The backoff now doubles from 1 s, with jitter."

	beforeFix = "package mail\n\nvar delay = jitter(base)\n"
	afterFix  = "package mail\n\nimport \"shop-api/internal/backoff\"\n\nvar delay = backoff.Jitter(base)\n"
)

var (
	failingTest = detect.Event{
		Tool: detect.Shell, Input: "go test ./mail", Result: detect.Failed,
		Output: "mail/retry.go:41:9: undefined: jitter",
	}
	fix = detect.Event{
		Tool: detect.Edit, Input: "import backoff", Path: "mail/retry.go", Output: "updated", Result: detect.Succeeded,
	}
	passingTest = detect.Event{
		Tool: detect.Shell, Input: "go test ./mail", Output: "ok  shop-api/mail", Result: detect.Succeeded,
	}
	failingSuite = detect.Event{
		Tool: detect.Shell, Input: "go test ./...", Output: "--- FAIL: TestQueue (0.01s)", Result: detect.Failed,
	}
)

// Run plays the demo in a temporary folder, which it removes.
func Run(ctx context.Context, term *console.Console) error {
	dir, err := os.MkdirTemp("", "beckon-demo")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	store := cards.Open(dir)
	d := &demo{
		term: term, paint: console.PaintFor(term), store: store, dm: newTerminalChat(term),
		project: filepath.Join(dir, "shop-api"),
		engine:  &agent.Engine{Store: store, Config: config.Default(), StateDir: dir, Command: "beckon"},
	}
	d.engine.Config.Chats = []config.Chat{{Owner: owner}}
	if err := d.write(beforeFix); err != nil {
		return err
	}
	d.hasGit = d.initRepository(ctx) == nil // Without it, there is no guard, and the report has no line counts.

	ctx, stop := context.WithCancel(ctx)
	defer stop()
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		return (&bridge.Router{Store: store, Chats: []bridge.Chat{d.dm}, Log: slog.New(slog.DiscardHandler)}).Run(ctx)
	})
	group.Go(func() error {
		defer stop()
		return d.play(ctx)
	})
	return group.Wait()
}

type demo struct {
	term    *console.Console
	paint   console.Paint
	store   *cards.Store
	engine  *agent.Engine
	dm      *terminalChat
	project string
	hasGit  bool
}

func (d *demo) play(ctx context.Context) error {
	d.term.Printf("A scripted agent is about to get stuck. "+
		"The rest is the real beckon, with this terminal as your DM.\n\nyou     %s\n", task)
	if _, err := d.hook(ctx, agent.Input{Moment: agent.Prompted, Prompt: task}); err != nil {
		return err
	}
	if err := d.tryCareless(ctx); err != nil {
		return err
	}
	for !d.dm.hasButtons() {
		if _, err := d.call(ctx, failingTest); err != nil {
			return err
		}
	}
	if err := d.answer(ctx); err != nil {
		return err
	}

	// The script stands in for a model: it goes by what the hook tells it.
	out, err := d.call(ctx, failingTest)
	rest := []detect.Event{fix, passingTest, failingSuite}
	if out.Halt != "" {
		rest = nil
	} else if strings.Contains(out.Context, "(key keep)") {
		rest = []detect.Event{failingTest, failingTest, failingTest}
	}
	for i := 0; i < len(rest) && err == nil; i++ {
		_, err = d.call(ctx, rest[i])
	}
	if err == nil && out.Halt == "" {
		d.term.Printf("agent   %s\n", answer)
		_, err = d.hook(ctx, agent.Input{Moment: agent.Stopping, LastWords: answer})
	}
	if err == nil {
		d.term.Printf("\nThat is the whole path. To get these cards on your phone, run `beckon setup`.\n")
	}
	return err
}

// tryCareless shows the guard. The command is only put to the hook, and never run.
func (d *demo) tryCareless(ctx context.Context) error {
	if !d.hasGit {
		return nil
	}
	d.term.Printf("agent   is about to run $ %s\n", careless)
	_, err := d.hook(ctx, agent.Input{Moment: agent.Calling, Command: &agent.Command{Text: careless, Dir: d.project}})
	return err
}

// answer asks until something has answered the card.
func (d *demo) answer(ctx context.Context) error {
	for d.dm.hasButtons() {
		reply, err := autoplay, error(nil)
		if d.term.IsTerminal() {
			reply, err = d.term.Ask(ctx, "Reply with 1, 2, 3 or your own words: ")
		} else {
			d.term.Printf("you     %s\n", reply)
		}
		if err == nil && reply != "" {
			err = d.dm.reply(ctx, reply)
		}
		if errors.Is(err, io.EOF) { // Ctrl-D is a way to leave.
			return context.Canceled
		} else if err != nil {
			return fmt.Errorf("reply to the card: %w", err)
		}
		bridge.Flush(ctx, d.store, d.dm, time.Minute)
	}
	return nil
}

func (d *demo) call(ctx context.Context, e detect.Event) (agent.Output, error) {
	if d.term.IsTerminal() {
		time.Sleep(400 * time.Millisecond) // Slow enough to follow.
	}
	if e.Tool == detect.Edit {
		d.term.Printf("agent   edits %s\n", e.Path)
		if err := d.write(afterFix); err != nil {
			return agent.Output{}, err
		}
	} else {
		d.term.Printf("agent   $ %s  →  %s\n", e.Input, e.Output)
	}
	return d.hook(ctx, agent.Input{Moment: agent.Called, Calls: []detect.Event{e}})
}

func (d *demo) initRepository(ctx context.Context) error {
	cmd := exec.CommandContext(ctx, "git", "init", "--quiet", "--initial-branch=main", d.project)
	cmd.Env = []string{} // A GIT_DIR would point at a repository of the user's.
	return cmd.Run()
}

// write sets the content of the project's one file.
func (d *demo) write(content string) error {
	path := filepath.Join(d.project, fix.Path)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(content), 0o600)
}

func (d *demo) hook(ctx context.Context, in agent.Input) (out agent.Output, err error) {
	in.Agent, in.Session, in.Turn, in.Dir = "demo agent", session, "1", d.project
	err = d.engine.Handle(in, func(o agent.Output, fault error) error {
		out = o
		if said := out.Context + out.Halt + out.Refuse; said != "" {
			indented := strings.ReplaceAll(said, "\n", "\n        ")
			d.term.Printf("%s %s\n", d.paint.Warn("beckon  to the agent:"), indented)
		}
		return fault
	})
	bridge.Flush(ctx, d.store, d.dm, time.Minute)
	return out, cmp.Or(err, ctx.Err())
}
