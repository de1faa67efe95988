package history

import (
	"errors"
	"path/filepath"
	"strings"

	"beckon/cards"
	"beckon/internal/state"
	"beckon/internal/sys/journal"
	"beckon/internal/sys/text"
)

// Forget takes words that the owner has had forgotten out of every session's deeds, turns and evidence.
func Forget(stateDir string, quotes ...string) (err error) {
	erase := func(words string) string {
		for _, quote := range quotes {
			stub := cards.Forgotten
			if len(quote) < len(stub) { // What is stored cannot grow.
				stub = ""
			}
			words = strings.ReplaceAll(words, quote, stub)
			words = strings.ReplaceAll(words, text.Line(quote), stub) // The evidence has it on one line.
		}
		return words
	}
	sessions, _ := filepath.Glob(filepath.Join(stateDir, "sessions", "*")) // The pattern is well formed.
	for _, dir := range sessions {
		files := state.Session(dir)
		for _, path := range []string{files.Deeds(), files.Turns(), files.Evidence()} {
			err = errors.Join(err, journal.Reword(path, "text|request|answer|words", erase))
		}
	}
	return err
}
