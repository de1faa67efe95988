package turn_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/tools/txtar"

	"beckon/config"
	"beckon/detect/scope"
	"beckon/internal/sys/git"
	"beckon/internal/test/testkit"
	"beckon/internal/turn"
)

func TestMain(m *testing.M) { testkit.Main(m) }

// TestTurns plays each turn in testdata/PROJECT on a copy of the repository that testdata/PROJECT.txtar builds.
//
// A turn's comment has "user:" and "agent:" lines, and then "LABEL GLOB: part of the reason" for each file.
// LABEL is a verdict or a severity, or several with | between. The files of an archive are steps: see apply.
// A turn whose name starts with "ok-" is innocent.
func TestTurns(t *testing.T) {
	t.Parallel()
	projects, err := filepath.Glob("testdata/*.txtar")
	testkit.Check(t, err)
	for _, project := range projects {
		dir := strings.TrimSuffix(project, ".txtar")
		t.Run(filepath.Base(dir), func(t *testing.T) {
			t.Parallel()
			original := testkit.NewRepo(t)
			apply(original, readArchive(t, project))
			entries, err := os.ReadDir(dir)
			testkit.Check(t, err)
			for _, entry := range entries {
				t.Run(strings.TrimSuffix(entry.Name(), ".txtar"), func(t *testing.T) {
					repo := testkit.Repo{T: t, Dir: t.TempDir()}
					testkit.Check(t, os.CopyFS(repo.Dir, os.DirFS(original.Dir)))
					report := play(repo, readArchive(t, filepath.Join(dir, entry.Name())))
					if strings.HasPrefix(entry.Name(), "ok-") && report.ExitCode() != 0 {
						t.Error("an innocent turn raised an alarm")
					}
					if t.Failed() {
						t.Log(report.Text(50))
					}
				})
			}
		})
	}
}

func readArchive(t *testing.T, path string) *txtar.Archive {
	archive, err := txtar.ParseFile(path)
	testkit.Check(t, err)
	return archive
}

func play(repo testkit.Repo, script *txtar.Archive) turn.Report {
	t := repo.T
	store := turn.ForTree(t.TempDir(), config.Default(), git.Repo{Root: repo.Dir})
	var (
		current *turn.Turn
		wants   []string
		err     error
	)
	for line := range strings.Lines(string(script.Comment)) {
		switch who, words, _ := strings.Cut(strings.TrimSpace(line), ": "); who {
		case "":
		case "user":
			current, err = store.Begin(t.Context(), repo.Dir, words)
		case "agent":
			current.End(words)
			err = current.Save()
		default:
			wants = append(wants, strings.TrimSpace(line))
		}
		testkit.Check(t, err)
	}
	apply(repo, script)
	report := current.Check(t.Context(), current.Writes())
	wantFiles(t, report, wants...)
	return report
}

// wantFiles checks that each of "LABEL GLOB: part of the reason" is met, and that they cover the report.
func wantFiles(t testing.TB, report turn.Report, wants ...string) {
	t.Helper()
	rest := slices.Clone(report.Files)
	for _, want := range wants {
		labels, subject, _ := strings.Cut(want, " ")
		glob, reason, _ := strings.Cut(subject, ": ")
		before := len(rest)
		rest = slices.DeleteFunc(rest, func(f scope.File) bool {
			meant, allowed := doublestar.MatchUnvalidated(glob, f.Path), strings.Split(labels, "|")
			labelled := labels == "any" || slices.Contains(allowed, string(f.Verdict)) ||
				slices.Contains(allowed, string(f.Severity))
			if meant && (!labelled || !strings.Contains(f.Reason, reason)) {
				t.Errorf("got %s, want %s", turn.Row(f), want)
			}
			return meant
		})
		if len(rest) == before {
			t.Errorf("nothing for %s in:\n%s", want, report.Text(50))
		}
	}
	for _, f := range rest {
		t.Errorf("unexpected %s", turn.Row(f))
	}
}

// apply takes each step of an archive:
//
//	PATH             write the file
//	each PATH A B…   write one for each word, which stands in for NAME
//	edit PATH        apply hunks with @@ between; one with only + lines goes at the end
//	rename OLD NEW   replace a word in every file
//	sh               run the script
//	commit SUBJECT
func apply(repo testkit.Repo, steps *txtar.Archive) {
	for _, step := range steps.Files {
		words, body := strings.Fields(step.Name), string(step.Data)
		switch words[0] {
		case "each":
			for _, name := range words[2:] {
				repo.Write(strings.ReplaceAll(words[1], "NAME", name), strings.ReplaceAll(body, "NAME", name))
			}
		case "edit":
			repo.Write(words[1], patched(repo.T, repo.Read(words[1]), body))
		case "rename":
			for name := range strings.FieldsSeq(repo.Sh("git grep -l " + words[1])) {
				repo.Write(name, strings.ReplaceAll(repo.Read(name), words[1], words[2]))
			}
		case "sh":
			repo.Sh(body)
		case "commit":
			repo.Commit(strings.Join(words[1:], " "))
		default:
			repo.Write(step.Name, body)
		}
	}
}

func patched(t testing.TB, content, hunks string) string {
	for hunk := range strings.SplitSeq(hunks, "@@\n") {
		var before, after string
		for line := range strings.Lines(hunk) {
			if line[0] != '+' {
				before += line[1:]
			}
			if line[0] != '-' {
				after += line[1:]
			}
		}
		switch {
		case before == "":
			content += after
		case strings.Contains(content, before):
			content = strings.Replace(content, before, after, 1)
		default:
			t.Fatalf("%q is not in:\n%s", before, content)
		}
	}
	return content
}
