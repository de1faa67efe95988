package slack

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"strings"

	slackapi "github.com/slack-go/slack"

	"beckon/bridge"
	"beckon/bridge/chat/internal/httpapi"
)

// uploadLimit is our own, since a file is held in memory. Slack takes far more.
const uploadLimit = 50 << 20

// SendFile implements bridge.FileChat. Slack does not say which message the file becomes.
func (c *Chat) SendFile(ctx context.Context, file bridge.Upload, caption bridge.Message) (bridge.Posted, error) {
	name, err := httpapi.CheckUpload(file, uploadLimit)
	if err != nil {
		return bridge.Posted{}, err
	}
	channel, err := c.ownersDM(ctx)
	if err != nil {
		return bridge.Posted{}, err
	}
	upload := slackapi.UploadFileParameters{
		Channel: channel, Filename: name, Title: name,
		Reader: bytes.NewReader(file.Content), FileSize: len(file.Content),
	}
	if strings.TrimSpace(caption.Text) != "" { // An initial_comment would be read as markup.
		upload.Blocks.BlockSet = []slackapi.Block{richBlock(caption)}
	}
	slow := timed(c.connections, httpapi.TransferTime(int64(len(file.Content))))
	_, err = c.client(slow).UploadFileContext(ctx, upload)
	return bridge.Posted{}, c.explain("files.uploadExternal", err)
}

// Download implements bridge.FileChat. Slack's file host does not say why it refuses, but its API does.
func (c *Chat) Download(ctx context.Context, f bridge.Attachment, to io.Writer, most int64) error {
	if err := httpapi.CheckSize(f.Size, most); err != nil {
		return err
	}
	id, address, _ := strings.Cut(f.Ref, " ")
	if address != "" {
		err := c.fetch(ctx, address, to, most)
		if !errors.Is(err, bridge.ErrGone) && !errors.Is(err, bridge.ErrRejected) {
			return err
		}
	}
	found, err := call[struct {
		File file `json:"file"`
	}](ctx, c, "files.info", url.Values{"file": {id}})
	if err != nil {
		return err
	}
	return c.fetch(ctx, found.File.address(), to, most)
}

func (c *Chat) fetch(ctx context.Context, address string, to io.Writer, most int64) error {
	hosts := httpapi.FileHosts{
		APIURL: c.apiURL, Own: []string{"files.slack.com", "files-origin.slack.com", "files.slack-gov.com"},
		Bearer: c.botToken, Secrets: []string{c.botToken},
	}
	if err := c.connections.Download(ctx, hosts, address, to, most); err != nil {
		return fmt.Errorf("Slack: download a file: %w", err)
	}
	return nil
}

// A file may have only its id, as when the app may not read files.
type file struct {
	ID       string `json:"id"`
	Name     string `json:"name"`
	Type     string `json:"mimetype"`
	Size     int64  `json:"size"`
	Subtype  string `json:"subtype"`
	Download string `json:"url_private_download"`
	View     string `json:"url_private"`
}

func (f file) address() string { return cmp.Or(f.Download, f.View) }

func (m message) files() (all []bridge.Attachment) {
	for _, f := range m.Files {
		all = append(all, bridge.Attachment{
			Ref: f.ID + " " + f.address(), Name: f.Name, Type: f.Type, Size: f.Size, Voice: f.Subtype == "slack_audio",
		})
	}
	return all
}

// fileMeaning returns nil for a code that means the same as for any other method.
func fileMeaning(code string) error {
	switch code {
	case "missing_scope":
		return fmt.Errorf("files are %w; on the Slack app's OAuth & Permissions page, "+
			"add the bot scopes files:read and files:write, and reinstall the app", bridge.ErrUnavailable)
	case "file_uploads_disabled", "file_uploads_except_images_disabled", "storage_limit_reached":
		return fmt.Errorf("files are %w (%s); ask the workspace's admin", bridge.ErrUnavailable, code)
	case "file_upload_size_restricted":
		return fmt.Errorf("%w (%s)", bridge.ErrTooLarge, code)
	case "file_not_found", "file_deleted", "not_visible":
		return fmt.Errorf("%w (%s)", bridge.ErrGone, code)
	case "file_type_not_allowed", "blocked_file_type", "access_denied", "invalid_arguments":
		return fmt.Errorf("%w: %s", bridge.ErrRejected, code)
	}
	return nil
}
