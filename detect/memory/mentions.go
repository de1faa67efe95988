package memory

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"beckon/detect/internal/lex"
)

const extensions = "go py js jsx ts tsx mjs cjs rs java kt rb php c h cc cpp hpp cs swift scala sh sql md rst txt json yaml yml toml ini cfg " +
	"conf xml html css scss vue svelte proto lock mod sum tf env csv gradle ex exs lua dart zig"

// Mentions returns the files and the symbols that a text names. A folder keeps its final slash.
func Mentions(text string) (files, symbols []string) {
	separates := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`,;"'[]{}<>=|`, r) }
	for field := range strings.FieldsFuncSeq(text, separates) {
		name := strings.TrimRight(strings.TrimLeft(field, "(`@"), ".:!?)`")
		name, _, called := strings.Cut(name, "(")
		switch file, _, _ := strings.Cut(name, ":"); {
		case name == "" || len(name) > 200 || strings.Contains(name, "://"):
		case isFile(file):
			files = appendNew(files, strings.TrimPrefix(file, "./"))
		case isSymbol(name, called && !strings.Contains(field, "(s)") || strings.Count(field, "`") >= 2):
			symbols = appendNew(symbols, name)
		}
		if len(files)+len(symbols) > 4*maxNames {
			break
		}
	}
	return files, symbols
}

func isFile(name string) bool {
	extension := strings.TrimPrefix(path.Ext(name), ".")
	switch {
	case !strings.ContainsFunc(name, unicode.IsLetter), lex.Among(strings.ToLower(name), "node.js vue.js next.js"):
		return false
	case lex.Among(extension, extensions), lex.Among(path.Base(name), "Makefile Dockerfile"):
		return true
	case name[0] == '.':
		return len(name) > 3 && name[1] != '.' && name != ".NET" && !strings.ContainsFunc(name[1:2], unicode.IsDigit)
	}
	// One slash alone is as often "and/or" as a path.
	first, _, nested := strings.Cut(name, "/")
	return nested && (strings.HasSuffix(name, "/") || strings.Count(name, "/") > 1 || strings.Contains(name, "*") ||
		lex.Among(first, "src lib cmd internal pkg app apps packages docs test tests config db scripts"))
}

func isSymbol(name string, marked bool) bool {
	foreign := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_.:", r)
	}
	if len(name) < 3 || name[0] <= '9' || strings.ContainsFunc(name, foreign) {
		return false
	}
	for i := 1; i < len(name); i++ {
		if isUpper(name[i]) && (isLower(name[i-1]) || name[i-1] == '.') {
			return true
		}
	}
	return marked || strings.Contains(strings.Trim(name, "_"), "_") || strings.Contains(name, "::")
}

func appendNew(list []string, items ...string) []string {
	for _, item := range items {
		if item != "" && !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}
