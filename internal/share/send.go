package share

import (
	"errors"
	"fmt"
	"path/filepath"

	"beckon/cards"
	"beckon/config"
	"beckon/internal/sys/redact"
	"beckon/internal/sys/text"
)

// MaxCaptionLen is the most characters that go with a file.
const MaxCaptionLen = 1000

// Notice keeps the file in the store, and returns the draft of the notice that brings it to the owner.
func (f File) Notice(store *cards.Store) (cards.Card, error) {
	kept, err := store.KeepFile(f.Name, f.Content)
	notice := cards.Card{Kind: cards.Notice, Urgency: cards.Low, Title: f.Name, File: &kept}
	if f.Masked {
		notice.Facts = []string{"Secrets in it are masked."}
	}
	return notice, err
}

// Send raises a notice with a file of an agent's, from its session's repository or the temporary folder.
// A relative path starts at the origin's Dir.
func Send(paths config.Paths, cfg config.Config, origin cards.Origin, path, caption string) (cards.Card, error) {
	switch {
	case path == "":
		return cards.Card{}, errors.New("name the file to send")
	case text.Len(caption) > MaxCaptionLen:
		return cards.Card{}, fmt.Errorf("the caption is longer than the limit of %d characters", MaxCaptionLen)
	}
	store, dir := cards.Open(paths.State, cfg.Secrets()...), origin.Dir
	err := store.View(func(tx *cards.Tx) error {
		if session, _ := tx.Session(origin.Session); filepath.IsAbs(session.Origin.Dir) {
			dir = session.Origin.Dir // A `cd` on the way here does not move the bounds.
		}
		return nil
	})
	if err != nil {
		return cards.Card{}, err
	}
	bounds := Within(dir, paths, cfg).WithTemp()
	bounds.dir = origin.Dir
	f, err := bounds.Read(path)
	if err != nil {
		return cards.Card{}, err
	}
	notice, err := f.Notice(store)
	if err != nil {
		return cards.Card{}, err
	}
	notice.Origin, notice.Summary = origin, redact.Clean(caption, bounds.secrets...)
	return store.Raise(notice)
}
