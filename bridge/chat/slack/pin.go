package slack

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"

	"beckon/bridge"
)

// identity is who Slack says that the bot token belongs to.
type identity struct {
	name, team, user, botID string
	// org is set on Enterprise Grid.
	org string
}

// wrote reports whether the message is the bot's own.
func (i identity) wrote(m message) bool {
	return m.User != "" && m.User == i.user || m.BotID != "" && m.BotID == i.botID
}

// isHome reports whether every team that an event names is the bot's. On Enterprise Grid an event may name the
// org or any of its workspaces, which the bot cannot list. There the DM alone, which is not shared, is the proof.
func (i identity) isHome(teams ...string) bool {
	return i.org != "" || !slices.ContainsFunc(teams, func(team string) bool { return team != "" && team != i.team })
}

// isHomeOrg reports whether the org that an event names, if any, is the bot's.
func (i identity) isHomeOrg(org string) bool { return org == "" || i.org == "" || org == i.org }

// pins is what events are compared with. The channel is "" while there is no owner.
type pins struct {
	identity
	channel string
}

// pin makes requests only until they have succeeded once.
func (c *Chat) pin(ctx context.Context) (p pins, err error) {
	c.mu.Lock()
	p.identity = c.bot
	c.mu.Unlock()
	if p.team == "" {
		p.identity, err = c.identify(ctx)
	}
	if err == nil && c.owner != "" {
		p.channel, err = c.dmWith(ctx, c.owner)
	}
	if errors.Is(err, errNoDM) {
		err = fmt.Errorf("%w: %w; the owner must be a person in the app's workspace, "+
			"so run `beckon setup slack` to pair again", bridge.ErrFatal, err)
	}
	return p, err
}

func (c *Chat) identify(ctx context.Context) (identity, error) {
	me, err := c.client(c.web).AuthTestContext(ctx)
	if err == nil && me.TeamID == "" {
		err = errIncomplete
	}
	if err != nil {
		return identity{}, c.explain("auth.test", err)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.bot = identity{name: me.User, team: me.TeamID, user: me.UserID, botID: me.BotID, org: me.EnterpriseID}
	return c.bot, nil
}

// dmWith returns the one-to-one channel with a member, or errNoDM.
func (c *Chat) dmWith(ctx context.Context, member string) (string, error) {
	const method = "conversations.open"
	c.mu.Lock()
	channel := c.dms[member]
	c.mu.Unlock()
	if channel != "" {
		return channel, nil
	}

	opened, err := call[struct {
		Channel struct {
			ID       string `json:"id"`
			Group    bool   `json:"is_mpim"`
			External bool   `json:"is_ext_shared"`
		} `json:"channel"`
	}](ctx, c, method, url.Values{"users": {member}, "return_im": {"true"}})
	switch {
	case err != nil:
		return "", err
	case opened.Channel.ID == "":
		return "", c.explain(method, errIncomplete)
	case opened.Channel.Group || opened.Channel.External:
		return "", fmt.Errorf("%w (the channel is shared)", errNoDM)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.dms[member] = opened.Channel.ID
	return opened.Channel.ID, nil
}
