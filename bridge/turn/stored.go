package turn

import (
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// formatVersion is the first byte of a stored file. The rest is gob, which unlike JSON keeps a file name that is not UTF-8.
const formatVersion = 1

var errTorn = errors.New("cut short by a crash")

func load[T any](path string) (value T, err error) {
	data, err := os.ReadFile(path)
	switch {
	case err != nil:
		return value, err
	case len(data) > 0 && data[0] > formatVersion:
		return value, fmt.Errorf("%s was written by a newer beckon; upgrade this one", path)
	case len(data) == 0 || gob.NewDecoder(bytes.NewReader(data[1:])).Decode(&value) != nil:
		return *new(T), fmt.Errorf("%s: %w", path, errTorn)
	}
	return value, nil
}

// save replaces the file in one step. It does not sync: a turn that is lost is reported as not checked.
func save[T any](path string, value T) error {
	data := bytes.NewBuffer([]byte{formatVersion})
	if err := errors.Join(gob.NewEncoder(data).Encode(value), os.MkdirAll(filepath.Dir(path), 0o700)); err != nil {
		return err
	}
	draft := fmt.Sprint(path, ".", os.Getpid())
	defer os.Remove(draft)
	if err := os.WriteFile(draft, data.Bytes(), 0o600); err != nil {
		return err
	}
	return os.Rename(draft, path)
}
