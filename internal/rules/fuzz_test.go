package rules_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode"

	"beckon/internal/rules"
	"beckon/internal/sys/text"
	"beckon/internal/test/testkit"
)

func proposedBy(t *testing.T, content string) []rules.Rule {
	root := t.TempDir()
	testkit.Check(t, os.WriteFile(filepath.Join(root, "AGENTS.md"), []byte(content), 0o600))
	proposed, err := rules.Propose(root)
	if err != nil {
		t.Skip(err) // It is too large, or no text.
	}
	return proposed
}

// spells reports whether a text has all of a subject's letters and digits in order. Markup may lie between them.
func spells(written, subject string) bool {
	written = strings.ToLower(written)
	for _, r := range strings.ToLower(subject) {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			continue
		}
		var found bool
		_, written, found = strings.Cut(written, string(r))
		if !found {
			return false
		}
	}
	return true
}

// A proposed rule is written where it says, is safe to show, and does not depend on how the file was saved.
func FuzzPropose(f *testing.F) {
	f.Add("# Shop\n\nRun `make lint` and `go test ./...` before every\ncommit or push. Use pnpm, not npm.\n")
	f.Add("## Before committing\n\n```sh\n$ npm run typecheck && npm test # all\n```\n<!-- a\nb -->\n- `./check.sh`\n")
	f.Add("Never edit these files:\n\n- `dist/**`\n- `api.gen.go`\n\n> **Do not** modify existing migrations in db/.")
	f.Add("Rules\n=====\n| Package manager: uv |\n1. Never push without running pytest; it is quick.\n")
	f.Fuzz(func(t *testing.T, content string) {
		content = strings.NewReplacer("\r", "", "\ufeff", "").Replace(strings.ToValidUTF8(content, " "))
		lines, proposed := strings.Split(content, "\n"), proposedBy(t, content)
		for _, r := range proposed {
			if r.Line < 1 || r.Line > len(lines) || !spells(strings.Join(lines[r.Line-1:], "\n"), r.Subject) {
				t.Errorf("%+v is not written there", r)
			}
			if shown := r.String() + r.Sentence; text.Clean(shown) != shown || strings.Contains(shown, "\n") {
				t.Errorf("%q is not one plain line", shown)
			}
			if r.Kind == rules.Path && !filepath.IsLocal(strings.TrimPrefix(r.Subject, "/")) {
				t.Errorf("%q is outside the repository", r.Subject)
			}
		}
		saved := proposedBy(t, "\ufeff"+strings.ReplaceAll(content, "\n", "\r\n"))
		if fmt.Sprintf("%#v", saved) != fmt.Sprintf("%#v", proposed) {
			t.Errorf("as saved on Windows it gives %+v, not %+v", saved, proposed)
		}
	})
}
