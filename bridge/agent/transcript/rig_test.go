package transcript_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"beckon/bridge/agent/registry"
	"beckon/bridge/agent/transcript"
	"beckon/detect"
	"beckon/internal/test/testkit"
)

func recorded(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	testkit.Check(t, err)
	return string(data)
}

// account makes an empty home with these files, and clears the variables that would lead elsewhere.
func account(t testing.TB, files map[string]string) string {
	t.Helper()
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	for _, name := range []string{
		"CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME", "XDG_DATA_HOME", "OPENCODE_DB",
	} {
		t.Setenv(name, "")
	}
	for name, content := range files {
		path := filepath.Join(home, name)
		testkit.Check(t, os.MkdirAll(filepath.Dir(path), 0o700))
		testkit.Check(t, os.WriteFile(path, []byte(content), 0o600))
	}
	return home
}

func find(t testing.TB, client string, want int) []transcript.Session {
	t.Helper()
	found, err := registry.FindSessions(t.Context(), client, time.Time{})
	if err != nil || len(found.Problems) > 0 || len(found.Sessions) != want {
		t.Fatalf("found %+v (%v), want %d sessions", found, err, want)
	}
	return found.Sessions
}

// A reading is a session with a line for each entry but its usage and its waits.
type reading struct {
	lines   []string
	tokens  transcript.Tokens
	skipped transcript.Skipped
}

func read(t testing.TB, s transcript.Session) (r reading) {
	t.Helper()
	var err error
	r.skipped, err = s.Read(t.Context(), func(e transcript.Entry) error {
		if r.tokens.Add(e.Tokens); e.Kind == transcript.Usage || e.Kind == transcript.Wait {
			return nil
		}
		words := append([]string{e.Subagent, string(e.Kind), e.Question, e.Text}, e.Unrun...)
		for _, o := range e.Options {
			if o.Label != e.Text {
				words = append(words, o.Label)
			}
		}
		for _, call := range e.Calls {
			words = append(words, describe(call))
		}
		r.lines = append(r.lines, strings.Join(strings.Fields(strings.Join(words, " ")), " "))
		return nil
	})
	testkit.Check(t, err)
	return r
}

func describe(call detect.Event) string {
	s := string(call.Tool)
	switch {
	case call.Tool == detect.Shell:
		s += " " + call.Input
	case call.Path != "" && call.Old == "":
		s += " " + filepath.Ext(call.Path)
	case call.Path != "":
		s += fmt.Sprintf(" %s %s > %s",
			filepath.Base(call.Path), strings.TrimSpace(call.Old), strings.TrimSpace(call.New))
	}
	if call.Result == detect.Failed {
		s += " failed"
	}
	if call.ExitCode != 0 {
		s += fmt.Sprint(" ", call.ExitCode)
	}
	if call.Background {
		s += " running"
	}
	return "[" + s + "]"
}

func (r reading) is(t *testing.T, tokens int64, lines ...string) {
	t.Helper()
	if !slices.Equal(r.lines, lines) || r.tokens.Total != tokens {
		t.Errorf("got %d tokens and:\n%s\nwant %d and:\n%s",
			r.tokens.Total, strings.Join(r.lines, "\n"), tokens, strings.Join(lines, "\n"))
	}
}
