package llm

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"beckon/config"
	"beckon/internal/evidence"
	"beckon/internal/test/testkit"
)

// withClient puts a script in the place of claude. The real one is tested in internal/test/run/e2e.
func withClient(t *testing.T, script, settings string) *Model {
	dir := t.TempDir()
	t.Setenv("PATH", dir)
	if script != "" {
		testkit.Check(t, os.WriteFile(filepath.Join(dir, "claude"), []byte("#!/bin/sh\n"+script), 0o700))
	}
	path := filepath.Join(dir, "config.toml")
	testkit.Check(t, os.WriteFile(path, []byte("[model]\nprovider = 'claude'\nreview = true\n"+settings), 0o600))
	cfg, err := config.Load(path)
	testkit.Check(t, err)
	if m, err := New(dir, cfg); m != nil || err != nil {
		t.Errorf("more than the reviewer would use the plan: %v", err)
	}
	m, err := ForReview(dir, cfg)
	testkit.Check(t, err)
	return m
}

func TestWhatAFailureOfTheClientSaysAndCosts(t *testing.T) {
	for script, want := range map[string]struct {
		says      string
		isCharged bool
	}{
		"": {"must be on the PATH", false},
		`echo '{"type":"result","is_error":true,"result":"Not logged in"}'; exit 1`: {"Not logged in", false},
		`echo '{"type":"result","result":"Fine.","usage":{"output_tokens":9}}'`:     {"not the JSON", true},
		`echo "no such flag$BOT" >&2; exit 1`:                                       {"no such flag", true},
	} {
		t.Setenv("BOT", "!")
		m := withClient(t, script, "[telegram]\ntoken_env = 'BOT'")
		_, err := m.Review(t.Context(), evidence.Digest{})
		testkit.Contains(t, fmt.Sprint(err), want.says)
		testkit.Lacks(t, fmt.Sprint(err), "!")
		if cost := spent(t, m); cost > 0 != want.isCharged {
			t.Errorf("%s cost %d tokens", script, cost)
		}
	}
}

func TestTheClientIsNotRunPastTheBudget(t *testing.T) {
	const result = `{"type":"result","structured_output":{"objection":"","step":0},"usage":{"input_tokens":2000}}`
	m := withClient(t, "echo '"+result+"'", "daily_tokens = 4000")
	_, err := m.Review(t.Context(), evidence.Digest{})
	testkit.Check(t, err)
	if _, err := m.Review(t.Context(), evidence.Digest{}); !errors.Is(err, errBudget) {
		t.Errorf("got %v", err)
	}
}
