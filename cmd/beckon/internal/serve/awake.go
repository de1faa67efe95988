package serve

import (
	"context"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"time"

	"beckon/cards"
)

// A sleepGuard keeps a Mac awake while the owner may answer, or an agent is at work. Asleep, it would lose their tap.
type sleepGuard struct {
	store *cards.Store
	// caffeinate is the latest process to hold the Mac awake, or nil.
	caffeinate *exec.Cmd
	// ended is closed once that process has.
	ended chan struct{}
}

// adjust is a chore. The hold ends with ctx.
func (g *sleepGuard) adjust(ctx context.Context) error {
	var needed bool
	err := g.store.View(func(tx *cards.Tx) error {
		needed = g.isNeeded(tx)
		return nil
	})
	switch {
	case err != nil:
		return err
	case needed && !g.isHolding():
		return g.hold(ctx)
	case !needed && g.isHolding():
		_ = g.caffeinate.Process.Kill() // It may have just ended.
		<-g.ended
	}
	return nil
}

func (g *sleepGuard) hold(ctx context.Context) error {
	// -s holds only on mains power, so no battery is drained. -w ends it even if this process is killed.
	cmd := exec.CommandContext(ctx, "caffeinate", "-s", "-w", strconv.Itoa(os.Getpid()))
	if err := cmd.Start(); err != nil {
		return err
	}
	ended := make(chan struct{})
	go func() {
		_ = cmd.Wait() // However it ends, the next round starts another if that is needed.
		close(ended)
	}()
	g.caffeinate, g.ended = cmd, ended
	return nil
}

func (g *sleepGuard) isHolding() bool {
	select {
	case <-g.ended:
		return false
	default:
		return g.caffeinate != nil
	}
}

// isNeeded sets limits, so that neither a forgotten card nor a hung agent keeps the Mac awake for good.
func (g *sleepGuard) isNeeded(tx *cards.Tx) bool {
	const cardWaits, stepLasts = 12 * time.Hour, time.Hour
	isAtWork := func(s cards.Session) bool {
		return s.Working && !s.Halted && tx.Now().Sub(g.store.ActiveAt(s)) < stepLasts
	}
	isAwaited := func(c cards.Card) bool { return tx.Now().Sub(c.Created) < cardWaits }
	return slices.ContainsFunc(tx.LiveSessions(), isAtWork) || slices.ContainsFunc(tx.OpenCards(), isAwaited)
}
