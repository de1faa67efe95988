package share

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"beckon/internal/sys/git"
	"beckon/internal/sys/redact"
	"beckon/internal/sys/text"
)

// Limits on a diff: the bytes of one side of a file, the bytes of all sides, and the files that are read.
const (
	maxSide      = 1 << 20
	maxCompared  = 16 << 20
	mostCompared = 2000
)

var errNoRoom = errors.New("is past the limit of one diff; ask for it by name")

// A comparison is one file, before and after.
type comparison struct {
	name          string
	before, after string
	isNew, isGone bool
	// hidden says why its lines are not shown.
	hidden error
}

// compare masks each side whole before git compares them, since a hunk alone may not show that it is part of a secret.
func (b Bounds) compare(ctx context.Context, files []git.Delta, change *Change) error {
	unread := len(files) - min(len(files), mostCompared)
	all, err := b.readSides(ctx, files[:len(files)-unread])
	if err != nil {
		return err
	}
	all = slices.DeleteFunc(all, func(c comparison) bool { return c.isNew && c.isGone })
	secrets := slices.Concat(b.secrets, b.hideSecretFiles(all))
	pairs := make([]git.Pair, len(all))
	for i, c := range all {
		if c.hidden == nil {
			pairs[i] = git.Pair{Old: redact.Clean(c.before, secrets...), New: redact.Clean(c.after, secrets...)}
		}
	}
	hunks, err := git.Hunks(ctx, pairs)
	if err != nil {
		return err
	}
	var diff strings.Builder
	for i, c := range all {
		c.name = text.Line(redact.Clean(c.name, secrets...))
		diff.WriteString(c.section(hunks[i]))
		change.Added += strings.Count(hunks[i], "\n+")
		change.Removed += strings.Count(hunks[i], "\n-")
		if c.hidden != nil {
			change.LeftOut++
		}
	}
	if unread > 0 {
		fmt.Fprintf(&diff, "(%s more, past the limit of one diff. Ask by name.)\n", text.Count(unread, "file"))
	}
	change.Diff, change.Files, change.LeftOut = diff.String(), len(all)+unread, change.LeftOut+unread
	return nil
}

func (b Bounds) readSides(ctx context.Context, files []git.Delta) ([]comparison, error) {
	all, room := make([]comparison, len(files)), maxCompared
	take := func(c *comparison, content []byte) string {
		words, isText := asText(content)
		switch {
		case !isText:
			c.hidden = cmp.Or(c.hidden, errors.New("is not text"))
		case len(words) > room:
			c.hidden = cmp.Or(c.hidden, errNoRoom)
		default:
			room -= len(words)
			return words
		}
		return ""
	}
	var blobs []string
	var owners []*comparison
	for i, f := range files {
		c := &all[i]
		c.name, c.isNew = f.Path, f.Old == ""
		if f.Nested {
			c.hidden = errors.New("is a repository of its own")
			continue
		}
		c.after = take(c, b.readAfter(c))
		if !c.isNew {
			blobs, owners = append(blobs, f.Old), append(owners, c)
		}
	}
	return all, b.repo.Blobs(ctx, blobs, maxSide, func(i int, blob git.Blob) bool {
		if !blob.Whole {
			owners[i].hidden = fmt.Errorf("%w of %d MiB, or git lacks its old text", errTooLarge, maxSide>>20)
		}
		owners[i].before = take(owners[i], []byte(blob.Data))
		return true
	})
}

// readAfter gives a link's target as its content, as git does.
func (b Bounds) readAfter(c *comparison) []byte {
	content, err := readUnder(b.repo.Root, c.name, maxSide)
	link, isLink := errors.AsType[linkError](err)
	switch {
	case isLink:
		return []byte(link.target)
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, errFolder):
		c.isGone = true
	case errors.Is(err, fs.ErrPermission):
		c.hidden = errors.New("cannot be read")
	case err != nil:
		c.hidden = withoutPath(err)
	}
	return content
}

// hideSecretFiles hides those, and their copies under other names. It returns the passwords that they hold.
func (b Bounds) hideSecretFiles(all []comparison) (passwords []string) {
	const mostPasswords = 200
	isSecret := map[string]bool{}
	for i, c := range all {
		refusal := b.checkName(b.repo.Path(c.name))
		if refusal == nil && (redact.IsSecretFile(c.name, c.before) || redact.IsSecretFile(c.name, c.after)) {
			refusal = errSecret
		}
		if refusal != nil {
			all[i].hidden = refusal
			isSecret[c.before], isSecret[c.after] = c.before != "", c.after != ""
			passwords = slices.Concat(passwords, redact.Passwords(c.before), redact.Passwords(c.after))
		}
	}
	for i, c := range all {
		if isSecret[c.before] || isSecret[c.after] {
			all[i].hidden = errSecret
		}
	}
	return passwords[:min(len(passwords), mostPasswords)]
}

func (c comparison) section(hunks string) string {
	title := fmt.Sprintf("diff --git a/%s b/%s\n", c.name, c.name)
	from, to := "a/"+c.name, "b/"+c.name
	switch {
	case c.isNew:
		from = "/dev/null"
	case c.isGone:
		to = "/dev/null"
	}
	header := title + "--- " + from + "\n+++ " + to + "\n"
	switch {
	case c.hidden != nil:
		return header + "(Not shown: it " + c.hidden.Error() + ".)\n"
	case hunks != "":
		return header + hunks
	case c.isNew || c.isGone:
		return header + "(It is empty.)\n"
	case c.before == c.after:
		return header + "(Its text is as it was.)\n"
	}
	return header + "(Only a masked value, a line's ending or an invisible character differs.)\n"
}
