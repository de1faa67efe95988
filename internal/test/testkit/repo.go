package testkit

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Repo is a folder to run real git in, with none of the machine's own git settings.
type Repo struct {
	T   testing.TB
	Dir string
}

// NewRepo makes a repository on the branch main, with no commit.
func NewRepo(t testing.TB) Repo {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	Check(t, err)
	r := Repo{t, dir}
	r.Sh("git init -q -b main --template=")
	return r
}

// Repo makes the project a repository with no commit, and lets the account run git.
func (h *Home) Repo() Repo {
	h.T.Helper()
	git, err := exec.LookPath("git")
	Check(h.T, err)
	Check(h.T, os.MkdirAll(filepath.Join(h.Dir, "bin"), 0o700))
	Check(h.T, os.Symlink(git, filepath.Join(h.Dir, "bin", "git")))
	r := Repo{h.T, h.Project}
	r.Sh("git init -q -b main --template=")
	return r
}

// Path returns where a file is, given its name from the folder.
func (r Repo) Path(name string) string { return filepath.Join(r.Dir, filepath.FromSlash(name)) }

// Sh runs a script, which must succeed, and returns its output.
func (r Repo) Sh(script string) string {
	r.T.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir, cmd.Env = r.Dir, []string{
		"PATH=" + os.Getenv("PATH"),
		"GIT_CONFIG_GLOBAL=" + os.DevNull,
		"GIT_CONFIG_NOSYSTEM=1",
		"GIT_ALLOW_PROTOCOL=file",
		"GIT_AUTHOR_NAME=dev",
		"GIT_AUTHOR_EMAIL=dev@example.com",
		"GIT_COMMITTER_NAME=dev",
		"GIT_COMMITTER_EMAIL=dev@example.com",
	}
	output, err := cmd.CombinedOutput()
	if err != nil {
		r.T.Fatalf("%s: %v\n%s", script, err, output)
	}
	return string(output)
}

// Write creates or replaces a file, and returns its path.
func (r Repo) Write(name, content string) string {
	r.T.Helper()
	Check(r.T, os.MkdirAll(filepath.Dir(r.Path(name)), 0o700))
	Check(r.T, os.WriteFile(r.Path(name), []byte(content), 0o600))
	return r.Path(name)
}

// Read returns the content of a file that must exist.
func (r Repo) Read(name string) string {
	r.T.Helper()
	data, err := os.ReadFile(r.Path(name))
	Check(r.T, err)
	return string(data)
}

// Commit commits all that is not ignored.
func (r Repo) Commit(message string) {
	r.T.Helper()
	r.Write(".git/message", message)
	r.Sh("git add -A; git -c maintenance.auto=false commit -q -F .git/message")
}
