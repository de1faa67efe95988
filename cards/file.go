package cards

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"unicode"
	"unicode/utf8"

	"beckon/internal/sys/text"
	"beckon/internal/sys/userfile"
)

// MaxFileSize is the most bytes of a file, in either direction.
const MaxFileSize = 20 << 20

const fileIDLen = 32

// ErrFileGone means that a file's bytes have been pruned, or are damaged. Trying again cannot help.
var ErrFileGone = errors.New("is no longer kept")

// File is one that goes with a card or with mail. Its bytes are kept beside the store.
type File struct {
	// ID is a digest of its bytes.
	ID string `json:"id"`
	// Name is for showing. No path is ever made from it.
	Name string `json:"name"`
	Size int64  `json:"size"`
	// Image means that it is a picture, going by its bytes.
	Image bool `json:"image,omitempty"`
	// Words means that it holds a message of the owner's that was too long for mail: see [Store.KeepWords].
	Words bool `json:"words,omitempty"`
	// Path is set in mail, on the session's own machine. It is where the file lies in the inbox.
	Path string `json:"path,omitempty"`
}

// Check refuses a file that KeepFile could not have returned.
func (f File) Check() error {
	if len(f.ID) != fileIDLen || strings.Trim(f.ID, "0123456789abcdef") != "" || f.Size < 0 || f.Size > MaxFileSize {
		return errors.New("a file has no valid id or size")
	}
	return nil
}

// KeepFile stores bytes as they are, for a card or for mail: the caller masks what must be masked.
// It opens no store, but a large file takes a while, so keep that outside a transaction.
func (s *Store) KeepFile(name string, content []byte) (File, error) {
	f := File{ID: fileID(content), Name: s.cleanFileName(name), Size: int64(len(content)), Image: IsPicture(content)}
	if f.Size > MaxFileSize {
		return File{}, fmt.Errorf("%s is larger than the limit of %d MiB", f.Name, MaxFileSize>>20)
	}
	if err := s.checkRoom(f.Size); err != nil {
		return File{}, err
	}
	if err := userfile.Write(s.file.Dir.KeptFile(f.ID), content); err != nil {
		return File{}, fmt.Errorf("keep %s: %w", f.Name, err)
	}
	return f, nil
}

// ReadFile returns the bytes that were kept, or ErrFileGone.
func (s *Store) ReadFile(f File) ([]byte, error) {
	if err := f.Check(); err != nil {
		return nil, err
	}
	content, err := userfile.Read(s.file.Dir.KeptFile(f.ID), MaxFileSize)
	if errors.Is(err, fs.ErrNotExist) || err == nil && fileID(content) != f.ID {
		return nil, fmt.Errorf("the file %s %w", f.Name, ErrFileGone)
	}
	return content, err
}

// HasFile reports whether a file's bytes are kept.
func (s *Store) HasFile(f File) bool {
	if f.Check() != nil {
		return false
	}
	info, err := os.Stat(s.file.Dir.KeptFile(f.ID))
	return err == nil && info.Size() == f.Size
}

func fileID(content []byte) string { return fmt.Sprintf("%.*x", fileIDLen/2, sha256.Sum256(content)) }

// cleanFile goes by the bytes that are kept here, and not by what is said of them.
func (s *Store) cleanFile(f File) (File, error) {
	f.Name, f.Path = s.cleanFileName(f.Name), ""
	if err := f.Check(); err != nil {
		return f, err
	}
	if !s.HasFile(f) {
		return f, fmt.Errorf("the file %s %w", f.Name, ErrFileGone)
	}
	f.Image = IsPicture(s.startOf(f))
	return f, nil
}

// cleanFileName keeps the last part of a path. It shortens that in the middle, so that the extension stays.
func (s *Store) cleanFileName(name string) string {
	const nameLen = 80
	name = s.file.Line(text.ClipMiddle(name, 20*nameLen))
	name = name[strings.LastIndexAny(name, `/\`)+1:]
	return cmp.Or(text.ClipMiddle(name, nameLen), "file")
}

// startOf returns enough of a kept file to tell its kind by, or nothing if it cannot be read.
func (s *Store) startOf(f File) []byte {
	const enough = 8 << 10
	kept, err := os.Open(s.file.Dir.KeptFile(f.ID))
	if err != nil {
		return nil
	}
	defer kept.Close()
	start, _ := io.ReadAll(io.LimitReader(kept, enough))
	return start
}

// IsPicture reports whether content starts as a PNG, JPEG, GIF or WebP picture does.
func IsPicture(content []byte) bool { return PictureExtension(content) != "" }

// PictureExtension returns the extension of that kind of picture, or "".
func PictureExtension(content []byte) string {
	has := func(at int, mark string) bool {
		return len(content) > at && bytes.HasPrefix(content[at:], []byte(mark))
	}
	switch {
	case has(0, "\x89PNG\r\n\x1a\n"):
		return ".png"
	case has(0, "\xff\xd8\xff"):
		return ".jpg"
	case has(0, "GIF87a"), has(0, "GIF89a"):
		return ".gif"
	case has(0, "RIFF") && has(8, "WEBP"):
		return ".webp"
	}
	return ""
}

// extensionOf picks one by which a client shows the file to its model, and by which nothing runs or loads it.
func extensionOf(start []byte) string {
	isBinary := func(r rune) bool {
		return r == utf8.RuneError || unicode.IsControl(r) && !unicode.IsSpace(r) && r != '\x1b'
	}
	switch {
	case IsPicture(start):
		return PictureExtension(start)
	case bytes.HasPrefix(start, []byte("%PDF-")):
		return ".pdf"
	case bytes.HasPrefix(start, []byte("PK\x03\x04")):
		return ".zip"
	case bytes.HasPrefix(start, []byte("\x1f\x8b")):
		return ".gz"
	case bytes.ContainsFunc(bytes.TrimRight(start, "\uFFFD"), isBinary): // The last character may be cut in half.
		return ".bin"
	}
	return ".txt"
}
