package share

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"
	"syscall"
)

var (
	errFolder   = errors.New("is a folder; name one file")
	errSpecial  = errors.New("is a device, a pipe or a socket, and not a file")
	errSwapped  = errors.New("was replaced while it was being read; ask again")
	errTooLarge = errors.New("is larger than the limit")
)

// A linkError stands for a symbolic link where none is followed.
type linkError struct{ target string }

func (linkError) Error() string { return errSwapped.Error() }

// readUnder reads the regular file with this name from root, and follows no link on the way. So what it reads is
// what the name was judged for, whatever is renamed meanwhile.
func readUnder(root, name string, limit int) ([]byte, error) {
	folder, err := openFolder(root, path.Dir(name))
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	name = path.Base(name)
	seen, err := folder.Lstat(name)
	tooLarge := fmt.Errorf("%w of %d MiB", errTooLarge, limit>>20)
	switch {
	case err != nil:
		return nil, err
	case seen.Mode().Type() == fs.ModeSymlink:
		target, _ := folder.Readlink(name) // If it has gone again, it leads nowhere.
		return nil, linkError{target}
	case seen.IsDir():
		return nil, errFolder
	case !seen.Mode().IsRegular():
		return nil, errSpecial
	case seen.Size() > int64(limit):
		return nil, tooLarge
	}
	file, err := folder.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0) // A pipe may have taken its place.
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if opened, err := file.Stat(); err != nil || !os.SameFile(seen, opened) || !opened.Mode().IsRegular() {
		return nil, errSwapped
	}
	content, err := io.ReadAll(io.LimitReader(file, int64(limit)+1))
	if len(content) > limit {
		return nil, tooLarge
	}
	return content, err
}

// openFolder goes down one name at a time, since an os.Root by itself follows the links that stay inside it.
func openFolder(root, name string) (*os.Root, error) {
	folder, err := os.OpenRoot(root)
	for part := range strings.SplitSeq(name, "/") {
		if err != nil {
			break
		}
		parent := folder
		folder, err = stepInto(parent, part)
		_ = parent.Close()
	}
	return folder, err
}

func stepInto(parent *os.Root, name string) (*os.Root, error) {
	seen, err := parent.Lstat(name)
	if err != nil {
		return nil, err
	}
	if !seen.IsDir() {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	folder, err := parent.OpenRoot(name)
	if err != nil {
		return nil, err
	}
	if opened, err := folder.Stat("."); err != nil || !os.SameFile(seen, opened) {
		_ = folder.Close()
		return nil, errSwapped
	}
	return folder, nil
}
