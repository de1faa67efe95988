package telegram

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strings"

	tgbotapi "github.com/go-telegram-bot-api/telegram-bot-api/v5"

	"beckon/bridge"
	"beckon/bridge/chat/internal/httpapi"
	"beckon/internal/sys/text"
)

const (
	uploadLimit  = 50_000_000
	photoLimit   = 10_000_000
	captionLimit = 1024
)

// SendFile implements bridge.FileChat.
func (c *Chat) SendFile(ctx context.Context, file bridge.Upload, caption bridge.Message) (bridge.Posted, error) {
	name, err := httpapi.CheckUpload(file, uploadLimit)
	if err != nil {
		return bridge.Posted{}, err
	}
	if text.Len(caption.Text) > captionLimit { // It goes ahead, as a message of its own.
		if _, err := c.Send(ctx, caption); err != nil {
			return bridge.Posted{}, err
		}
		caption = bridge.Message{Topic: caption.Topic, Silent: true}
	}
	params := c.address()
	params.AddNonEmpty("caption", caption.Text)
	if err := addEntities(params, "caption_entities", caption); err != nil {
		return bridge.Posted{}, err
	}
	upload := func(method, field string) (bridge.Posted, error) {
		part := tgbotapi.RequestFile{Name: field, Data: tgbotapi.FileBytes{Name: name, Bytes: file.Content}}
		return c.post(ctx, method, params, caption, httpapi.TransferTime(int64(len(file.Content))), part)
	}
	if file.Image && len(file.Content) <= photoLimit {
		sent, err := upload("sendPhoto", "photo")
		if !errors.Is(err, bridge.ErrRejected) { // As a very long screenshot is, which will do as a document.
			return sent, err
		}
	}
	return upload("sendDocument", "document")
}

// Download implements bridge.FileChat. The library would always name the real host.
func (c *Chat) Download(ctx context.Context, file bridge.Attachment, to io.Writer, most int64) error {
	if err := httpapi.CheckSize(file.Size, most); err != nil {
		return err
	}
	found, err := call[tgbotapi.File](ctx, c, "getFile", tgbotapi.Params{"file_id": file.Ref}, httpapi.Timeout)
	if err != nil {
		return err
	}
	if found.FilePath == "" || slices.Contains(strings.Split(found.FilePath, "/"), "..") {
		return fmt.Errorf("Telegram getFile: %w: the response has no usable path", bridge.ErrRejected)
	}
	address := c.apiURL + "/file/bot" + c.token + "/" + (&url.URL{Path: found.FilePath}).EscapedPath()
	hosts := httpapi.FileHosts{APIURL: c.apiURL, Secrets: c.secrets()}
	if err := c.client.Download(ctx, hosts, address, to, most); err != nil {
		return fmt.Errorf("Telegram: download a file: %w", err)
	}
	return nil
}

type file struct {
	ID     string `json:"file_id"`
	Name   string `json:"file_name"`
	Type   string `json:"mime_type"`
	Size   int64  `json:"file_size"`
	Width  int64  `json:"width"`
	Height int64  `json:"height"`
}

// media is the files that a message or a block can have.
type media struct {
	// Photo is one picture in several sizes.
	Photo     []file `json:"photo"`
	Document  *file  `json:"document"`
	Animation *file  `json:"animation"`
	Audio     *file  `json:"audio"`
	Video     *file  `json:"video"`
	VideoNote *file  `json:"video_note"`
	Voice     *file  `json:"voice"`
}

func (m media) attachments() []bridge.Attachment {
	var all []bridge.Attachment
	add := func(f *file, usualType string, isVoice bool) {
		if f != nil && f.ID != "" {
			all = append(all, bridge.Attachment{
				Ref: f.ID, Name: f.Name, Type: cmp.Or(f.Type, usualType), Size: f.Size, Voice: isVoice,
			})
		}
	}
	if len(m.Photo) > 0 {
		largest := slices.MaxFunc(m.Photo, func(a, b file) int {
			return cmp.Or(cmp.Compare(a.Width*a.Height, b.Width*b.Height), cmp.Compare(a.Size, b.Size))
		})
		add(&largest, "image/jpeg", false)
	}
	add(cmp.Or(m.Document, m.Animation), "", false) // An animation comes as a document too.
	add(m.Audio, "", false)
	add(cmp.Or(m.Video, m.VideoNote), "video/mp4", false)
	add(m.Voice, "audio/ogg", true)
	return all
}
