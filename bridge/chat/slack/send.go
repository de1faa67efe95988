package slack

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	slackapi "github.com/slack-go/slack"

	"beckon/bridge"
	"beckon/internal/sys/text"
)

const (
	// textLimit is that of the top-level text. It is in bytes, though Slack's documentation says characters.
	textLimit       = 4000
	labelLimit      = 75
	buttonsPerBlock = 25
)

// Send implements bridge.Chat.
func (c *Chat) Send(ctx context.Context, m bridge.Message) (bridge.Posted, error) {
	ts, err := c.write(ctx, "chat.postMessage", m, slackapi.MsgOptionDisableLinkUnfurl(),
		slackapi.MsgOptionDisableMediaUnfurl())
	return posted(ts), err
}

// Edit implements bridge.Chat.
func (c *Chat) Edit(ctx context.Context, id string, m bridge.Message) error {
	_, err := c.write(ctx, "chat.update", m, slackapi.MsgOptionUpdate(id))
	return err
}

// write puts the message in the top-level text as well as in blocks:
// that is what a notification shows, and what names the card when it is read back.
func (c *Chat) write(
	ctx context.Context, method string, m bridge.Message, options ...slackapi.MsgOption,
) (string, error) {
	channel, err := c.ownersDM(ctx)
	if err != nil {
		return "", err
	}
	options = append(options, slackapi.MsgOptionText(summary(m.Text), false), slackapi.MsgOptionBlocks(blocks(m)...),
		slackapi.MsgOptionDisableMarkdown(), slackapi.MsgOptionParse(false))
	_, ts, _, err := c.client(c.web).SendMessageContext(ctx, channel, options...)
	if err == nil && ts == "" {
		err = errIncomplete
	}
	return ts, c.explain(method, err)
}

func (c *Chat) ownersDM(ctx context.Context) (channel string, err error) {
	if c.owner == "" {
		return "", errors.New("the Slack app has no owner to write to; run `beckon setup slack`")
	}
	p, err := c.pin(ctx)
	return p.channel, err
}

func blocks(m bridge.Message) (all []slackapi.Block) {
	if strings.TrimSpace(m.Text) != "" {
		all = append(all, richBlock(m))
	}
	var buttons []slackapi.BlockElement
	for i, b := range m.Buttons {
		buttons = append(buttons,
			slackapi.NewButtonBlockElement("button-"+strconv.Itoa(i), b.Token, plain(text.Clip(b.Label, labelLimit))))
	}
	for row := range slices.Chunk(buttons, buttonsPerBlock) {
		all = append(all, slackapi.NewActionBlock("", row...))
	}
	return all
}

// plain shows every character as it is, even :emoji: codes.
func plain(s string) *slackapi.TextBlockObject {
	return &slackapi.TextBlockObject{Type: slackapi.PlainTextType, Text: s, Emoji: new(false)}
}
