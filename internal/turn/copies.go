package turn

import (
	"os"
	"path/filepath"
	"time"

	"beckon/detect/scope"
	"beckon/internal/sys/git"
	"beckon/internal/sys/redact"
)

func (store Store) copies() string { return filepath.Join(store.dir, "copies") }

// maskFile gives a file as a copy has it.
func (store Store) maskFile(name, text string) string {
	return store.mask(withoutPasswords(name, text))
}

// withoutPasswords leaves a manifest whole: there, a key such as "jsonwebtoken" is a dependency's name.
func withoutPasswords(name, text string) string {
	if scope.IsPackaging(name) {
		return text
	}
	return redact.MaskPasswords(name, text)
}

// maxCopyBytes keeps the masking of one file from using up a prompt's time.
const maxCopyBytes = 256 << 10

// A copier keeps what dirty files held, within the limits and the time.
type copier struct {
	Store
	until       time.Time
	used        map[string]bool
	files, size int
}

func (c *copier) take(repo git.Repo, e git.Entry) snapshot {
	path := repo.Path(e.Path)
	info, err := os.Lstat(path)
	if err != nil || info.IsDir() {
		return snapshot{Absent: true}
	}
	s := snapshot{Size: info.Size(), Modified: info.ModTime(), Opaque: notCopied}
	c.files++
	if c.files > maxFiles || c.size > maxBytes || time.Now().After(c.until) {
		return s
	}
	content := readFile(path)
	c.size += len(content.text)
	s.Digest, s.Opaque = content.digest, content.opaque
	switch {
	case scope.HoldsSecrets(e.Path, content.text):
		s.Opaque = secret
	case s.Opaque != "":
	case e.Hidden:
		s.Opaque = hidden
	case len(content.text) > maxCopyBytes || !c.keep(e.Path, content):
		s.Opaque = notCopied
	}
	return s
}

func (c *copier) keep(name string, content content) (kept bool) {
	c.used[content.digest] = true
	path := filepath.Join(c.copies(), content.digest)
	if _, err := os.Stat(path); err == nil {
		return true // From an earlier turn.
	}
	return save(path, c.maskFile(name, content.text)) == nil
}

func (c *copier) dropUnused() {
	entries, _ := os.ReadDir(c.copies())
	for _, entry := range entries {
		if !c.used[entry.Name()] {
			_ = os.Remove(filepath.Join(c.copies(), entry.Name())) // The next turn tries again.
		}
	}
}

func (store Store) recall(s snapshot) content {
	c := content{absent: s.Absent, opaque: s.Opaque, digest: s.Digest, size: s.Size}
	if !s.Absent && s.Opaque == "" {
		var err error
		if c.text, err = load[string](filepath.Join(store.copies(), s.Digest)); err != nil {
			c.opaque = notCopied
		}
	}
	return c
}
