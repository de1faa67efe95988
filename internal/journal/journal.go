// Package journal appends JSON lines to a file of bounded size.
package journal

import (
	"bytes"
	"encoding/json"
	"errors"
	"iter"
	"os"
	"path/filepath"
)

// maxBytes is the size at which a file becomes PATH.old, replacing the one before.
const maxBytes = 1 << 20

// Append adds entry as one line. Several processes may append at once.
func Append[T any](path string, entry T) error {
	line, err := json.Marshal(entry)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	if info, err := os.Stat(path); err == nil && info.Size() >= maxBytes {
		_ = os.Rename(path, path+".old") // Fails only if another process just did the same.
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = f.Write(append(line, '\n'))
	return errors.Join(err, f.Close())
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
