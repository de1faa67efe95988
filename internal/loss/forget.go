package loss

import (
	"errors"
	"path/filepath"
	"strings"

	"beckon/cards"
	"beckon/internal/state"
)

// Forget takes words that the owner has had forgotten out of what the guard keeps of every session.
func Forget(stateDir string, quotes ...string) (err error) {
	sessions, _ := filepath.Glob(filepath.Join(stateDir, "sessions", "*")) // The pattern is well formed.
	for _, dir := range sessions {
		s := Session{dir: state.Session(dir).Guard()}
		if exists(s.ledgerPath()) {
			err = errors.Join(err, s.update(func(l *ledger) { l.erase(quotes) }))
		}
	}
	return err
}

func (l *ledger) erase(quotes []string) {
	texts := []*string{&l.Guard.LastWords}
	for i := range l.Guard.Said {
		words := &l.Guard.Said[i]
		texts = append(texts, &words.Text, &words.To, &words.Chosen)
	}
	for _, text := range texts {
		for _, quote := range quotes {
			if quote != "" {
				*text = strings.ReplaceAll(*text, quote, cards.Forgotten)
			}
		}
	}
}
