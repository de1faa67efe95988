package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"beckon/internal/sys/gitdir"
)

// Status is how the work tree differs from its commit.
type Status struct {
	// Head is empty before the first commit.
	Head    string
	Entries []Entry
	// Ignored has the ignored files that are in no ignored folder.
	Ignored []string
	// IgnoredFolders are not looked into.
	IgnoredFolders []string
}

// Entry is a file that may differ from Head. A folder that is a repository of its own is one entry.
type Entry struct {
	Path string
	// Blob is the file's content in Head, or "" if it is not there.
	Blob string
	// Staged means that the work tree is as the index has it. Conflicted is a merge that is not resolved.
	Staged, Conflicted bool
	Nested             bool
	// Untracked is not in the index, and InIndex means that the index has a change to it.
	Untracked, InIndex bool
	// Hidden means that the owner's own `git status` does not show it.
	Hidden bool
}

// Status looks at the whole work tree, or only at the given files. It does not look inside submodules.
func (r Repo) Status(ctx context.Context, only ...string) (s Status, err error) {
	args, hidesUntracked, err := r.statusSettings(ctx)
	if err != nil {
		return s, err
	}
	records, err := r.fields(ctx, slices.Concat(args, []string{
		"status", "-z", "--porcelain=v2", "--branch", "--no-ahead-behind", "--no-renames",
		"--untracked-files=all", "--ignored=matching", "--ignore-submodules=dirty", "--",
	}, only)...)
	known := map[string]bool{} // After `git rm --cached`, a file is listed twice.
	for _, record := range records {
		var e Entry
		switch kind, rest, _ := strings.Cut(record, " "); kind {
		case "#":
			if id, ok := strings.CutPrefix(rest, "branch.oid "); ok && id != "(initial)" {
				s.Head = id
			}
		case "!":
			if folder, isFolder := strings.CutSuffix(rest, "/"); isFolder {
				s.IgnoredFolders = append(s.IgnoredFolders, folder)
			} else {
				s.Ignored = append(s.Ignored, rest)
			}
		case "?":
			e.Path, e.Nested = strings.CutSuffix(rest, "/")
			e.Untracked, e.Hidden = true, hidesUntracked
		case "1": // XY sub mH mI mW hH hI path
			f := strings.SplitN(rest, " ", 8)
			e = Entry{Path: f[7], Blob: object(f[5]), Staged: f[0][1] == '.', Nested: f[1][0] == 'S'}
			e.InIndex = f[0][0] != '.'
		case "u": // XY sub m1 m2 m3 mW h1 h2 h3 path
			f := strings.SplitN(rest, " ", 10)
			e = Entry{Path: f[9], Blob: object(f[7]), Conflicted: true, Nested: f[1][0] == 'S'}
		}
		if e.Path != "" && !known[e.Path] {
			known[e.Path], s.Entries = true, append(s.Entries, e)
		}
	}
	return s, err
}

// statusSettings returns options that switch off each configured filter, which status would run on the files
// that it compares. It also reports whether git is told not to show untracked files.
func (r Repo) statusSettings(ctx context.Context) (args []string, hidesUntracked bool, err error) {
	const showUntracked = "status.showuntrackedfiles"
	settings, err := r.fields(ctx, "config", "-z", "--get-regexp",
		`^(filter\..*\.(clean|process|required)|`+showUntracked+`)$`)
	if exit, failed := errors.AsType[*exec.ExitError](err); failed && exit.ExitCode() == 1 { // There is none.
		return nil, false, nil
	}
	for _, setting := range settings {
		key, value, _ := strings.Cut(setting, "\n")
		switch {
		case key == showUntracked: // The last one counts.
			hidesUntracked = slices.Contains([]string{"no", "false", "off", "0"}, strings.ToLower(value))
		case strings.Contains(key, "="):
			return nil, false, fmt.Errorf("git's config has a filter that cannot be switched off: %q", key)
		default:
			args = append(args, "-c", key+"=")
		}
	}
	return args, hidesUntracked, err
}

// Submodules returns the names of those that are checked out.
func (r Repo) Submodules(ctx context.Context) (names []string) {
	if _, err := os.Stat(r.Path(".gitmodules")); err != nil {
		return nil
	}
	// It may list none.
	settings, _ := r.fields(ctx, "config", "-z", "--file", ".gitmodules", "--get-regexp", `^submodule\..*\.path$`)
	for _, setting := range settings {
		_, name, _ := strings.Cut(setting, "\n")
		if sub, err := Open(r.Path(name)); err == nil && filepath.IsLocal(name) &&
			sub.Root == r.Path(name) && sub != r {
			names = append(names, name)
		}
	}
	return names
}

// Merging reports whether a merge or a rebase has stopped half way.
func (r Repo) Merging() bool {
	return slices.ContainsFunc([]string{"MERGE_HEAD", "rebase-merge", "rebase-apply"}, func(name string) bool {
		_, err := os.Stat(filepath.Join(gitdir.Folder(r.Root), name))
		return err == nil
	})
}

// Untracked reports whether the file is there, and neither tracked nor ignored.
func (r Repo) Untracked(ctx context.Context, name string) bool {
	others, err := r.fields(ctx, "ls-files", "-z", "--others", "--exclude-standard", "--", name)
	return err == nil && slices.Contains(others, name)
}

// Ignores reports whether git would pass over the file.
func (r Repo) Ignores(ctx context.Context, name string) bool {
	tracked, err := r.fields(ctx, "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", name)
	return err == nil && len(tracked) == 0
}
