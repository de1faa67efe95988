package turn_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"beckon/config"
	"beckon/detect"
	"beckon/detect/shell"
	"beckon/internal/test/testkit"
	"beckon/internal/turn"
)

const (
	prompt     = "Raise the retry limit in retry.go to five"
	retryOld   = "package mail\n\nconst retryLimit = 3\n"
	retryNew   = "package mail\n\nconst retryLimit = 5\n"
	raiseLimit = `printf 'package mail\n\nconst retryLimit = 5\n' > retry.go`
)

// A session is an agent at work in a repository, which records its calls as the hooks do.
type session struct {
	testkit.Repo
	state string
	store turn.Store
	turn  *turn.Turn
}

func newSession(t *testing.T) *session {
	t.Parallel()
	return sessionIn(smallRepo(t), t.TempDir(), "s1")
}

func smallRepo(t *testing.T) testkit.Repo {
	repo := testkit.NewRepo(t)
	repo.Write("retry.go", retryOld)
	repo.Write("requirements.txt", "flask\n")
	repo.Write("docs/guide.md", "# Guide\n\nPlant tulips in autumn.\n")
	repo.Write(".gitignore", ".env\nlocal/\n")
	repo.Commit("Start")
	return repo
}

func sessionIn(repo testkit.Repo, state, id string) *session {
	return &session{Repo: repo, state: state, store: turn.ForSession(state, config.Default(), id)}
}

func (s *session) begin(prompt string) {
	s.T.Helper()
	_, err := s.store.Begin(s.T.Context(), s.Dir, prompt)
	testkit.Check(s.T, err)
	s.turn, err = s.store.Load() // Each hook is a new process.
	testkit.Check(s.T, err)
}

func (s *session) record(from time.Time, call detect.Event) {
	if w, writes := turn.WriteOf(shell.DescribeAll(call), s.Dir, from); writes {
		testkit.Check(s.T, s.store.Record(w))
	}
}

// edit writes a file as an edit tool does.
func (s *session) edit(name, content string) {
	s.record(time.Now(), detect.Event{Tool: detect.Edit, Path: s.Write(name, content)})
}

// run runs a script as the shell tool does. Sh and Write are the owner's.
func (s *session) run(script string) {
	s.T.Helper()
	from := time.Now()
	s.Sh(script)
	s.record(from, shellCall(script))
}

func (s *session) check() turn.Report { return s.turn.Check(s.T.Context(), s.turn.Writes()) }

// want checks the whole turn, which must leave nothing unchecked.
func (s *session) want(files ...string) turn.Report {
	s.T.Helper()
	report := s.check()
	wantFiles(s.T, report, files...)
	if len(report.NotChecked) > 0 {
		s.T.Errorf("not checked: %q", report.NotChecked)
	}
	return report
}

// wantGap checks that the report owns up to something that it did not check.
func (s *session) wantGap(parts ...string) turn.Report {
	s.T.Helper()
	report := s.check()
	testkit.Contains(s.T, report.Line(), append(parts, "NOT CHECKED")...)
	if report.ExitCode() == 0 {
		s.T.Errorf("it passes: %s", report.Line())
	}
	return report
}

// dump gives the name, time and content of each file under a folder.
func dump(t testing.TB, dir string) string {
	var all strings.Builder
	testkit.Check(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		testkit.Check(t, err)
		data, err := os.ReadFile(path)
		all.WriteString(path + info.ModTime().String() + string(data))
		return err
	}))
	return all.String()
}

func shellCall(script string) detect.Event { return detect.Event{Tool: detect.Shell, Input: script} }
