// Package secretfile hides the values in a change to a file that is meant for secrets. It looks at the
// file itself, since a part of a change seldom shows what it is a part of.
package secretfile

import (
	"os"
	"path/filepath"
	"strings"

	"beckon/internal/sys/redact"
)

// File is one that is about to be changed.
type File struct {
	// Secret means that it is meant for secrets, or will be after the change.
	Secret bool
	// content is what it holds now. lookups counts the times that it has been searched.
	content string
	lookups int
}

// At judges a file by its name, by what it links to, by what it holds, and by the text of the change.
// A relative path is from dir, or from the current folder if that is empty.
func At(dir, path, change string) *File {
	full := path
	if !filepath.IsAbs(path) {
		full = filepath.Join(dir, path)
	}
	f := &File{content: read(full)}
	link, _ := os.Readlink(full) // It may lead to a file that the change will create.
	target, _ := filepath.EvalSymlinks(full)
	for _, name := range []string{path, link, target} {
		f.Secret = f.Secret || name != "" && (redact.IsSecretFile(name, f.content) || redact.IsSecretFile(name, change))
	}
	return f
}

// read gives "" for what cannot be read at once, such as a pipe.
func read(path string) string {
	const most = 4 << 20
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() > most {
		return ""
	}
	data, _ := os.ReadFile(path) // It is then judged by its name.
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

// Hide returns the two sides of a replacement with only the keys' names, if the file is for secrets.
// Each is read in its place in the file: the end of a value can look like a key.
func (f *File) Hide(before, after string) (string, string) {
	const mostLookups, longestLead = 50, 256 << 10
	if !f.Secret {
		return before, after
	}
	lead := ""
	if f.lookups < mostLookups {
		f.lookups++
		at := strings.Index(f.content, strings.ReplaceAll(before, "\r\n", "\n"))
		if at > 0 && at < longestLead {
			lead = f.content[:at]
		}
	}
	return maskAfter(lead, before), maskAfter(lead, after)
}

func maskAfter(lead, part string) string {
	if part == "" {
		return ""
	}
	lines := strings.SplitAfterN(redact.MaskValues(lead+part), "\n", strings.Count(lead, "\n")+1)
	return lines[len(lines)-1]
}
