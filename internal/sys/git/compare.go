package git

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
)

// Pair is a text before and after a change.
type Pair struct{ Old, New string }

// Hunks returns each pair's change as the hunks of a unified diff, or "" where there is none.
// Git sees only these texts: no repository, no file's name and no config.
func Hunks(ctx context.Context, pairs []Pair) ([]string, error) {
	scratch, err := os.MkdirTemp("", "beckon-diff-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	olds, news := filepath.Join(scratch, "a"), filepath.Join(scratch, "b")
	err = errors.Join(os.Mkdir(olds, 0o700), os.Mkdir(news, 0o700))
	for i := 0; i < len(pairs) && err == nil; i++ {
		err = errors.Join(
			os.WriteFile(filepath.Join(olds, strconv.Itoa(i)), []byte(pairs[i].Old), 0o600),
			os.WriteFile(filepath.Join(news, strconv.Itoa(i)), []byte(pairs[i].New), 0o600),
		)
	}
	if err != nil {
		return nil, err
	}
	cmd := Repo{Root: scratch}.command(ctx, "diff", "--no-index", "--no-ext-diff", "--no-textconv", "--no-color",
		"--no-renames", "--no-prefix", "--text", "--unified=3", "a", "b")
	cmd.Env = append(cmd.Env, "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_COUNT=0",
		"GIT_DIR="+filepath.Join(scratch, "none"))
	output, err := cmd.Output()
	exit, exited := errors.AsType[*exec.ExitError](err)
	if differs := exited && exit.ExitCode() == 1 && len(output) > 0; err != nil && !differs {
		return nil, failure(ctx, err, "")
	}
	return hunksByNumber(string(output), len(pairs)), nil
}

// hunksByNumber parts a diff of files that are named by number. No line of a hunk starts as a file's title does.
func hunksByNumber(diff string, files int) []string {
	hunks := make([]string, files)
	for section := range strings.SplitSeq("\n"+strings.TrimSuffix(diff, "\n"), "\ndiff --git a/") {
		name, _, _ := strings.Cut(section, " ")
		_, body, changed := strings.Cut(section, "\n@@")
		number, err := strconv.Atoi(name)
		if err == nil && changed && number < files {
			hunks[number] = "@@" + body + "\n"
		}
	}
	return hunks
}
