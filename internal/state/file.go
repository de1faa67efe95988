package state

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"beckon/internal/sys/userfile"
)

var (
	// ErrNewer means that a file is in a later format than this program knows. It must be left as it is.
	ErrNewer = errors.New("was written by a newer beckon; upgrade this one")
	// ErrDamaged means that a file is not the JSON that it should be, as when a crash has torn it.
	ErrDamaged = errors.New("is damaged")
)

// Format is embedded, as the first field, in each struct that is stored as a file.
type Format struct {
	Version int `json:"version"`
}

func (f *Format) format() *Format { return f }

// File is a pointer to a struct that embeds Format.
type File interface{ format() *Format }

// CheckVersion returns ErrNewer, with the path, if the version that was found there is later than the known one.
func CheckVersion(path string, found, known int) error {
	if found > known {
		return fmt.Errorf("%s %w", path, ErrNewer)
	}
	return nil
}

// Load reads a JSON file of at most this version. A missing file is no error, and leaves file as it was.
// After an error, which may be ErrNewer or ErrDamaged, file may be partly filled and must not be used.
func Load(path string, version int, file File) error {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	decodeErr := json.Unmarshal(data, file)
	// The version comes first, since a later format need not fit this one's types.
	if err := CheckVersion(path, file.format().Version, version); err != nil {
		return err
	}
	if decodeErr != nil {
		return fmt.Errorf("%s %w: %w", path, ErrDamaged, decodeErr)
	}
	return nil
}

// Save replaces the file in one step, and syncs it. It makes the folder if need be.
func Save(path string, version int, file File) error {
	data, err := encode(version, file)
	if err != nil {
		return err
	}
	return userfile.Write(path, data)
}

// SaveInPlace is for a file that is written often and is safe to lose. It does not sync, so a crash may leave
// the file damaged, and so may a reader see it unless both hold a lock. The folder must exist.
func SaveInPlace(path string, version int, file File) error {
	data, err := encode(version, file)
	if err != nil {
		return err
	}
	// Written and then cut to length: ext4 flushes a file that is emptied or renamed over.
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	return errors.Join(err, f.Truncate(int64(len(data))), f.Close())
}

func encode(version int, file File) ([]byte, error) {
	file.format().Version = version
	return json.Marshal(file)
}
