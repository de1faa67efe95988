package codex

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"time"

	"beckon/bridge/agent/internal/wire"
	"beckon/internal/sys/proc"
)

// Failure implements agent.Waker. No hook fires when an API error ends a turn.
func (c *Client) Failure() string { return c.p.Transcript.failure() }

// Wake implements agent.Waker.
func (c *Client) Wake(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	program := "codex"
	if _, args := proc.Ancestor(program); len(args) > 0 && filepath.Base(args[0]) == program {
		program = args[0] // The one that runs the session need not be on PATH.
	}
	queue := exec.CommandContext(ctx, program, "queue", "--thread="+c.p.Session, "--message="+wire.WakeText)
	queue.WaitDelay = time.Second
	if output, err := queue.CombinedOutput(); err != nil {
		return fmt.Errorf("`codex queue` failed: %w: %s", err, output)
	}
	return nil
}

// isWakeUp reports whether a prompt is one that Wake queued.
func isWakeUp(prompt string) bool { return prompt == wire.WakeText }
