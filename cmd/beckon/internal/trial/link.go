package trial

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"beckon/bridge"
)

// This file has the steps that need nothing of the owner.

func (t *chatTrial) token(ctx context.Context) (proved string, err error) {
	t.chat, err = t.platform.OpenFrom(t.Config, slog.New(slog.DiscardHandler))
	if err != nil {
		return "", err
	}
	t.info = t.chat.Info()
	t.bot, err = t.chat.Check(ctx)
	return "accepted", err
}

// connection goes by what `serve` records.
func (t *chatTrial) connection(ctx context.Context) (string, error) {
	const startUp = time.Second // Until then, a problem may be that of the last `serve`.
	timeout := time.After(30 * time.Second)
	for shown := ""; ; {
		var (
			link  bridge.Link
			build string
		)
		err := t.view(func(tx bridge.Tx) { link, build = tx.Link(t.info.Address), tx.ServerBuild() })
		isOurs := !t.listener.started.IsZero()
		switch {
		case err != nil:
			return "", err
		case !isOurs && bridge.WhyOutdated(build) != "": // It might pass a test's replies on to an agent.
			return "", ending{Failed, bridge.WhyOutdated(build)}
		case !isOurs && link.Address == "":
			return "", ending{Failed, "`beckon serve` was started with another bot or owner, or none; restart it"}
		case bridge.WhyDeaf(link) == "" && link.Heard.After(t.listener.started):
			return "`serve` is connected and listening", nil
		case link.Problem != "" && link.Problem != shown && time.Since(t.listener.started) > startUp:
			shown = link.Problem
			t.Console.Printf("  Not connected yet: %s\n", shown)
		}
		select {
		case <-ctx.Done():
			return "", ctx.Err()
		case <-t.listener.running.Done():
			return "", fmt.Errorf("`serve` has stopped: %w", context.Cause(t.listener.running))
		case <-timeout:
			link.Receiving = false // Whatever an earlier `serve` had recorded.
			return "", errors.New(bridge.WhyDeaf(link))
		case <-time.After(lookEvery):
		}
	}
}

// soleListener comes last, since a rival shows only as events arrive.
func (t *chatTrial) soleListener(context.Context) (string, error) {
	const recordedEvery = time.Minute
	var link bridge.Link
	err := t.view(func(tx bridge.Tx) { link = tx.Link(t.info.Address) })
	if link.Rival.After(t.began.Add(-recordedEvery)) {
		return "", ending{Failed, bridge.ErrRival.Error()}
	}
	return "no other program was seen listening", err
}
