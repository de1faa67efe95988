package slack

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	slackapi "github.com/slack-go/slack"

	"beckon/bridge"
	"beckon/internal/sys/text"
)

const (
	// textLimit is that of an update. A new message could be longer, but then not be edited.
	// It is in bytes, though Slack's documentation says characters.
	textLimit       = 4000
	sectionLimit    = 3000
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

// write puts the whole message in the top-level text as well as in blocks:
// that is what a notification shows, and what names the card when it is read back.
func (c *Chat) write(
	ctx context.Context, method string, m bridge.Message, options ...slackapi.MsgOption,
) (string, error) {
	if c.owner == "" {
		return "", errors.New("the Slack app has no owner to write to; run `beckon setup slack`")
	}
	p, err := c.pin(ctx)
	if err != nil {
		return "", err
	}
	options = append(options, slackapi.MsgOptionText(m.Text, true), slackapi.MsgOptionBlocks(blocks(m)...),
		slackapi.MsgOptionDisableMarkdown(), slackapi.MsgOptionParse(false))
	_, ts, _, err := c.client(c.web).SendMessageContext(ctx, p.channel, options...)
	if err == nil && ts == "" {
		err = errIncomplete
	}
	return ts, c.explain(method, err)
}

func blocks(m bridge.Message) (all []slackapi.Block) {
	for rest := m.Text; strings.TrimSpace(rest) != ""; {
		section := firstSection(rest)
		all, rest = append(all, slackapi.NewSectionBlock(plain(section), nil, nil)), rest[len(section):]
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

// firstSection ends after a line if it can, or else a word, since each section starts a new line.
func firstSection(s string) string {
	units := 0
	for i, r := range s {
		units += utf16.RuneLen(r)
		if units <= sectionLimit {
			continue
		}
		for _, gap := range []byte{'\n', ' '} {
			if end := strings.LastIndexByte(s[:i], gap); end > i/2 {
				return s[:end+1]
			}
		}
		return s[:i]
	}
	return s
}

// plain shows every character as it is, even :emoji: codes.
func plain(s string) *slackapi.TextBlockObject {
	return &slackapi.TextBlockObject{Type: slackapi.PlainTextType, Text: s, Emoji: new(false)}
}
