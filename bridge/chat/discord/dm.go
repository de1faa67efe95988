package discord

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/cenkalti/backoff/v5"

	"beckon/bridge"
)

// dm returns the channel of the DM with the owner. Nothing in an event proves
// that it is from a one-to-one chat, other than its having this channel's id.
func (c *Chat) dm(ctx context.Context) (snowflake, error) {
	c.mu.Lock()
	id := c.pinned
	c.mu.Unlock()
	switch {
	case id != "":
		return id, nil
	case c.owner == "":
		return "", fmt.Errorf("%w: the Discord bot has no owner; run `beckon setup`", bridge.ErrFatal)
	}
	id, err := c.openDM(ctx, c.owner)
	if err == nil {
		c.pin(id)
	}
	return id, err
}

func (c *Chat) pin(id snowflake) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.pinned = id
}

func (c *Chat) openDM(ctx context.Context, with snowflake) (snowflake, error) {
	body := struct {
		Recipient snowflake `json:"recipient_id"`
	}{with}
	opened, err := call[channel](ctx, c, request{
		action: "open the DM", method: http.MethodPost, path: "users/@me/channels", body: body,
	})
	switch {
	case err != nil:
		return "", err
	case opened.ID == "":
		return "", errors.New("Discord: open the DM: the answer names no channel")
	case opened.isShared() || slices.ContainsFunc(opened.Recipients, func(u user) bool { return u.ID != with }):
		return "", fmt.Errorf("Discord: open the DM: %w: the channel is not with user %s alone; "+
			"check discord.owner and discord.api_url", bridge.ErrFatal, with)
	}
	return opened.ID, nil
}

// isDirect reports whether an event is from the DM between the bot and its sender.
func (c *Chat) isDirect(ctx context.Context, e event) (bool, error) {
	switch sender := snowflake(e.Sender); {
	case e.channel == "" || sender == "":
		return false, nil
	case c.owner == "":
		return c.isDMOfCandidate(ctx, sender, e.channel)
	case sender != c.owner:
		return false, nil // No DM is ever opened with a stranger.
	}
	dm, err := c.dm(ctx)
	return err == nil && dm == e.channel, err
}

// isDMOfCandidate tries more than once, since no history is read during pairing.
func (c *Chat) isDMOfCandidate(ctx context.Context, sender, channel snowflake) (bool, error) {
	const tries = 5
	return backoff.Retry(ctx, func() (bool, error) {
		dm, err := c.openDM(ctx, sender)
		if errors.Is(err, bridge.ErrFatal) || errors.Is(err, bridge.ErrRejected) || errors.Is(err, errUnreachable) {
			return false, nil // Someone who cannot be written to must not end the pairing.
		}
		return err == nil && dm == channel, err
	}, backoff.WithBackOff(bridge.Backoff()), backoff.WithMaxTries(tries))
}
