package install

import (
	"bytes"
	"errors"
	"strings"
)

// OwnNotice goes in a comment on the first line of an OwnFile, and is how beckon knows it again.
const OwnNotice = "Written by `beckon install`, which replaces this file; `beckon uninstall` deletes it."

// OwnFile is the content of a file that is all beckon's. It implements Editor.
type OwnFile string

// Add implements Editor.
func (f OwnFile) Add(source []byte) ([]byte, error) {
	if len(bytes.TrimSpace(source)) > 0 && !f.Holds(source) {
		return nil, errors.New("beckon did not write it, and would replace all of it; move it away first")
	}
	return []byte(f), nil
}

// Remove implements Editor.
func (f OwnFile) Remove(source []byte) ([]byte, error) {
	if f.Holds(source) {
		return nil, nil
	}
	return source, nil
}

// Holds implements Editor.
func (OwnFile) Holds(source []byte) bool { return bytes.Contains(source, []byte(OwnNotice)) }

// Fault implements Editor.
func (f OwnFile) Fault(source []byte) (string, error) {
	switch {
	case source == nil:
		return "it is missing", nil
	case strings.ReplaceAll(strings.TrimPrefix(string(source), "\ufeff"), "\r\n", "\n") != string(f):
		return "it was changed, or is for another version or copy of beckon", nil
	}
	return "", nil
}
