// Package git reads a repository through the git program. It writes nothing
// there, uses no network, and runs no program that the repository's config names.
package git

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"beckon/internal/sys/gitdir"
	"beckon/internal/sys/subpath"
	"beckon/internal/sys/text"
)

// ErrNoRepository means that the folder is in no work tree.
var ErrNoRepository = errors.New("this is not a git repository")

// Repo is one work tree.
type Repo struct {
	// Root is its top folder, free of symlinks.
	Root string
}

// Open returns the work tree that holds dir. It runs nothing.
func Open(dir string) (Repo, error) {
	dir, err := filepath.Abs(dir) // This comes first, since it goes by PWD, which may have links in it.
	if err == nil {
		dir, err = gitdir.Real(dir)
	}
	if root := gitdir.Root(dir); err == nil && root != "" {
		return Repo{Root: root}, nil
	}
	return Repo{}, ErrNoRepository
}

// Path returns where a file of the work tree is.
func (r Repo) Path(name string) string { return filepath.Join(r.Root, filepath.FromSlash(name)) }

// Name returns the name, from the root, of the file at an absolute path. The file need not exist.
func (r Repo) Name(path string) (name string, inside bool) {
	up := func(dir, rest string) (string, string) {
		return filepath.Dir(dir), filepath.Join(filepath.Base(dir), rest)
	}
	for dir, rest := up(path, ""); dir != filepath.Dir(dir); dir, rest = up(dir, rest) {
		if resolved, err := gitdir.Real(dir); err == nil {
			path = filepath.Join(resolved, rest)
			break
		}
	}
	return subpath.Name(r.Root, path)
}

func (r Repo) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", append([]string{
		"--no-optional-locks", "--no-pager", "--literal-pathspecs",
		"-c", "core.fsmonitor=", "-c", "core.hooksPath=" + os.DevNull,
	}, args...)...)
	cmd.Dir, cmd.WaitDelay = r.Root, 100*time.Millisecond
	// Inside a git hook, these variables would point at another index or repository.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(pair string) bool {
		return strings.HasPrefix(pair, "GIT_") && !strings.HasPrefix(pair, "GIT_CONFIG_")
	})
	// A partial clone would fetch a missing object, with the repository's own choice of ssh.
	cmd.Env = append(cmd.Env, "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none")
	return cmd
}

// fields runs git, and splits its output at each NUL. With an error, it returns the whole fields that it got.
func (r Repo) fields(ctx context.Context, args ...string) ([]string, error) {
	var stderr bytes.Buffer
	cmd := r.command(ctx, args...)
	cmd.Stderr = &stderr
	output, err := cmd.Output()
	if err != nil {
		output, err = output[:bytes.LastIndexByte(output, 0)+1], failure(ctx, err, stderr.String())
	}
	if len(output) == 0 {
		return nil, err
	}
	return strings.Split(strings.TrimSuffix(string(output), "\x00"), "\x00"), err
}

// stream runs git with some lines as its input. If read returns io.EOF, git must have succeeded.
// Otherwise git is stopped.
func (r Repo) stream(ctx context.Context, input, args []string, read func(*bufio.Reader) error) error {
	running, stop := context.WithCancel(ctx)
	defer stop()
	var stderr bytes.Buffer
	cmd := r.command(running, args...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(strings.Join(input, "\n")+"\n"), &stderr
	pipe, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return failure(ctx, err, "")
	}
	if err := read(bufio.NewReaderSize(pipe, 64<<10)); !errors.Is(err, io.EOF) {
		stop()
		_ = cmd.Wait() // It was stopped.
		return err
	}
	if err := cmd.Wait(); err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		return failure(ctx, err, stderr.String())
	}
	return nil
}

func failure(ctx context.Context, err error, stderr string) error {
	if ctx.Err() != nil {
		return fmt.Errorf("git took too long: %w", ctx.Err())
	}
	return fmt.Errorf("git failed: %w %s", err, text.Clip(text.Line(stderr), 300))
}

// object returns "" for the id that stands for no object.
func object(id string) string {
	if strings.Trim(id, "0") == "" {
		return ""
	}
	return id
}

const submoduleMode = "160000"
