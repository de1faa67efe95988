package self

import (
	"os"
	"path/filepath"
	"testing"
)

// As /var is for /private/var on a Mac, where the program's path keeps its links.
func TestAProgramIsTemporaryUnderEitherNameOfTheFolder(t *testing.T) {
	private, link := t.TempDir(), filepath.Join(t.TempDir(), "var")
	if err := os.Symlink(private, link); err != nil {
		t.Skip(err)
	}
	for _, temp := range []string{private, link + "/"} {
		t.Setenv("TMPDIR", temp)
		for dir, want := range map[string]bool{private: true, link: true, filepath.Dir(link): false} {
			if isTemporary(filepath.Join(dir, "beckon")) != want {
				t.Errorf("with TMPDIR=%s, %s is not judged %v", temp, dir, want)
			}
		}
	}
}
