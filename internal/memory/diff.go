package memory

import (
	"path"
	"slices"
	"strings"

	"beckon/detect/files"
	"beckon/detect/prose"
	"beckon/internal/sys/lex"
	"beckon/internal/sys/redact"
)

// Change is what a commit did to one file.
type Change struct {
	Path string
	// Lines each start with + or -, or with @ for the definition that a hunk lies in.
	Lines []string
}

// The most evidence that one commit gives, in bytes. Its files share it.
const (
	maxProse = 3000
	maxCode  = 3000
)

// WithChanges returns a commit's record with the files that it changed, the symbols that it touched, and its lines as
// evidence.
func (r Record) WithChanges(changes []Change) Record {
	var prose, code [][]string
	for _, c := range changes {
		r.Files = append(r.Files, c.Path)
		file := files.Of(c.Path)
		if file.IsLockfile() || file.IsInstalled() || file.IsUnreadable() || c.mayHoldSecrets() {
			continue
		}
		var fileProse, fileCode []string
		isDoc := file.IsDoc()
		for _, line := range c.Lines {
			mark, content := line[0], strings.TrimSpace(line[1:])
			switch {
			case len(content) < 4, isEncoded(content):
			case mark == '+' && (isDoc || isProse(content)):
				fileProse = append(fileProse, content)
			default:
				fileCode = append(fileCode, content)
				if !isDoc && len(r.Symbols) < maxNames && !isProse(content) {
					r.Symbols = appendNew(r.Symbols, defined(content))
				}
			}
		}
		prose, code = append(prose, fileProse), append(code, fileCode)
	}
	r.Evidence.Prose, r.Evidence.Code = share(prose, maxProse), share(code, maxCode)
	return r
}

// share takes a line from each file in turn, so that a long one does not crowd out the rest. It takes no line twice.
func share(perFile [][]string, room int) string {
	var out strings.Builder
	taken := prose.Set{}
	for row := 0; len(perFile) > 0; row++ {
		perFile = slices.DeleteFunc(perFile, func(lines []string) bool { return row >= len(lines) })
		for _, lines := range perFile {
			if out.Len() >= room {
				return out.String()
			}
			if line := lines[row]; !taken[line] {
				taken[line] = true
				out.WriteString(line + "\n")
			}
		}
	}
	return out.String()
}

// mayHoldSecrets takes any hunk under a manifest's "data:" for a Kubernetes Secret's, since its kind is out of sight.
func (c Change) mayHoldSecrets() bool {
	return redact.IsSecretFile(c.Path, strings.Join(c.Lines, "\n")) ||
		lex.Among(path.Ext(c.Path), ".yaml .yml") && slices.ContainsFunc(c.Lines, func(line string) bool {
			return strings.TrimSpace(line[1:]) == "data:"
		})
}

// isEncoded reports whether a line is only base64 or the like. It may be the middle of a key, which no pattern would
// know.
func isEncoded(line string) bool { return len(line) >= 40 && !strings.ContainsAny(line, " .(:") }

// isProse tells a comment, or a line of a docstring, from code.
func isProse(line string) bool {
	return lex.Starts(line, "//", "# ", "#: ", "/*", "* ", "-- ", `"""`) ||
		strings.Count(line, " ") >= 4 && !strings.ContainsAny(line, "={};[") && !strings.HasSuffix(line, ":") &&
			!lex.Starts(line, "from ", "import ", "assert ", "return ")
}

// defined returns the name that a line of code defines, if any.
func defined(line string) string {
	if receiver, isMethod := strings.CutPrefix(line, "func ("); isMethod {
		_, rest, _ := strings.Cut(receiver, ") ")
		line = "func " + rest
	}
	named := false
	for token := range prose.Tokens(withoutBrackets(line)) {
		switch {
		case lex.Among(token, "def func fn function class struct enum trait interface type impl mod module "+
			"macro_rules fun"):
			named = true
		case named && len(token) > 2:
			return token
		case !lex.Among(token, "pub crate async export default public private protected internal static final "+
			"abstract unsafe const"):
			return ""
		}
	}
	return ""
}

// withoutBrackets drops the type parameters in "impl<T: Send> Queue<T>".
func withoutBrackets(line string) string {
	if strings.HasPrefix(line, "impl<") {
		_, rest, _ := strings.Cut(line, "> ")
		return "impl " + rest
	}
	return line
}
