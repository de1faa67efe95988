package gitdir

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

func TestDescribe(t *testing.T) {
	home := t.TempDir()
	git := func(args ...string) {
		t.Helper()
		cmd := exec.Command("git", append([]string{"-c", "user.name=t", "-c", "user.email=t@example.org"}, args...)...)
		cmd.Dir, cmd.Env = home, []string{"HOME=" + home, "GIT_CONFIG_NOSYSTEM=1"}
		if output, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("git %v: %v\n%s", args, err, output)
		}
	}
	git("init", "-b", "fix/retry", "shop")
	git("-C", "shop", "commit", "--allow-empty", "-m", "Start")
	git("-C", "shop", "worktree", "add", "-b", "side", "../tree")
	git("-C", "shop", "worktree", "add", "--detach", "../loose")
	if err := os.MkdirAll(filepath.Join(home, "shop", "a", "b"), 0o700); err != nil {
		t.Fatal(err)
	}
	for dir, want := range map[string][2]string{
		"shop/a/b": {"shop", "fix/retry"}, "tree": {"tree", "side"}, "loose": {"loose", ""},
	} {
		if repo, branch := Describe(filepath.Join(home, dir)); [2]string{repo, branch} != want {
			t.Errorf("%s: got %q on %q, want %q", dir, repo, branch, want)
		}
	}
}
