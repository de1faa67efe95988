package gitdir

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"beckon/internal/test/testkit"
)

// A stretch's base goes to git as an argument, so it must be an id. A commit after a pull always builds on the pull.
func FuzzReflog(f *testing.F) {
	f.Add("0000 aaaa A B <a@b> 200 +0000\tcommit (initial): a\naaaa bbbb A <a@b> 300 +0100\treset: moving to b", "A B")
	f.Add("--output=x aaaa A <a@b> 200 +0000\tcommit: a", "1 +0000")
	f.Fuzz(func(t *testing.T, reflog, words string) {
		root := t.TempDir()
		path := reflogIn(filepath.Join(root, ".git"))
		testkit.Check(t, os.MkdirAll(filepath.Dir(path), 0o700))
		stretchOf := func(reflog string) (Stretch, bool) {
			testkit.Check(t, os.WriteFile(path, []byte(reflog), 0o600))
			return StretchSince(root, time.Unix(100, 0))
		}
		s, found := stretchOf(reflog)
		if found && (strings.Trim(s.Base, "0123456789abcdef") != "" || !strings.Contains(reflog, s.Base)) {
			t.Errorf("the base is %q", s.Base)
		}

		const pulled = "fe12fe12fe12"
		words = strings.NewReplacer("\n", " ", "\t", " ").Replace(words) // As git does.
		who := " " + words + " <a@b> 400 +0000\t"
		s, found = stretchOf(reflog + "\ncccc " + pulled + who + "pull: " + words + "\n" +
			pulled + " dddd" + who + "commit: " + words + "\n")
		if !strings.Contains(reflog, pulled) && (!found || s != Stretch{Base: pulled, Broken: true}) {
			t.Errorf("after a pull it is %+v, %t", s, found)
		}
	})
}
