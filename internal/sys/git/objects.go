package git

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strconv"
	"strings"
)

// Blob is a file's content. Data is empty if it is missing from the repository or over the limit.
type Blob struct {
	Data string
	// Whole is set if Data has all of it.
	Whole bool
	Size  int
}

// Blobs calls each for the objects, in order, until it returns false.
func (r Repo) Blobs(ctx context.Context, ids []string, limit int, each func(i int, b Blob) bool) error {
	if len(ids) == 0 {
		return nil
	}
	var unread error // Kept from stream, since here the end of the output is a fault too.
	err := r.stream(ctx, ids, []string{"cat-file", "--batch", "--buffer"}, func(output *bufio.Reader) error {
		for i := range ids {
			var blob Blob
			blob, unread = readBlob(output, limit)
			if unread != nil || !each(i, blob) {
				break
			}
		}
		return nil
	})
	if unread != nil {
		return failure(ctx, unread, "")
	}
	return err
}

func readBlob(output *bufio.Reader, limit int) (Blob, error) {
	header, err := output.ReadString('\n') // ID TYPE SIZE, or ID missing
	if err != nil || strings.HasSuffix(header, " missing\n") {
		return Blob{}, err
	}
	size, err := strconv.Atoi(strings.TrimSpace(header[strings.LastIndexByte(header, ' ')+1:]))
	if err != nil {
		return Blob{}, fmt.Errorf("unexpected output %q", header)
	}
	if size > limit {
		_, err := output.Discard(size + 1)
		return Blob{Size: size}, err
	}
	data := make([]byte, size+1)
	_, err = io.ReadFull(output, data)
	return Blob{Data: string(data[:size]), Whole: true, Size: size}, err
}

// Resolve returns the commit that a revision stands for, or "" if there is none.
func (r Repo) Resolve(ctx context.Context, revision string) string {
	return r.id(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", revision+"^{commit}")
}

// Fork returns the latest commit that two others share, or "" if there is none.
func (r Repo) Fork(ctx context.Context, a, b string) string { return r.id(ctx, "merge-base", a, b) }

func (r Repo) id(ctx context.Context, args ...string) string {
	output, _ := r.fields(ctx, args...) // Git fails where there is none.
	return strings.TrimSpace(strings.Join(output, ""))
}

// File is a file of a commit.
type File struct{ Path, Blob string }

// Files lists a commit's files, without its submodules.
func (r Repo) Files(ctx context.Context, commit string) (files []File, err error) {
	records, err := r.fields(ctx, "ls-tree", "-r", "-z", "--full-tree", commit)
	for _, record := range records {
		meta, path, _ := strings.Cut(record, "\t") // MODE TYPE ID
		if !strings.HasPrefix(meta, submoduleMode) {
			files = append(files, File{path, meta[strings.LastIndexByte(meta, ' ')+1:]})
		}
	}
	return files, err
}

// Delta is a file that differs between two commits. Old or New is empty where it is absent.
type Delta struct {
	Path, Old, New string
	Nested         bool
}

// Diff compares two commits. Either may be "", for no files at all.
func (r Repo) Diff(ctx context.Context, from, to string) (deltas []Delta, err error) {
	if from == "" || to == "" {
		var files []File
		if from != to {
			files, err = r.Files(ctx, from+to)
		}
		for _, f := range files {
			if from == "" {
				deltas = append(deltas, Delta{Path: f.Path, New: f.Blob})
			} else {
				deltas = append(deltas, Delta{Path: f.Path, Old: f.Blob})
			}
		}
		return deltas, err
	}
	records, err := r.fields(ctx, "diff-tree", "-r", "-z", "--raw", "--no-renames", "--no-abbrev", from, to)
	deltas, _ = takeDeltas(records)
	return deltas, err
}

// takeDeltas reads the pairs of ":MODE MODE ID ID STATUS" and path that records starts with.
func takeDeltas(records []string) (deltas []Delta, rest []string) {
	for ; len(records) > 1 && strings.HasPrefix(strings.TrimPrefix(records[0], "\n"), ":"); records = records[2:] {
		f := strings.Fields(records[0])
		if len(f) < 4 {
			continue
		}
		deltas = append(deltas, Delta{
			Path:   records[1],
			Old:    object(f[2]),
			New:    object(f[3]),
			Nested: f[0] == ":"+submoduleMode || f[1] == submoduleMode,
		})
	}
	return deltas, records
}
