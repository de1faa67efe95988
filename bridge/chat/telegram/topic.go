package telegram

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"

	"beckon/bridge"
	"beckon/bridge/chat/internal/httpapi"
	"beckon/internal/sys/text"
)

// OpenTopic implements bridge.TopicChat. It asks about the bot each time, since its owner may switch topics on.
func (c *Chat) OpenTopic(ctx context.Context, name string) (string, error) {
	const (
		nameLimit = 128
		fix       = "switch on Threaded Mode for the bot at @BotFather"
	)
	me, err := call[user](ctx, c, "getMe", nil, httpapi.Timeout)
	if err != nil {
		return "", err
	}
	if !me.HasTopics {
		return "", fmt.Errorf("Telegram's topics are %w; %s", bridge.ErrUnavailable, fix)
	}
	params := c.address()
	params["name"] = cmp.Or(text.Clip(text.Line(name), nameLimit), "…")
	topic, err := call[struct {
		ID int64 `json:"message_thread_id"`
	}](ctx, c, "createForumTopic", params, httpapi.Timeout)
	switch {
	case errors.Is(err, bridge.ErrRejected):
		return "", fmt.Errorf("Telegram's topics are %w (%s); %s", bridge.ErrUnavailable, err.Error(), fix)
	case err != nil:
		return "", err
	case topic.ID == 0:
		return "", errors.New("Telegram createForumTopic: the response names no topic")
	}
	return strconv.FormatInt(topic.ID, 10), nil
}
