package discord

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/bwmarrin/discordgo"

	"beckon/bridge"
	"beckon/internal/sys/text"
)

const (
	maxRows, maxAcross = 5, 5
	labelLimit         = 80
	nonceLimit         = 25
)

// outgoing serves to create and to edit. The library's types lack the nonce.
type outgoing struct {
	Content string `json:"content"`
	// Components is never null: only an empty list takes buttons away.
	Components      []discordgo.ActionsRow           `json:"components"`
	AllowedMentions discordgo.MessageAllowedMentions `json:"allowed_mentions"`
	Flags           discordgo.MessageFlags           `json:"flags,omitempty"`
	Nonce           string                           `json:"nonce,omitempty"`
	EnforceNonce    bool                             `json:"enforce_nonce,omitempty"`
}

// Send implements bridge.Chat.
func (c *Chat) Send(ctx context.Context, m bridge.Message) (bridge.Posted, error) {
	body, err := compose(m)
	if err != nil {
		return bridge.Posted{}, err
	}
	return c.create(ctx, body, m.Key, nil)
}

func (c *Chat) create(ctx context.Context, body outgoing, key string, file *discordgo.File) (bridge.Posted, error) {
	if key != "" {
		body.Nonce, body.EnforceNonce = digest(key, nonceLimit), true
	}
	dm, err := c.dm(ctx)
	if err != nil {
		return bridge.Posted{}, err
	}
	sent, err := call[object](ctx, c, request{
		action: "send a message", method: http.MethodPost, path: messagesOf(dm), body: body, file: file,
	})
	if err == nil && sent.ID == "" {
		err = errors.New("Discord: send a message: the answer names no message")
	}
	return sent.ID.posted(), err
}

// Edit implements bridge.Chat.
func (c *Chat) Edit(ctx context.Context, id string, m bridge.Message) error {
	body, err := compose(m)
	if err != nil {
		return err
	}
	body.Flags = 0 // Left out, they stay as they are. Copies of one card can differ in them.
	dm, err := c.dm(ctx)
	if err != nil {
		return err
	}
	path := messagesOf(dm) + "/" + snowflake(id).inPath()
	_, err = call[object](ctx, c, request{action: "edit a message", method: http.MethodPatch, path: path, body: body})
	if errors.Is(err, errNoMessage) || errors.Is(err, errNoChannel) {
		return bridge.ErrGone
	}
	return err
}

func messagesOf(channel snowflake) string { return "channels/" + channel.inPath() + "/messages" }

func compose(m bridge.Message) (outgoing, error) {
	body := outgoing{
		Content:         notBlank(markdown(m)),
		AllowedMentions: discordgo.MessageAllowedMentions{Parse: []discordgo.AllowedMentionType{}},
		Flags:           discordgo.MessageFlagsSuppressEmbeds,
	}
	if text.Len(body.Content) > textLimit || len(m.Buttons) > maxRows*maxAcross {
		return body, fmt.Errorf("%w: it has more text or buttons than Discord allows", bridge.ErrRejected)
	}
	if m.Silent {
		body.Flags |= discordgo.MessageFlagsSuppressNotifications
	}
	body.Components = rows(m.Buttons)
	return body, nil
}

// notBlank stands in for mere white space, which Discord refuses and a long text's last part can be.
func notBlank(s string) string {
	if strings.TrimSpace(s) == "" {
		return s + zeroWidth
	}
	return s
}

// rows puts buttons side by side while their labels fit across a phone, or when the rows would run out.
func rows(buttons []bridge.Button) []discordgo.ActionsRow {
	const rowWidth = 36
	widest := 1
	for _, b := range buttons {
		widest = max(widest, text.Len(b.Label))
	}
	across := min(max(rowWidth/widest, (len(buttons)+maxRows-1)/maxRows, 1), maxAcross)
	all := []discordgo.ActionsRow{}
	for some := range slices.Chunk(buttons, across) {
		var row discordgo.ActionsRow
		for _, b := range some {
			label := cmp.Or(text.Clip(text.Line(b.Label), labelLimit), "…")
			row.Components = append(row.Components, discordgo.Button{
				Label: label, Style: discordgo.SecondaryButton, CustomID: b.Token,
			})
		}
		all = append(all, row)
	}
	return all
}
