package orient

import (
	"path"
	"path/filepath"
	"strings"

	"beckon/detect/files"
	"beckon/internal/sys/lex"
)

// local returns a path from the root, or "" for one that is outside it or that a shell would expand.
func (w World) local(dir, name string) string {
	const longest = 200
	if name == "" || len(name) > longest || strings.ContainsAny(name, "$`*?~\n") {
		return ""
	}
	name = filepath.ToSlash(name)
	if !isAbs(name) {
		name = path.Join(filepath.ToSlash(dir), name)
	}
	name = strings.TrimPrefix(path.Clean(name), strings.TrimSuffix(filepath.ToSlash(w.Root), "/")+"/")
	if isAbs(name) || strings.HasPrefix(name, "..") {
		return ""
	}
	return name
}

func isAbs(name string) bool { return path.IsAbs(name) || filepath.IsAbs(name) }

func extension(name string) string { return strings.ToLower(strings.TrimPrefix(path.Ext(name), ".")) }

func isCode(name string) bool     { return files.Of(name).IsCode() }
func isDoc(name string) bool      { return files.Of(name).IsDoc() }
func isTest(name string) bool     { return files.Of(name).IsTest() }
func isScratch(name string) bool  { return files.Of(name).IsScratch() }
func isManifest(name string) bool { return files.Of(name).IsManifest() }

// language is the name that a rule would give the file's language, where that is not its extension.
func language(name string) string {
	switch extension(name) {
	case "ts", "tsx":
		return "TypeScript typescript"
	case "js", "jsx":
		return "JavaScript javascript"
	case "py":
		return "Python"
	case "rs":
		return "Rust"
	case "rb":
		return "Ruby"
	}
	return ""
}

// codeLines returns the lines that are not blank or comments, less any comment at their end.
func codeLines(source string) (lines []string) {
	inDoc := false
	for line := range strings.Lines(ends(source, maxRead)) {
		line = strings.TrimSpace(line)
		marks := strings.Count(line, `"""`)
		if inDoc || strings.HasPrefix(line, `"""`) {
			inDoc = inDoc != (marks == 1)
			continue
		}
		if line == "" || lex.Starts(line+" ", "//", "# ", "/*", "* ", "*/", "-- ", "<!--") {
			continue
		}
		line, _, _ = strings.Cut(line, " //")
		line, _, _ = strings.Cut(line, " # ")
		lines = append(lines, strings.TrimSpace(line))
	}
	return lines
}
