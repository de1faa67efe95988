package report

import (
	"slices"
	"strings"
	"unicode"

	"beckon/internal/sys/lex"
)

// changedExpectations counts the assertions that are as they were, but for a value that they compare with.
func (d delta) changedExpectations() (n int) {
	const most = 200 // Each is compared with each.
	before := assertionsIn(d.removed, most)
	if len(before) == 0 {
		return 0
	}
	after := assertionsIn(d.added, most)
	for _, old := range before {
		if i := slices.IndexFunc(after, old.expectsOther); i >= 0 {
			after = slices.Delete(after, i, i+1)
			n++
		}
	}
	return n
}

// An assertion is a line cut at its literals, so it has one piece of code more than it has values.
type assertion struct{ code, values []string }

func assertionsIn(lines []string, most int) (found []assertion) {
	for _, line := range lines {
		asserts := lex.Has(line, "assert", "Assert", "expect", "require.", "want", "hould", ".to", " != ", "_EQ(")
		isMessage := lex.Starts(line, "t.Error", "t.Fatal", "t.Log", "//", "#", "name:")
		if asserts && !isMessage && len(found) < most {
			literal := compiled().literal
			found = append(found, assertion{literal.Split(line, -1), literal.FindAllString(line, -1)})
		}
	}
	return found
}

// expectsOther reports whether the two differ only in what they expect, and not in what they put in.
func (a assertion) expectsOther(b assertion) bool {
	if !slices.Equal(a.code, b.code) || len(a.values) != len(b.values) {
		return false
	}
	plain := strings.NewReplacer(`"`, "", "'", "", "`", "", ", ", ",", "{ ", "{", " }", "}", "[ ", "[", " ]", "]")
	differs := false
	for i := range a.values {
		if plain.Replace(a.values[i]) == plain.Replace(b.values[i]) {
			continue
		}
		before := strings.Join(a.code[:i+1], "0")
		isIndex := a.values[i][0] == '[' && endsInOperand(before)
		if isIndex || !isExpected(before) {
			return false
		}
		differs = true
	}
	return differs
}

// isExpected goes by the code before a value: a comparison, a matcher, or the first arguments of a test for equality.
func isExpected(before string) bool {
	open := openBrackets(before)
	for len(open) > 0 && opensData(before, open[len(open)-1].at) { // A part of a list stands where the list does.
		before, open = before[:open[len(open)-1].at], open[:len(open)-1]
	}
	code := strings.TrimSpace(before)
	switch {
	case lex.Ends(code, "==", "!=", " <", " >", "<=", ">="),
		lex.Has(code, ").to", ").not.to", ".resolves.to", ".rejects.to", ".Should()", ").ShouldBe"):
		return true
	case lex.Starts(code, "want", "expected", "const want", "const expected", "let expected"):
		return lex.Ends(code, ":", "=")
	case len(open) == 0:
		return code == "assert_equal"
	}
	call := open[len(open)-1]
	position := call.commas
	if strings.HasPrefix(before[call.at:], "(t,") {
		position--
	}
	return isEquality(nameBefore(before[:call.at])) && position < 2
}

func isEquality(name string) bool {
	return lex.Has(name, "Equal", "equal", "assert_eq", "assertSame", "_EQ") || lex.Ends(name, ".Len")
}

// A bracket is one that is still open, with the commas that stand directly in it.
type bracket struct{ at, commas int }

// openBrackets takes code that has no strings left in it, and returns the innermost last.
func openBrackets(code string) (open []bracket) {
	for i, r := range code {
		switch {
		case strings.ContainsRune("([{", r):
			open = append(open, bracket{at: i})
		case len(open) == 0:
		case strings.ContainsRune(")]}", r):
			open = open[:len(open)-1]
		case r == ',':
			open[len(open)-1].commas++
		}
	}
	return open
}

// opensData tells the bracket of a list, a tuple or a record from that of a call, an index or a block.
func opensData(code string, at int) bool {
	if code[at] == '{' {
		return !lex.Ends(strings.TrimSpace(code[:at]), ")", "=>") && !lex.Starts(code, "if ")
	}
	isMacro := code[at] == '(' && lex.Ends(code[:at], "!")
	return !endsInOperand(code[:at]) && !isMacro
}

func endsInOperand(code string) bool {
	return lex.Ends(code, ")", "]") || strings.TrimRightFunc(code, isInName) != code
}

func isInName(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// nameBefore returns the name that the code ends in, such as assert.equal or assert_eq!.
func nameBefore(code string) string {
	rest := strings.TrimRightFunc(code, func(r rune) bool { return isInName(r) || r == '.' || r == '!' })
	return code[len(rest):]
}

func isAssertion(line string) bool {
	line = strings.TrimPrefix(line, "await ")
	return lex.Starts(line, "assert", "Assert.", "self.assert", "expect(", "require.", "t.Error", "t.Fatal")
}

// removedAssertions is a net count. It is none if any added line could be the call of a helper that now holds them.
func (d delta) removedAssertions() int {
	mayAssert := func(line string) bool {
		isPassive := lex.Starts(line, "//", "#", "t.Log", "print", "console.")
		return strings.Contains(line, "(") && !isPassive && !isAssertion(line)
	}
	if slices.ContainsFunc(d.added, mayAssert) {
		return 0
	}
	return -d.gain(isAssertion, "")
}
