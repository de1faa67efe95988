package report

import (
	"slices"
	"strings"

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
		asserts := lex.Has(line, "assert", "Assert", "expect", "require.", "want", "hould", ".to", " != ")
		isMessage := lex.Starts(line, "t.Error", "t.Fatal", "t.Log", "//", "#", "it(", "test(", "describe(", "name:")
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
	differs := false
	for i := range a.values {
		if strings.Trim(a.values[i], `"'`) == strings.Trim(b.values[i], `"'`) {
			continue
		}
		if !isExpected(strings.Join(a.code[:i+1], "0")) {
			return false
		}
		differs = true
	}
	return differs
}

// isExpected goes by the code before a value: a comparison, a matcher, or the first arguments of a test for equality.
func isExpected(before string) bool {
	before = strings.TrimSpace(before)

	switch {
	case lex.Ends(before, "==", "!="), lex.Has(before, ").to", ").not.to", ".Should()", ").ShouldBe"):
		return true
	case lex.Starts(before, "want", "expected", "const want", "const expected", "let expected"):
		return lex.Ends(before, ":", "=")
	}
	call, arguments, _ := strings.Cut(before, "(")
	isNested := strings.Count(arguments, "(") != strings.Count(arguments, ")")
	position := strings.Count(strings.TrimPrefix(arguments, "t,"), ",")
	return lex.Has(call, "Equal", "equal", "assert_eq") && !isNested && position < 2
}

// removedAssertions is a net count. It is none if any added line could be the call of a helper that now holds them.
func (d delta) removedAssertions() int {
	asserts := func(line string) bool {
		line = strings.TrimPrefix(line, "await ")
		return lex.Starts(line, "assert", "Assert.", "self.assert", "expect(", "require.", "t.Error", "t.Fatal")
	}
	mayAssert := func(line string) bool {
		isPassive := lex.Starts(line, "//", "#", "t.Log", "print", "console.")
		return strings.Contains(line, "(") && !isPassive && !asserts(line)
	}
	if slices.ContainsFunc(d.added, mayAssert) {
		return 0
	}
	return -d.gain(asserts, "")
}
