package share

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"beckon/cards"
	"beckon/internal/sys/gitdir"
	"beckon/internal/sys/text"
)

// File is one that may be sent.
type File struct {
	// Name is from the top of its repository, or of the temporary folder.
	Name    string
	Content []byte
	// Masked means that a secret was taken out.
	Masked bool
}

// Read returns a picture as it is, or a text with its secrets masked. It refuses any other file, since what that
// holds cannot be masked. Its errors are for the owner or the agent to read.
func (b Bounds) Read(typed string) (File, error) {
	f, err := b.read(b.locate(typed))
	if err != nil {
		return File{}, about(typed, err)
	}
	return f, nil
}

func about(typed string, err error) error {
	if cause, isSystem := errors.AsType[*fs.PathError](err); isSystem {
		err = fmt.Errorf("cannot be read: %w", cause.Err) // Without its path, since folders stay on their machine.
	}
	return fmt.Errorf("“%s” %w", text.ClipMiddle(typed, 200), err)
}

func (b Bounds) read(path string) (File, error) {
	if !exists(path) {
		return File{}, ErrNotFound
	}
	target, err := gitdir.Real(path)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return File{}, errors.New("is a link that leads nowhere")
	}
	if err != nil {
		return File{}, fmt.Errorf("cannot be reached: %w", withoutPath(err))
	}
	root, name, inside := b.place(target)
	if !inside {
		return File{}, b.errOutside()
	}
	for _, alias := range append(linksFrom(path), target) {
		if err := b.checkName(alias); err != nil {
			return File{}, err
		}
	}
	content, err := readUnder(root, name, cards.MaxFileSize)
	if err != nil {
		return File{}, err
	}
	return b.masked(name, content)
}

func withoutPath(err error) error {
	if cause, isSystem := errors.AsType[*fs.PathError](err); isSystem {
		return cause.Err
	}
	return err
}

// linksFrom returns a path, and each other that it leads through as a link.
func linksFrom(path string) (aliases []string) {
	const most = 40
	for len(aliases) < most {
		aliases = append(aliases, path)
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if !filepath.IsAbs(target) {
			folder, _ := gitdir.Real(filepath.Dir(path)) // The link itself has just been read there.
			target = filepath.Join(folder, target)
		}
		path = target
	}
	return aliases
}
