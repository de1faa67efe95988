package web

import (
	"cmp"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"beckon/cards"
	"beckon/internal/history"
	"beckon/internal/memory"
	"beckon/internal/memory/learn"
	"beckon/internal/memory/recall"
	"beckon/internal/sys/text"
)

// repoOfMemory has no name for one from the first release that has not been used since: that kept no note of places.
func repoOfMemory(store *memory.Store) history.Repo {
	if store.Root() == "" {
		return history.Repo{Name: "Unnamed repository"}
	}
	return history.RepoAt(filepath.Base(store.Root()), store.Root())
}

// knownRepos returns those that a kept session, a kept card or a memory came from.
func (s *server) knownRepos() (repos history.Repos, err error) {
	err = s.store.View(func(tx *cards.Tx) error {
		repos = reposOf(tx.Sessions(), latestCards(tx))
		return nil
	})
	if err != nil {
		return nil, err
	}
	for _, store := range memory.Known(s.stateDir) {
		repos[repoOfMemory(store)] = true
	}
	delete(repos, history.Repo{})
	return repos, nil
}

func (s *server) repos(*http.Request) ([]string, error) {
	repos, err := s.knownRepos()
	labels := []string{}
	for repo := range repos {
		labels = append(labels, repos.Label(repo))
	}
	slices.Sort(labels)
	return slices.Compact(labels), err
}

// recalled is what `beckon recall --json` gives in one repository.
type recalled struct {
	Repo  string        `json:"repo"`
	Items []recall.Item `json:"items"`
	// Problem says why its memory could not be read.
	Problem string `json:"problem,omitempty"`
}

// memory takes a repository's label and opens no path that it is given, so it searches only where beckon has worked.
func (s *server) memory(r *http.Request) ([]recalled, error) {
	words, label := strings.TrimSpace(r.URL.Query().Get("q")), r.URL.Query().Get("repo")
	if words == "" || text.Len(words) > longestSearch {
		reason := "q must have from 1 to " + strconv.Itoa(longestSearch) + " characters"
		return nil, refusal{http.StatusBadRequest, reason}
	}
	repos, err := s.knownRepos()
	if err != nil {
		return nil, err
	}
	found := []recalled{}
	stores, unknown := s.memoriesOf(repos, label)
	for _, repo := range unknown {
		found = append(found, recalled{Repo: repos.Label(repo), Items: []recall.Item{}, Problem: learn.NotKnownYet})
	}
	for _, store := range stores {
		answer, err := recall.Recall(store, recall.QueryFromAfar(store, words))
		one := recalled{Repo: repos.Label(repoOfMemory(store)), Items: answer.Items()}
		if err != nil {
			one.Problem = err.Error()
		}
		found = append(found, one)
	}
	slices.SortStableFunc(found, func(a, b recalled) int { return cmp.Compare(a.Repo, b.Repo) })
	return found, nil
}

// memoriesOf returns each memory once, though a repository's work trees share one.
// It also returns the repositories whose memory the service may not look for.
func (s *server) memoriesOf(repos history.Repos, label string) (stores []*memory.Store, unknown []history.Repo) {
	_ = learn.ServiceCards(s.stateDir, s.cfg) // The latest answers stay queued, and `serve` reports the fault.
	byFile := map[string]*memory.Store{}
	for _, store := range memory.Known(s.stateDir, s.cfg.Secrets()...) {
		if repoOfMemory(store).Is(label) {
			byFile[store.Path()] = store
		}
	}
	byRoot := func(a, b history.Repo) int { return cmp.Compare(b.Root, a.Root) }
	for _, repo := range slices.SortedFunc(maps.Keys(repos), byRoot) { // So that a shared one always has the same name.
		if repo.Root == "" || !repo.Is(label) {
			continue
		}
		root := filepath.FromSlash(repo.Root)
		store, known := memory.Noted(s.stateDir, root, time.Now(), s.cfg.Secrets()...)
		if !known {
			store, known = learn.Lookup{StateDir: s.stateDir, Config: s.cfg}.OpenWorkedIn(root)
		}
		if !known {
			unknown = append(unknown, repo)
			continue
		}
		if _, err := os.Stat(store.Path()); err == nil {
			byFile[store.Path()] = store
		}
	}
	byPath := func(a, b *memory.Store) int { return cmp.Compare(a.Path(), b.Path()) }
	return slices.SortedFunc(maps.Values(byFile), byPath), unknown
}
