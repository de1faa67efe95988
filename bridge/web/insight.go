package web

import (
	"cmp"
	"maps"
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"beckon/cards"
	"beckon/internal/history"
	"beckon/internal/memory"
	"beckon/internal/memory/learn"
	"beckon/internal/memory/recall"
	"beckon/internal/sys/gitdir"
	"beckon/internal/sys/text"
)

// metrics is `beckon metrics --json`.
func (s *server) metrics(r *http.Request) (history.Metrics, error) {
	const mostDays = 365
	days, err := strconv.Atoi(cmp.Or(r.URL.Query().Get("days"), "30"))
	if err != nil || days < 1 || days > mostDays {
		return history.Metrics{}, refusal{http.StatusBadRequest, "days must be from 1 to " + strconv.Itoa(mostDays)}
	}
	return history.Measure(s.stateDir, r.URL.Query().Get("repo"), time.Now().AddDate(0, 0, -days))
}

// places maps each folder that a kept session or card came from to its repository's name.
func (s *server) places() (map[string]string, error) {
	places := map[string]string{}
	err := s.store.View(func(tx *cards.Tx) error {
		for _, card := range latestCards(tx) {
			places[card.Origin.Dir] = card.Origin.Repo
		}
		for _, session := range tx.Sessions() {
			places[session.Origin.Dir] = session.Origin.Repo
		}
		return nil
	})
	delete(places, "")
	if dir, err := os.Getwd(); err == nil && s.memoryFile(dir) != "" {
		places[dir], _ = gitdir.Describe(dir)
	}
	return places, err
}

// memoryFile returns "" if this machine has no memory for the folder.
func (s *server) memoryFile(dir string) string {
	path := memory.For(s.stateDir, dir).Path()
	if _, err := os.Stat(path); err != nil {
		return ""
	}
	return path
}

func (s *server) repos(*http.Request) ([]string, error) {
	places, err := s.places()
	return append([]string{}, slices.Compact(slices.Sorted(maps.Values(places)))...), err
}

// recalled is what `beckon recall --json` gives in one repository.
type recalled struct {
	Repo  string        `json:"repo"`
	Items []recall.Item `json:"items"`
	// Problem says why its memory could not be read.
	Problem string `json:"problem,omitempty"`
}

// memory takes a repository's name and never a path, so it searches only where beckon has been at work.
func (s *server) memory(r *http.Request) ([]recalled, error) {
	const longest = 500
	words, repo := strings.TrimSpace(r.URL.Query().Get("q")), r.URL.Query().Get("repo")
	if words == "" || text.Len(words) > longest {
		return nil, refusal{http.StatusBadRequest, "q must have from 1 to " + strconv.Itoa(longest) + " characters"}
	}
	places, err := s.places()
	memories := learn.Lookup{StateDir: s.stateDir, Config: s.cfg}
	searched := map[string]bool{"": true}
	found := []recalled{}
	for _, dir := range slices.Sorted(maps.Keys(places)) {
		if repo != "" && places[dir] != repo {
			continue
		}
		store, file := memories.Open(dir), s.memoryFile(dir)
		if searched[file] { // A repository's folders and work trees share one.
			continue
		}
		searched[file] = true
		answer, err := recall.Recall(store, recall.Query(store, store.Root(), words))
		one := recalled{Repo: places[dir], Items: answer.Items()}
		if err != nil {
			one.Problem = err.Error()
		}
		found = append(found, one)
	}
	return found, err
}
