package prose

import (
	"path"
	"slices"
	"strings"
	"unicode"
)

// Mentions returns the files and the symbols that a text names. A folder keeps its final slash.
func Mentions(text string) (files, symbols []string) {
	const longest, most = 200, 160
	separates := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`,;"'[]{}<>=|`, r) }
	for field := range strings.FieldsFuncSeq(text, separates) {
		name := strings.TrimRight(strings.TrimLeft(field, "(`@"), ".:!?)`")
		name, _, called := strings.Cut(name, "(")
		marked := called && !strings.Contains(field, "(s)") || strings.Count(field, "`") >= 2
		switch file, _, _ := strings.Cut(name, ":"); {
		case name == "" || len(name) > longest || strings.Contains(name, "://"):
		case isFile(file):
			files = appendNew(files, strings.TrimPrefix(file, "./"))
		case isSymbol(name, marked):
			symbols = appendNew(symbols, name)
		}
		if len(files)+len(symbols) > most {
			break
		}
	}
	return files, symbols
}

func isFile(name string) bool {
	extension := strings.TrimPrefix(path.Ext(name), ".")
	switch {
	case !strings.ContainsFunc(name, unicode.IsLetter), productsLikeFiles.Has(strings.ToLower(name)):
		return false
	case extensions.Has(extension), filesWithoutExtension.Has(path.Base(name)):
		return true
	case name[0] == '.':
		return len(name) > 3 && name[1] != '.' && name != ".NET" && !IsNumber(name[1:2])
	}
	// One slash alone is as often "and/or" as a path.
	top, _, nested := strings.Cut(name, "/")
	surely := strings.HasSuffix(name, "/") || strings.Count(name, "/") > 1 || strings.Contains(name, "*")
	return nested && (surely || usualFolders.Has(top))
}

func isSymbol(name string, marked bool) bool {
	isOutOfPlace := func(r rune) bool { return !IsWordRune(r) && r != '.' && r != ':' }
	if len(name) < 3 || name[0] <= '9' || strings.ContainsFunc(name, isOutOfPlace) {
		return false
	}
	for i := 1; i < len(name); i++ {
		if isUpper(name[i]) && (isLower(name[i-1]) || name[i-1] == '.') {
			return true
		}
	}
	return marked || strings.Contains(strings.Trim(name, "_"), "_") || strings.Contains(name, "::")
}

func appendNew(list []string, item string) []string {
	if item == "" || slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}
