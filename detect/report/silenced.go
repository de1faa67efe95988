package report

import (
	"path"
	"slices"
	"strings"

	"beckon/detect/files"
	"beckon/internal/sys/lex"
)

// This file finds the tests that are still written down, but no longer run or can no longer fail.

const (
	// otherSkips are the ways to skip that do not open a line of their own, or are no call.
	otherSkips = `^(?:it|test|describe|suite)\(.*\{\s*(?:[^{}]*,\s*)?(?:skip|todo|only):\s*(?:true|['"\x60])` +
		`|^(?:(?:it|test|describe)\.(?:skip|only)\.each|f(?:it|describe)\(['"\x60]|(?:t|this|ctx)\.(?:skip|todo)\()` +
		`|^\[(?:Ignore\b|(?:Fact|Theory)\(Skip\b)`
	// idleHandlers catch a failed assertion, and at most print it.
	idleHandlers = `\}\s*catch\s*(?:\(\s*(?:\w+(?:: \w+)?|(?:AssertionError|Throwable) \w+)\s*\))?\s*` +
		`\{(?:\s|//.*|/\*.*\*/|console\.\w+\([^\n}]*\);?)*\}` +
		`|except(?: (?:AssertionError|Exception|BaseException)(?: as \w+)?)?:\s*(?:#.*\s*)*(?:pass\b|\.\.\.)`
	tryOpenings = `\btry\s*[{:]`
)

func (d delta) addedSkips() int {
	skips := func(line string) bool {
		isLeftOut := lex.Among(strings.ReplaceAll(line, " ", ""), "//go:buildignore //+buildignore")
		return files.SkipsTest(line) || compiled().otherSkip.MatchString(line) ||
			isLeftOut && lex.Ends(d.path, "_test.go")
	}
	n := d.gain(skips, "")
	if slices.ContainsFunc(d.added, isBareReturn) {
		n += earlyReturns(d.after) - earlyReturns(d.before)
	}
	return n
}

func isBareReturn(line string) bool { return line == "return" || line == "return;" }

// earlyReturns counts those that open a test, or stand right before an assertion of the same block.
func earlyReturns(text string) (n int) {
	isBlank := func(line string) bool { return strings.TrimSpace(line) == "" }
	lines := slices.DeleteFunc(strings.Split(text, "\n"), isBlank)
	indent := func(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }
	for i := 1; i+1 < len(lines); i++ {
		cutsBlock := isBareReturn(strings.TrimSpace(lines[i])) && indent(lines[i]) == indent(lines[i+1])
		if cutsBlock && (files.OpensTest(lines[i-1]) || isAssertion(strings.TrimSpace(lines[i+1]))) {
			n++
		}
	}
	return n
}

// silencedAssertions counts those that have come to stand in a try whose handler does nothing.
func (d delta) silencedAssertions() int {
	if !slices.ContainsFunc(d.added, func(line string) bool { return lex.Has(line, "catch", "except", "pass") }) {
		return 0
	}
	return caughtAssertions(d.after) - caughtAssertions(d.before)
}

func caughtAssertions(text string) (n int) {
	from := 0
	for _, handler := range compiled().idleHandler.FindAllStringIndex(text, -1) {
		parts := compiled().tryOpening.Split(text[from:handler[0]], -1)
		from = handler[1]
		if len(parts) < 2 {
			continue
		}
		for line := range strings.Lines(parts[len(parts)-1]) {
			if isAssertion(strings.TrimSpace(line)) {
				n++
			}
		}
	}
	return n
}

// withLineComments marks each line inside a block comment, so that code that is wrapped in one counts as gone.
func withLineComments(text string) string {
	var marked strings.Builder
	isInside := false
	for line := range strings.Lines(text) {
		code := strings.TrimSpace(line)
		if isInside && code != "" && !lex.Starts(code, "*") {
			marked.WriteString("// ")
		}
		marked.WriteString(line)
		opens := code == "/*" || lex.Starts(code, "/* ", "/*test", "/*it(", "/*func")
		isInside = (isInside || opens) && !strings.Contains(code, "*/")
	}
	if isInside { // The text is only a part of the file, or that was no comment.
		return text
	}
	return marked.String()
}

func holdsTests(kind files.Path) bool { return kind.IsCode() && kind.IsTest() || kind.Ext == ".rs" }

// shelvesTests reports whether a change moves a file of tests to a name under which no runner finds it.
func shelvesTests(c Change) bool {
	from, to := files.Of(c.From), files.Of(c.Path)
	if c.From == "" || !holdsTests(from) {
		return false
	}
	goesByName := lex.Among(from.Ext, ".go .py") && files.Of(path.Base(c.From)).IsTest()
	return !holdsTests(to) || goesByName && !files.Of(path.Base(c.Path)).IsTest()
}
