package turn

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"beckon/detect/scope"
	"beckon/internal/sys/git"
)

// The limits on one check.
const (
	maxFiles     = 300
	maxFileBytes = 4 << 20
	maxBytes     = 8 << 20
)

// Why a file's content is not compared.
const (
	binary    = "binary"
	tooLarge  = "over 4 MiB"
	secret    = "holds secrets"
	notCopied = "no copy from the prompt"
	hidden    = "git hides it, so there is no copy from the prompt"
	settled   = "as it was when the turn was checked"
	lacking   = "not in this clone"
	nested    = "a repository of its own"
)

// content is one side of a change.
type content struct {
	absent bool
	// text is empty if opaque says why. The digest is of the real bytes, if they were read.
	text, opaque, digest string
	// size stands in for the digest of a file that is too large to read.
	size int64
}

func (c content) identity() string {
	if c.opaque == tooLarge {
		return fmt.Sprint(c.size, " bytes")
	}
	return c.digest
}

// state is the same for the same content, and is "" where that is not known.
func (c content) state() string {
	if c.absent {
		return "absent"
	}
	return c.digest
}

func contentOf(data string) content {
	if isBinary(data) {
		return content{opaque: binary, digest: digest(data)}
	}
	return content{text: data, digest: digest(data)}
}

func isBinary(data string) bool { return strings.Contains(data, "\x00") }

// readFile gives a symlink's target as its content, as git does, and never opens a pipe or a device.
func readFile(path string) content {
	info, err := os.Lstat(path)
	switch {
	case err != nil || info.IsDir():
		return content{absent: true}
	case info.Mode()&fs.ModeSymlink != 0:
		target, _ := os.Readlink(path) // If it has just gone, it reads as empty.
		return contentOf(target)
	case !info.Mode().IsRegular():
		return content{opaque: binary}
	case info.Size() > maxFileBytes:
		return content{opaque: tooLarge, size: info.Size()}
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return content{opaque: "unreadable"}
	}
	return contentOf(string(data))
}

// readBlobs maps "" to an absent file. It leaves out the objects that come after the limit on one check.
func readBlobs(ctx context.Context, repo git.Repo, ids []string) (map[string]content, error) {
	blobs := map[string]content{"": {absent: true}}
	var wanted []string
	for _, id := range ids {
		if id != "" {
			wanted = append(wanted, id)
		}
	}
	read := 0
	return blobs, repo.Blobs(ctx, wanted, maxFileBytes, func(i int, b git.Blob) bool {
		switch {
		case b.Whole:
			blobs[wanted[i]] = contentOf(b.Data)
		case b.Size == 0:
			blobs[wanted[i]] = content{opaque: lacking}
		default:
			blobs[wanted[i]] = content{opaque: tooLarge, size: int64(b.Size)}
		}
		read += len(b.Data)
		return read < maxBytes
	})
}

func changeOf(path string, before, after content) (c scope.Change, differs bool) {
	c = scope.Change{Path: path, Created: before.absent, Deleted: after.absent}
	switch {
	case before.absent && after.absent, before.digest != "" && before.digest == after.digest:
		return c, false
	case scope.IsEnvFile(path):
		c.Opaque, c.Identity = secret, cmp.Or(after.identity(), before.identity())
	case after.opaque != "":
		c.Opaque, c.Identity = after.opaque, after.identity()
	case before.opaque != "":
		c.Opaque, c.Identity = before.opaque, cmp.Or(after.identity(), before.identity())
	default:
		c.Before, c.After = before.text, after.text
	}
	return c, true
}

// Committed returns the changes that a commit's deltas stand for.
func Committed(ctx context.Context, repo git.Repo, deltas []git.Delta) (changes []scope.Change, err error) {
	var ids []string
	for _, d := range deltas {
		ids = append(ids, d.Old, d.New)
	}
	blobs, err := readBlobs(ctx, repo, ids)
	for _, d := range deltas {
		if c, differs := changeOf(d.Path, blobs[d.Old], blobs[d.New]); differs {
			changes = append(changes, c)
		}
	}
	return changes, err
}
