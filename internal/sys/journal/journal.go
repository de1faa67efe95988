// Package journal appends JSON lines to a file of bounded size.
package journal

import (
	"bytes"
	"encoding/json"
	"errors"
	"iter"
	"os"
	"path/filepath"

	"beckon/internal/sys/lockfile"
)

// maxBytes is the size at which a file becomes PATH.old, replacing the one before.
const maxBytes = 1 << 20

// Append adds entry as one line. Several processes may append at once.
func Append[T any](path string, entry T) error {
	if isFull(path) {
		rotate(path)
	}
	return AppendUnbounded(path, entry)
}

// AppendUnbounded is [Append] for a file that must lose nothing, and that its owner removes.
func AppendUnbounded[T any](path string, entry T) error {
	line, err := json.Marshal(entry)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = f.Write(append(line, '\n'))
	return errors.Join(err, f.Close())
}

func isFull(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Size() >= maxBytes
}

// rotate looks again under a lock, or a second writer would put the new file in the full one's place.
// It waits for nobody: if it fails, the next Append tries again.
func rotate(path string) {
	release, err := lockfile.Acquire(path+".lock", 0)
	if err != nil {
		return
	}
	defer release()
	if isFull(path) {
		_ = os.Rename(path, path+".old")
	}
}

// Trim is rotation for a log that some process keeps open for appending, and that so cannot be renamed.
func Trim(path string) error {
	if !isFull(path) {
		return nil
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	kept := os.WriteFile(path+".old", data[max(0, len(data)-2*maxBytes):], 0o600)
	return errors.Join(kept, os.Truncate(path, 0)) // Above all if the disk is full.
}

// Newest yields the entries from the last back. It passes over a line that a crash has torn.
func Newest[T any](path string) iter.Seq[T] {
	return func(yield func(T) bool) {
		for _, name := range []string{path, path + ".old"} {
			data, _ := os.ReadFile(name) // There may be no entry yet.
			for len(data) > 0 {
				start := bytes.LastIndexByte(data[:len(data)-1], '\n') + 1
				var entry T
				if json.Unmarshal(data[start:], &entry) == nil && !yield(entry) {
					return
				}
				data = data[:start]
			}
		}
	}
}
