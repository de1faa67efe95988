package discord

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/bwmarrin/discordgo"

	"beckon/bridge"
	"beckon/bridge/chat/internal/httpapi"
	"beckon/cards"
)

const uploadLimit = 10 << 20

// SendFile implements bridge.FileChat. Discord shows a picture as one by itself.
func (c *Chat) SendFile(ctx context.Context, file bridge.Upload, caption bridge.Message) (bridge.Posted, error) {
	name, err := httpapi.CheckUpload(file, uploadLimit)
	if err != nil {
		return bridge.Posted{}, err
	}
	body, err := compose(caption)
	if err != nil {
		return bridge.Posted{}, err
	}
	if caption.Text == "" {
		body.Content = ""
	}
	part := &discordgo.File{Name: name, Reader: bytes.NewReader(file.Content)}
	return c.create(ctx, body, caption.Key, part)
}

// Download implements bridge.FileChat. A file's address expires, and its message then has a new one.
func (c *Chat) Download(ctx context.Context, file bridge.Attachment, to io.Writer, most int64) error {
	if err := httpapi.CheckSize(file.Size, most); err != nil {
		return err
	}
	ref := strings.SplitN(file.Ref, " ", 3)
	if len(ref) != 3 {
		return fmt.Errorf("%w: that is no file of Discord's", bridge.ErrRejected)
	}
	err := c.fetch(ctx, ref[2], to, most)
	if !errors.Is(err, bridge.ErrGone) {
		return err
	}
	address, err := c.currentAddress(ctx, snowflake(ref[0]), snowflake(ref[1]))
	if err != nil {
		return err
	}
	return c.fetch(ctx, address, to, most)
}

// fetch sends no token, since the address is signed.
func (c *Chat) fetch(ctx context.Context, address string, to io.Writer, most int64) error {
	hosts := httpapi.FileHosts{APIURL: c.apiURL, Own: []string{"cdn.discordapp.com", "media.discordapp.net"}}
	if err := c.client.Download(ctx, hosts, address, to, most); err != nil {
		return fmt.Errorf("Discord: download a file: %w", err)
	}
	return nil
}

func (c *Chat) currentAddress(ctx context.Context, id, file snowflake) (string, error) {
	dm, err := c.dm(ctx)
	if err != nil {
		return "", err
	}
	m, err := call[message](ctx, c, request{
		action: "find a file", method: http.MethodGet, path: messagesOf(dm) + "/" + id.inPath(),
	})
	if err != nil && !errors.Is(err, errNoMessage) {
		return "", err
	}
	i := slices.IndexFunc(m.Attachments, func(a attachment) bool { return a.ID == file })
	if i < 0 {
		return "", fmt.Errorf("Discord: find a file: %w", bridge.ErrGone)
	}
	return m.Attachments[i].URL, nil
}

type attachment struct {
	ID   snowflake `json:"id"`
	Name string    `json:"filename"`
	Type string    `json:"content_type"`
	Size int64     `json:"size"`
	URL  string    `json:"url"`
}

func (m message) files() (all []bridge.Attachment) {
	const voiceMessage = 1 << 13
	for _, a := range m.Attachments {
		all = append(all, bridge.Attachment{
			Ref:  string(m.ID) + " " + string(a.ID) + " " + a.URL,
			Name: a.Name, Type: a.Type, Size: a.Size, Voice: m.Flags&voiceMessage != 0,
		})
	}
	return all
}

// withPaste turns back into words the file that Discord's clients make of a long paste. Only the owner's is
// fetched. One that is too long for a reply, or does not come at once, stays a file.
func (c *Chat) withPaste(ctx context.Context, in bridge.Inbound) bridge.Inbound {
	const timeout = 5 * time.Second
	i := slices.IndexFunc(in.Files, func(f bridge.Attachment) bool { return f.Name == "message.txt" })
	if i < 0 || !in.Direct || in.Relayed || snowflake(in.Sender) != c.owner {
		return in
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	var paste strings.Builder
	room := int64(cards.MaxReplyLen - len(in.Text+"\n"))
	if c.Download(ctx, in.Files[i], &paste, room) != nil || !utf8.ValidString(paste.String()) {
		return in
	}
	if in.Text != "" {
		in.Text += "\n"
	}
	in.Text += paste.String()
	in.Files = slices.Delete(in.Files, i, i+1)
	return in
}
