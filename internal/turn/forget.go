package turn

import (
	"errors"
	"path/filepath"
	"strings"

	"beckon/cards"
)

// Forget takes words that the owner has had forgotten out of every stored turn.
func Forget(stateDir string, quotes ...string) (err error) {
	sessions, _ := filepath.Glob(filepath.Join(stateDir, "sessions", "*", "turn", "baseline"))
	trees, _ := filepath.Glob(filepath.Join(stateDir, "trees", "*", "baseline"))
	for _, path := range append(sessions, trees...) {
		t, loadErr := load[Turn](path)
		if loadErr == nil && t.erase(quotes) {
			err = errors.Join(err, save(path, t))
		}
	}
	return err
}

func (t *Turn) erase(quotes []string) (changed bool) {
	texts := []*string{&t.LastWords}
	for i := range t.Request {
		texts = append(texts, &t.Request[i])
	}
	for _, text := range texts {
		for _, quote := range quotes {
			if quote != "" && strings.Contains(*text, quote) {
				*text = strings.ReplaceAll(*text, quote, cards.Forgotten)
				changed = true
			}
		}
	}
	return changed
}
