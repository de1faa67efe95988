package cards

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"beckon/internal/sys/userfile"
)

// ErrFileSpoiled means that all of a file's parts have come, and that they do not make that file.
var ErrFileSpoiled = errors.New("a file's bytes do not match its id")

// ReadPart returns at most so many bytes of a kept file, from an offset on.
func (s *Store) ReadPart(f File, offset, most int64) ([]byte, error) {
	if !s.HasFile(f) {
		return nil, fmt.Errorf("the file %s %w", f.Name, ErrFileGone)
	}
	kept, err := os.Open(s.file.Dir.KeptFile(f.ID))
	if err != nil {
		return nil, err
	}
	defer kept.Close()
	return io.ReadAll(io.NewSectionReader(kept, offset, most))
}

// AddPart takes a piece of a file that another machine is sending, and returns how many of its bytes are here now.
// A piece that is not the next one changes nothing. The file is kept once it is whole, and a sender has one
// unfinished file at a time. Calls for one sender must not overlap.
func (s *Store) AddPart(sender string, f File, offset int64, piece []byte) (held int64, err error) {
	if err := f.Check(); err != nil {
		return 0, err
	}
	if s.HasFile(f) {
		now := time.Now()
		return f.Size, os.Chtimes(s.file.Dir.KeptFile(f.ID), now, now) // It is about to be needed again.
	}
	path := s.file.Dir.PartialFile(f.ID, sender)
	if info, err := os.Stat(path); err == nil {
		held = info.Size()
	} else if err := s.beginParts(path, f); err != nil {
		return 0, err
	}
	if offset == held && held+int64(len(piece)) <= f.Size {
		if err := appendTo(path, piece); err != nil {
			return 0, err
		}
		held += int64(len(piece))
	}
	if held < f.Size {
		return held, nil
	}
	return f.Size, s.finishParts(path, f)
}

// beginParts drops what else the same sender has left unfinished.
func (s *Store) beginParts(path string, f File) error {
	sendersMark := strings.TrimPrefix(filepath.Base(path), f.ID)
	for _, other := range filesIn(s.file.Dir.KeptFiles()) {
		if strings.HasSuffix(other.path, sendersMark) {
			_ = os.Remove(other.path) // Pruning tries again.
		}
	}
	if err := s.checkRoom(f.Size); err != nil {
		return err
	}
	return os.MkdirAll(filepath.Dir(path), 0o700)
}

func appendTo(path string, piece []byte) error {
	partial, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	_, err = partial.Write(piece)
	return errors.Join(err, partial.Close())
}

func (s *Store) finishParts(path string, f File) error {
	defer os.Remove(path)
	content, err := userfile.Read(path, MaxFileSize)
	if err != nil {
		return err
	}
	if fileID(content) != f.ID || int64(len(content)) != f.Size {
		return ErrFileSpoiled
	}
	return userfile.Write(s.file.Dir.KeptFile(f.ID), content)
}
