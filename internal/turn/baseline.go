package turn

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"time"

	"beckon/detect/scope"
	"beckon/internal/sys/git"
)

// A tree is one work tree as it was at the prompt.
type tree struct {
	// Prefix is "" or, for a submodule, its folder and a slash.
	Prefix string
	Head   string
	Mark   int64
	// Stashes are the owner's, or an earlier turn's.
	Stashes []string
	// Dirty has each file that differed from Head, and each ignored .env.
	Dirty map[string]snapshot
	// Overflow has a checksum of the name of each other dirty file. See [Turn.storeOverflow].
	Overflow []byte
}

// A snapshot is a dirty file. Its copy, if there is one, is masked and named by the digest.
type snapshot struct {
	Absent, Nested bool
	Size           int64
	Modified       time.Time
	Digest, Opaque string
	// Blob is the file's content in the commit of that time.
	Blob string
}

func (t tree) repo(root string) git.Repo {
	return git.Repo{Root: filepath.Join(root, filepath.FromSlash(t.Prefix))}
}

func (store Store) snapshot(ctx context.Context, root git.Repo, copyUntil time.Time) (trees []tree, err error) {
	const mostTrees = 20
	c := copier{Store: store, until: copyUntil, used: map[string]bool{}}
	trees = []tree{{}}
	for i := 0; i < len(trees); i++ {
		t, repo := &trees[i], trees[i].repo(root.Root)
		t.Mark, t.Stashes, t.Dirty = repo.Mark(), repo.Stashes(), map[string]snapshot{}
		status, err := repo.Status(ctx)
		if err != nil {
			return nil, err
		}
		t.Head = status.Head
		entries := withEnvFiles(status)
		sortByPriority(entries, func(e git.Entry) string { return e.Path })
		for _, e := range hiddenLast(entries) {
			s := snapshot{Nested: true}
			if !e.Nested {
				s = c.take(repo, e)
			}
			s.Blob = e.Blob
			t.Dirty[e.Path] = s
		}
		for _, name := range repo.Submodules(ctx) {
			if len(trees) < mostTrees {
				trees = append(trees, tree{Prefix: trees[i].Prefix + name + "/"})
			}
		}
	}
	c.dropUnused()
	return trees, nil
}

func withEnvFiles(status git.Status) []git.Entry {
	entries := status.Entries
	for _, name := range status.Ignored {
		if scope.IsEnvFile(name) {
			entries = append(entries, git.Entry{Path: name, Hidden: true})
		}
	}
	return entries
}

// hiddenLast keeps all that lies about in a home folder from using up the limits before the tracked files.
func hiddenLast(entries []git.Entry) []git.Entry {
	var first, last []git.Entry
	for _, e := range entries {
		if e.Hidden && !scope.IsEnvFile(e.Path) {
			last = append(last, e)
		} else {
			first = append(first, e)
		}
	}
	return append(first, last...)
}

// sortByPriority puts first the files that matter most, if there are too many to read.
func sortByPriority[T any](items []T, path func(T) string) {
	priority := make(map[string]int, len(items))
	for _, item := range items {
		priority[path(item)] = scope.Priority(path(item))
	}
	slices.SortStableFunc(items, func(a, b T) int { return cmp.Compare(priority[path(a)], priority[path(b)]) })
}

// untouched goes by size and time, unless the file was saved so near the prompt that a coarse clock could hide
// a second save.
func (s snapshot) untouched(path string, began time.Time) bool {
	info, err := os.Lstat(path)
	if err != nil || info.IsDir() {
		return s.Absent
	}
	same := !s.Absent && info.Size() == s.Size && info.ModTime().Equal(s.Modified)
	return same && (s.Digest == "" || began.Sub(s.Modified) > 2*time.Second || readFile(path).digest == s.Digest)
}
