package turn

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"

	"github.com/fxamacker/cbor/v2"
)

// formatVersion is the first byte of a stored file. The rest is CBOR, which unlike JSON
// keeps a file name that is not UTF-8.
const formatVersion = 1

var errTorn = errors.New("cut short by a crash")

func load[T any](path string) (value T, err error) {
	decoder, err := cbor.DecOptions{
		UTF8: cbor.UTF8DecodeInvalid, MaxArrayElements: math.MaxInt32, MaxMapPairs: math.MaxInt32,
	}.DecMode()
	if err != nil {
		return value, err
	}
	data, err := os.ReadFile(path)
	switch {
	case err != nil:
		return value, err
	case len(data) > 0 && data[0] > formatVersion:
		return value, fmt.Errorf("%s was written by a newer beckon; upgrade this one", path)
	case len(data) == 0 || decoder.Unmarshal(data[1:], &value) != nil:
		return *new(T), fmt.Errorf("%s: %w", path, errTorn)
	}
	return value, nil
}

// save replaces the file in one step. It does not sync: a turn that is lost is reported as not checked.
func save[T any](path string, value T) error {
	encoder, err := cbor.EncOptions{Time: cbor.TimeRFC3339Nano}.EncMode()
	if err != nil {
		return err
	}
	data, err := encoder.Marshal(value)
	if err := errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o700)); err != nil {
		return err
	}
	draft := fmt.Sprint(path, ".", os.Getpid())
	defer os.Remove(draft)
	if err := os.WriteFile(draft, append([]byte{formatVersion}, data...), 0o600); err != nil {
		return err
	}
	return os.Rename(draft, path)
}
