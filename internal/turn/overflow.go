package turn

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// An overflow has, by each tree's prefix, the dirty files that were past the limit of copying.
type overflow map[string]map[string]snapshot

func (store Store) overflowPath() string { return filepath.Join(store.dir, "overflow") }

func nameSum(name string) []byte {
	sum := sha256.Sum256([]byte(name))
	return sum[:4]
}

// storeOverflow moves the files past the limit out of the baseline, which each edit's hook reads and writes.
// A folder of packages that git is not told to ignore has thousands.
func (t *Turn) storeOverflow() error {
	rest := overflow{}
	for i := range t.Trees {
		tree := &t.Trees[i]
		if len(tree.Dirty) <= maxFiles {
			continue
		}
		rest[tree.Prefix] = map[string]snapshot{}
		for name, s := range tree.Dirty {
			if s.Opaque == notCopied && s.Digest == "" {
				rest[tree.Prefix][name] = s
				tree.Overflow = append(tree.Overflow, nameSum(name)...)
				delete(tree.Dirty, name)
			}
		}
	}
	if len(rest) == 0 {
		return os.RemoveAll(t.store.overflowPath())
	}
	return save(t.store.overflowPath(), rest)
}

// dirtyAmong returns the files of a tree that were dirty at the prompt: those with the names, or all if there are none.
func (t *Turn) dirtyAmong(tree tree, names []string) (map[string]snapshot, error) {
	dirty := maps.Clone(tree.Dirty)
	overflowed := func(name string) bool { return bytes.Contains(tree.Overflow, nameSum(name)) }
	if len(tree.Overflow) > 0 && (len(names) == 0 || slices.ContainsFunc(names, overflowed)) {
		rest, err := load[overflow](t.store.overflowPath())
		if err != nil {
			return nil, fmt.Errorf("read the baseline's list of dirty files: %w", err)
		}
		maps.Copy(dirty, rest[tree.Prefix])
	}
	if len(names) > 0 {
		maps.DeleteFunc(dirty, func(name string, _ snapshot) bool { return !slices.Contains(names, name) })
	}
	return dirty, nil
}
