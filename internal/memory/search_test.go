package memory_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"beckon/detect/prose"
	"beckon/internal/memory"
	"beckon/internal/test/testkit"
)

func TestWords(t *testing.T) {
	for text, want := range map[string]string{
		"The retries aren't backing off": "retri back",
		"HTTPServer max_retries userIDs": "http server max retri user id",
		"utf8 in v2, Größe":              "utf8 v2 größe",
		"用缓存\xff":                        "用 缓 存",
	} {
		if got := strings.Join(prose.Words(text), " "); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestSearchRanks(t *testing.T) {
	s := newStore(t)
	recent := commit("Speed up the invoice export")
	recent.Time = time.Now()
	add(t, s, memory.FromNote("amounts are kept in cents, as the bank wants them"), recent,
		commit("Keep amounts in cents"), commit("Slim down the invoice export"),
		commit("Cap max_retries", "mail/retry.go"), commit("Retries are at their max"),
		commit("Tidy", "web/app.js").WithChanges([]memory.Change{{Path: "auth/login.py",
			Lines: []string{"@def check_lockout(user):", "+    # Throttle guessing of passwords."}}}))
	for query, want := range map[string]string{
		"amount cent":    "amounts are kept in cents, as the bank wants them",
		"invoice export": "Speed up the invoice export",
		"maxRetries":     "Cap max_retries",
		"retry.go":       "Cap max_retries",
		"checkLockout":   "Tidy",
		"throttling":     "Tidy",
	} {
		if got := search(t, s, memory.Query{Text: query}); len(got) == 0 || got[0] != want {
			t.Errorf("%q finds %q, want %q first", query, got, want)
		}
	}
	if got := search(t, s, memory.Query{Text: "cents", Sources: []memory.Source{memory.Commit}}); !slices.Equal(got,
		[]string{"Keep amounts in cents"}) {
		t.Errorf("among commits: %q", got)
	}
}

func TestANameIsFoundInAnyLetterCase(t *testing.T) {
	s := newStore(t)
	add(t, s, commit("Move the queue to SQLite"), commit("Cache the github actions"), commit("Tidy"))
	for query, want := range map[string]string{
		"sqlite": "Move the queue to SQLite", "SQLITE": "Move the queue to SQLite",
		"SQLite": "Move the queue to SQLite",
		"GitHub": "Cache the github actions", "Github": "Cache the github actions",
	} {
		if hits, err := s.Search(memory.Query{Text: query}); err != nil || len(hits) != 1 ||
			hits[0].Decision != want || hits[0].Coverage != 1 {
			t.Errorf("%q finds %+v, %v", query, hits, err)
		}
	}
}

func TestSearchFoldsRepeatsButNotOpposites(t *testing.T) {
	s := newStore(t)
	add(t, s, commit("Bump the linter", "a"), commit("bump the linter.", "b"), commit("Use tabs, not spaces"),
		commit("Use spaces, not tabs"))
	hits, err := s.Search(memory.Query{Text: "linter"})
	if err != nil || len(hits) != 1 || len(hits[0].Also) != 1 {
		t.Errorf("%+v, %v", hits, err)
	}
	if got := search(t, s, memory.Query{Text: "tabs"}); len(got) != 2 {
		t.Errorf("%q", got)
	}
}

func TestVectorsJoinTheRanking(t *testing.T) {
	s := newStore(t)
	added := add(t, s, commit("Throttle logins"), commit("Rate the product"), commit("Paint the shed"))
	testkit.Check(t, s.SetVectors("small", map[string][]float32{added[0].ID: {1, 0}, added[2].ID: {-1, 1}}))
	q := memory.Query{Text: "rate limiting", Vector: []float32{1, 0.1}}
	if got := search(t, s, q); len(got) != 2 || !slices.Contains(got, "Throttle logins") {
		t.Errorf("%q", got)
	}
	if missing, err := s.WithoutVector("small", 5); err != nil || len(missing) != 1 || missing[0].ID != added[1].ID {
		t.Errorf("%v, %v", missing, err)
	}
	testkit.Check(t, s.SetVectors("large", nil))
	if got := search(t, s, q); !slices.Equal(got, []string{"Rate the product"}) {
		t.Errorf("after a change of model: %q", got)
	}
}
