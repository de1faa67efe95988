package git_test

import (
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"beckon/internal/sys/git"
	"beckon/internal/test/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

const likeADiff = "diff --git a/0 b/0\n--- a/0\n+++ b/0\n@@ -1 +1 @@ x\n-- a\n\\ No newline at end of file\n:1 2\tb"

// patched applies hunks to a text. Each line of the result ends in a line break.
func patched(t *testing.T, old, hunks string) string {
	lines, next := slices.Collect(strings.Lines(endLine(old))), 0
	var out []string
	for line := range strings.Lines(hunks) {
		switch line[0] {
		case '@':
			from, _, _ := strings.Cut(strings.Fields(line)[1][1:], ",")
			start, err := strconv.Atoi(from)
			testkit.Check(t, err)
			start = max(start-1, 0)
			out, next = append(out, lines[next:start]...), start
		case '+':
			out = append(out, line[1:])
		case ' ':
			out, next = append(out, line[1:]), next+1
		case '-':
			next++
		}
	}
	return strings.Join(append(out, lines[next:]...), "")
}

func endLine(text string) string {
	if text == "" || strings.HasSuffix(text, "\n") {
		return text
	}
	return text + "\n"
}

// Each pair gets the hunks that turn its old text into its new one, even if those look like a diff themselves.
func FuzzHunks(f *testing.F) {
	f.Add("a\r\n"+likeADiff, likeADiff+"\n\x00\xff\n")
	f.Fuzz(func(t *testing.T, a, b string) {
		pairs := []git.Pair{{Old: a, New: b}, {Old: a, New: a}, {New: b + a}, {Old: b}}
		hunks, err := git.Hunks(t.Context(), pairs)
		testkit.Check(t, err)
		for i, pair := range pairs {
			if patched(t, pair.Old, hunks[i]) != endLine(pair.New) {
				t.Errorf("%q has the hunks %q", pair, hunks[i])
			}
		}
	})
}

// Whatever a file is called or holds, git's status and log give that one file, and no line that it has not.
func FuzzWhatGitPrints(f *testing.F) {
	f.Add("a \"b\"\té.go", likeADiff, "Fix it\n\n"+likeADiff)
	f.Fuzz(func(t *testing.T, name, content, message string) {
		made := testkit.NewRepo(t)
		name = "f" + strings.ReplaceAll(name, "/", "_")
		if err := os.WriteFile(made.Path(name), []byte(content), 0o600); err != nil {
			t.Skip(err) // No file can have that name.
		}
		listed, err := os.ReadDir(made.Dir)
		testkit.Check(t, err)
		name = listed[len(listed)-1].Name() // A file system may spell it in its own way.
		repo := git.Repo{Root: made.Dir}
		status, err := repo.Status(t.Context())
		testkit.Check(t, err)
		if len(status.Entries) != 1 || status.Entries[0].Path != name {
			t.Errorf("the status is %+v", status)
		}

		made.Commit("Add\n\n" + strings.ReplaceAll(message, "\x00", ""))
		var patches []git.Patch
		testkit.Check(t, repo.Patches(t.Context(), []string{"HEAD"}, git.Lines, func(p git.Patch) error {
			patches = append(patches, p)
			return nil
		}))
		if len(patches) != 1 || len(patches[0].Files) != 1 || patches[0].Files[0].Path != name {
			t.Fatalf("%q gave the patches %#v", name, patches)
		}
		for _, line := range patches[0].Files[0].Lines {
			if line[0] != '+' || !strings.Contains("\n"+content, "\n"+line[1:]) {
				t.Errorf("the file did not gain %q", line)
			}
		}
	})
}
