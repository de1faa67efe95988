package git

import (
	"bufio"
	"context"
	"strconv"
	"strings"
	"time"
)

// Node is a commit's place in history.
type Node struct {
	ID      string
	Parents []string
}

// Graph returns every commit that HEAD reaches, parents before children. There are none before the first commit.
func (r Repo) Graph(ctx context.Context) (nodes []Node, err error) {
	err = r.stream(ctx, nil, []string{
		"rev-list", "--parents", "--date-order", "--reverse", "--ignore-missing", "HEAD", "--",
	}, func(output *bufio.Reader) error {
		for {
			line, err := output.ReadString('\n')
			if err != nil {
				return err
			}
			ids := strings.Fields(line)
			nodes = append(nodes, Node{ID: ids[0], Parents: ids[1:]})
		}
	})
	return nodes, err
}

// Detail says how much Patches reads of each commit.
type Detail int

// A partial clone may have the objects for one level, and not for the next.
const (
	Messages Detail = iota
	Paths
	Lines
)

// Patch is a commit with the start of what it changed.
type Patch struct {
	ID, Message string
	Authored    time.Time
	Files       []FilePatch
}

// FilePatch is the change to one file.
type FilePatch struct {
	Path string
	// Lines each start with + or -, or with @ for the line that git shows as a hunk's context.
	Lines []string
}

// What a Patch keeps, so that a commit of any size takes little memory.
const (
	maxPatchFiles = 200
	maxFileLines  = 200
	maxLineBytes  = 400
	maxMessage    = 32 << 10
)

// Patches calls each for the commits, in the order given.
// A merge has no files, nor has the oldest commit of a shallow clone.
func (r Repo) Patches(ctx context.Context, ids []string, detail Detail, each func(Patch) error) error {
	if len(ids) == 0 {
		return nil
	}
	shallow, err := r.fields(ctx, "rev-parse", "--is-shallow-repository")
	if err != nil {
		return err
	}
	args := []string{
		"-c", "core.quotePath=true", // Unquoting keeps a byte that is not UTF-8 only if it is escaped.
		"-c", "log.showRoot=" + strconv.FormatBool(strings.TrimSpace(strings.Join(shallow, "")) != "true"),
		// Bound git's own memory, and pass over large files as it does binary ones.
		"-c", "core.bigFileThreshold=512k", "-c", "core.deltaBaseCacheLimit=32m",
		"-c", "core.packedGitLimit=32m", "-c", "core.packedGitWindowSize=4m",
		"log", "--no-walk=unsorted", "--stdin", "--no-show-signature", "--no-notes", "--no-color", "--encoding=UTF-8",
		"--format=%x00%H %at%n%B%n%x00",
		"--no-renames", "--no-ext-diff", "--no-textconv", "--no-relative", "--no-prefix", "--submodule=short",
	}
	switch detail {
	case Paths:
		args = append(args, "--raw")
	case Lines:
		args = append(args, "--patch", "--unified=0", "--inter-hunk-context=0", "--diff-algorithm=myers")
	}
	var reader patchReader
	err = r.stream(ctx, ids, args, func(output *bufio.Reader) error { return reader.read(output, each) })
	if err != nil || reader.patch.ID == "" {
		return err
	}
	return each(reader.finished()) // Only git's success shows that the last one is whole.
}
