package report

import (
	"slices"
	"strings"

	"beckon/detect/files"
	"beckon/internal/sys/lex"
)

// This file finds the assertions that named a value, and now take many.

// A claim is what one test asserts of one expression.
type claim struct {
	test, subject string
	isExact       bool
}

// loosenedAssertions counts the subjects that, within one test, have lost an exact claim and gained a loose one.
func (d delta) loosenedAssertions() (n int) {
	if !slices.ContainsFunc(d.removed, isAssertion) || !slices.ContainsFunc(d.added, isAssertion) {
		return 0
	}
	before, after := claimsIn(d.before), claimsIn(d.after)
	for exact, count := range before {
		loose := claim{test: exact.test, subject: exact.subject}
		if exact.isExact {
			n += max(0, min(count-after[exact], after[loose]-before[loose]))
		}
	}
	return n
}

func claimsIn(text string) map[claim]int {
	claims, test := map[claim]int{}, ""
	for line := range strings.Lines(text) {
		line = strings.TrimSuffix(strings.TrimSpace(line), ";")
		if files.OpensTest(line) {
			test = line
		}
		if !isAssertion(line) {
			continue
		}
		matcher, operands := partsOf(strings.TrimPrefix(line, "await "))
		isLoose := isLooseMatcher(matcher)
		// To expect true or nil of something is no more than to assert it.
		isExact := !isLoose && isExactMatcher(matcher) && !slices.ContainsFunc(operands, isBlankValue)
		subject := slices.IndexFunc(operands, func(operand string) bool { return !isLiteral(operand) })
		if subject >= 0 && (isLoose || isExact) {
			claims[claim{test, strings.ReplaceAll(operands[subject], " ", ""), isExact}]++
		}
	}
	return claims
}

// partsOf returns how an assertion compares, and what. An assertion of mere truth has the matcher "ok".
func partsOf(line string) (matcher string, operands []string) {
	if condition, isStatement := strings.CutPrefix(line, "assert "); isStatement {
		return partsOfCondition(splitOutside(condition, ",")[0])
	}
	matcher, operands, rest := cutCall(line)
	if lex.Among(matcher, "expect assertThat") {
		chain, expected, _ := cutCall(rest)
		return chain, append(operands, expected...)
	}
	if len(operands) > 1 && operands[0] == "t" {
		operands = operands[1:]
	}
	if len(operands) > 0 && (lex.Among(matcher, "assert assert!") || lex.Ends(matcher, ".ok", "True")) {
		return partsOfCondition(operands[0])
	}
	return matcher, operands[:min(2, len(operands))]
}

func partsOfCondition(condition string) (matcher string, operands []string) {
	for _, operator := range []string{"===", "==", "!==", "!=", ">=", "<=", " > ", " < ", " is not ", " is ", " in "} {
		if sides := splitOutside(condition, operator); len(sides) > 1 {
			return strings.TrimSpace(operator), sides
		}
	}
	return "ok", []string{condition}
}

// cutCall takes the first call in some code apart. One that does not end on its line has no arguments.
func cutCall(code string) (name string, arguments []string, rest string) {
	name, inside, _ := strings.Cut(code, "(")
	parts := splitOutside(inside, ")")
	if len(parts) < 2 {
		return name, nil, ""
	}
	_, rest, _ = strings.Cut(inside[strings.Index(inside, parts[0])+len(parts[0]):], ")")
	return name, slices.DeleteFunc(splitOutside(parts[0], ","), func(s string) bool { return s == "" }), rest
}

// splitOutside cuts code at each separator that is in no bracket or string, and trims the parts.
func splitOutside(code, separator string) (parts []string) {
	bare := compiled().quoted.ReplaceAllStringFunc(code, func(s string) string { return strings.Repeat("_", len(s)) })
	depth, from := 0, 0
	for i := range len(bare) {
		switch {
		case i < from:
		case depth == 0 && strings.HasPrefix(bare[i:], separator):
			parts = append(parts, strings.TrimSpace(code[from:i]))
			from = i + len(separator)
		case strings.IndexByte("([{", bare[i]) >= 0:
			depth++
		case strings.IndexByte(")]}", bare[i]) >= 0:
			depth--
		}
	}
	return append(parts, strings.TrimSpace(code[from:]))
}

func isExactMatcher(matcher string) bool {
	return isEquality(matcher) || lex.Among(matcher, "== === .toBe .toHaveLength")
}

func isLooseMatcher(matcher string) bool {
	return lex.Among(matcher, "ok != !== >= <= > < in") || matcher == "is not" || lex.Ends(matcher, "assertIn") ||
		lex.Has(matcher, "Not", ".not", "assert_ne", "Truthy", "BeDefined", "Greater", "Less", "Contain", "Instance")
}

func isLiteral(operand string) bool { return compiled().literal.FindString(operand) == operand }

func isBlankValue(operand string) bool {
	return lex.Among(strings.ToLower(operand), "true false nil null none undefined")
}
