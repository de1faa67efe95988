package turn_test

import (
	"os"
	"path/filepath"
	"testing"

	"beckon/config"
	"beckon/internal/test/testkit"
	"beckon/internal/turn"
)

func TestACommandFindsTheTurnFromAFolderEnteredThroughALink(t *testing.T) {
	s := sessionIn(smallRepo(t), t.TempDir(), "s1")
	s.begin("Add roses to guide.md")
	s.edit("docs/guide.md", "# Guide\n\nPlant roses.\n")
	for name, folder := range map[string]string{"the root": ".", "a folder in it": "docs"} {
		t.Run(name, func(t *testing.T) {
			link := filepath.Join(t.TempDir(), "link")
			testkit.Check(t, os.Symlink(s.Path(folder), link))
			t.Chdir(link) // This sets PWD, as a shell does.
			found, err := turn.Find(s.state, config.Default(), "", "s1")
			testkit.Check(t, err)
			report := found.Check(t.Context(), found.Writes())
			found.Narrow(&report, []string{"."})
			wantFiles(t, report, "in_scope docs/guide.md")
			testkit.Lacks(t, report.Line(), "NOT CHECKED")
		})
	}
}
