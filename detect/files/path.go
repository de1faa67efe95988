// Package files says what kind of file a path names, from the path alone. It opens nothing.
package files

import (
	"path"
	"slices"
	"strings"

	"beckon/internal/sys/lex"
)

// Path is a path with slashes, taken apart in lower case.
type Path struct {
	// Ext has its dot.
	Full, Base, Ext string
	Dirs            []string

	// written keeps the case, which tells ParserTest.java from Contest.java.
	written string
}

// Of takes apart a path from a project's root.
func Of(name string) Path {
	full := strings.ToLower(name)
	parts := strings.Split(full, "/")
	last := len(parts) - 1
	return Path{Full: full, Base: parts[last], Ext: path.Ext(full), Dirs: parts[:last], written: name}
}

// Under reports whether any folder of the path is in one of the lists, whose items have spaces between them.
func (p Path) Under(lists ...string) bool {
	return slices.ContainsFunc(lists, func(list string) bool {
		return slices.ContainsFunc(p.Dirs, func(dir string) bool { return lex.Among(dir, list) })
	})
}

// Named reports whether the file's name matches a glob in one of the lists, whose items have spaces between them.
func (p Path) Named(lists ...string) bool {
	for _, list := range lists {
		for pattern := range strings.SplitSeq(list, " ") {
			if matched, _ := path.Match(pattern, p.Base); matched { // The patterns are our own.
				return true
			}
		}
	}
	return false
}

// Words are the parts of the path between its punctuation.
func (p Path) Words() []string {
	return strings.FieldsFunc(p.Full, func(r rune) bool { return strings.ContainsRune("/._-", r) })
}

// LooksLikeName tells a file's name from the other words of a command, such as a script, a value or a branch.
func LooksLikeName(word string) bool {
	const longestExt = len(".svelte")
	if strings.ContainsAny(word, ` =(){}|;,\`) {
		return false
	}
	if lex.Among(path.Base(word), bareNames) {
		return true
	}
	ext := strings.ToLower(path.Ext(word))
	hasExt := len(ext) > 1 && len(ext) <= longestExt && ext[1] >= 'a'
	return hasExt && !strings.Contains(word, "://")
}
