// Package userfile reads and replaces files that people also edit, link and back up themselves.
package userfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"
)

// Read refuses a file that is larger than limit, a whole number of KiB, without reading the rest.
func Read(path string, limit int) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, int64(limit)+1))
	switch {
	case len(data) <= limit:
		return data, err
	case limit < 1<<20:
		return nil, fmt.Errorf("%s is larger than the limit of %d KiB", path, limit>>10)
	}
	return nil, fmt.Errorf("%s is larger than the limit of %d MiB", path, limit>>20)
}

// Write replaces the file in one step. It writes through a symlink and keeps
// the file's mode. A new file, and any new folder, is the user's alone.
func Write(path string, content []byte) error {
	target, err := filepath.EvalSymlinks(path)
	if errors.Is(err, fs.ErrNotExist) {
		target, err = danglingTarget(path), nil
	}
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(target), 0o700); err != nil {
		return err
	}
	return atomic.WriteFile(target, bytes.NewReader(content))
}

// danglingTarget returns where a link to a missing file points, or path if it is no link.
func danglingTarget(path string) string {
	target, err := os.Readlink(path)
	switch {
	case err != nil:
		return path
	case filepath.IsAbs(target):
		return target
	default:
		return filepath.Join(filepath.Dir(path), target)
	}
}
