package git

import (
	"bytes"
	"context"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"beckon/internal/sys/gitdir"
)

// Commit is one that is not a merge.
type Commit struct {
	// Parent is empty for the first commit.
	ID, Parent, Author, Message string
	Time                        time.Time
	Deltas                      []Delta
}

// Log returns the newest commits of a revision or a range, newest first. With files, it also gives what each changed.
// If the context ends first, the error comes with those read so far.
func (r Repo) Log(ctx context.Context, revision string, most int, files bool) (commits []Commit, err error) {
	args := []string{
		"log", "-z", "--no-merges", "--date-order", "--no-show-signature", "--no-notes", "--no-color",
		"--encoding=UTF-8",
		"--max-count=" + strconv.Itoa(most), "--format=%H%n%P%n%an%n%ct%n%B",
	}
	if files {
		args = append(args, "--raw", "--root", "--no-renames", "--no-abbrev", "--no-ext-diff",
			"--no-textconv", "--no-relative")
	}
	records, err := r.fields(ctx, append(args, "--end-of-options", revision, "--")...)
	for len(records) > 0 {
		f := strings.SplitN(records[0]+"\n\n\n\n", "\n", 5)
		seconds, _ := strconv.ParseInt(f[3], 10, 64) // It is absent only from output that was cut short.
		c := Commit{ID: f[0], Parent: f[1], Author: f[2], Time: time.Unix(seconds, 0), Message: strings.TrimSpace(f[4])}
		c.Deltas, records = takeDeltas(records[1:])
		commits = append(commits, c)
	}
	return commits, err
}

// Move is one change of HEAD in this work tree.
type Move struct {
	From, To string
	// Why is git's own note, such as "commit: Fix it" or "pull: Fast-forward".
	Why string
}

func (r Repo) reflog() string { return filepath.Join(gitdir.Folder(r.Root), "logs", "HEAD") }

// Mark returns the point that Moves can later start from.
func (r Repo) Mark() int64 {
	info, err := os.Stat(r.reflog())
	if err != nil {
		return 0
	}
	return info.Size()
}

// Moves returns those since a mark, oldest first. There are none if the repository keeps no reflog.
func (r Repo) Moves(mark int64) (moves []Move) {
	const most = 1 << 20
	file, err := os.Open(r.reflog())
	if err != nil {
		return nil
	}
	defer file.Close()
	data, _ := io.ReadAll(io.NewSectionReader(file, mark, most)) // What could be read is used.
	for line := range bytes.Lines(data) {
		who, why, _ := strings.Cut(strings.TrimSpace(string(line)), "\t")
		f := strings.Fields(who)
		if len(f) > 2 && len(f[0]) == len(f[1]) && strings.Trim(f[0]+f[1], "0123456789abcdef") == "" {
			moves = append(moves, Move{From: object(f[0]), To: object(f[1]), Why: why})
		}
	}
	return moves
}

// Moved returns when HEAD last moved, or the zero time if no reflog tells.
func (r Repo) Moved() (when time.Time) {
	if info, err := os.Stat(r.reflog()); err == nil {
		when = info.ModTime()
	}
	return when
}

// Stashes returns the commits that hold the stashes. It runs nothing.
func (r Repo) Stashes() (ids []string) {
	log, _ := os.ReadFile(filepath.Join(gitdir.Common(r.Root), "logs", "refs", "stash")) // There may be none.
	for line := range strings.Lines(string(log)) {
		if f := strings.Fields(line); len(f) > 1 && strings.Trim(f[1], "0123456789abcdef") == "" {
			ids = append(ids, f[1])
		}
	}
	return ids
}
