package mcp

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"beckon/bridge"
	"beckon/cards"
	"beckon/config"
	"beckon/internal/share"
	"beckon/internal/sys/self"
)

const sendDescription = `Send the user a screenshot or a text file, such as a log, on their phone. It makes no ` +
	`sound and asks nothing. The file must be in this repository or the temporary folder. Secrets in text are ` +
	`masked, but a picture goes as it is, so send none that shows one.`

type attachment struct {
	Path    string `json:"path" jsonschema:"a PNG, JPEG, GIF or WebP picture, or a text file"`
	Caption string `json:"caption,omitempty" jsonschema:"a sentence that says what it shows"`
}

type receipt struct {
	ID     string `json:"id"`
	Result string `json:"result"`
}

func (c caller) send(_ context.Context, a attachment) (receipt, error) {
	sent, err := Send(c.paths, c.Config, c.origin, a.Path, a.Caption)
	if err != nil {
		return receipt{}, err
	}
	return receipt{ID: sent.Card.ID, Result: sent.Describe()}, nil
}

// Sent is a file that has just been queued for the owner.
type Sent struct {
	Card cards.Card
	// Held says why it is in no chat yet.
	Held string
}

// Send queues a file, whether it came by command or as a tool call.
func Send(paths config.Paths, cfg config.Config, origin cards.Origin, path, caption string) (Sent, error) {
	store := cards.Open(paths.State)
	if err := checkBridge(store); err != nil {
		return Sent{}, err
	}
	card, err := share.Send(paths, cfg, origin, path, caption)
	if err != nil {
		return Sent{}, err
	}
	sent := Sent{Card: card}
	_ = store.View(func(tx *cards.Tx) error { // It is queued, so this must not look like a failure to send it.
		sent.Held = bridge.Unsent(store, tx, cfg, card)
		return nil
	})
	return sent, nil
}

// checkBridge refuses one of another version, which may know nothing of files and send only the caption.
func checkBridge(store *cards.Store) error {
	if !store.Serving() || self.Build() == "" { // An upgrade may have removed the file of a running MCP server.
		return nil
	}
	return store.View(func(tx *cards.Tx) error {
		if why := bridge.WhyOutdated(bridge.Extend(tx).ServerBuild()); why != "" {
			return errors.New("the file was not sent, since " + why)
		}
		return nil
	})
}

// Describe tells the sender how it stands.
func (s Sent) Describe() string {
	line := fmt.Sprintf("Queued %s for the owner, as card %s", s.Card.File.Name, s.Card.ID)
	if s.Held != "" {
		line += "; " + s.Held
	}
	return strings.Join(append([]string{line + "."}, s.Card.Facts...), " ")
}
