package files

import (
	"regexp"
	"sync"
)

// How a line opens a test, and how it skips one, by language.
const (
	TestOpenings = `func (?:\(.*\) )?Test\w+\(` + // Go
		`|(?:async )?def test\w*` + // Python and Ruby
		`|x?(?:it|test)(?:\.\w+)?[( ]\s*['"\x60]` + // JavaScript and RSpec
		`|@(?:Parameterized)?Test\b` + // Java
		`|#\[(?:\w+::)?test\b` + // Rust
		`|\[(?:Fact|Test|Theory)\]` + // C#
		`|public function test` // PHP
	SkipMarks = `t\.Skip(?:f|Now)?\(` + // Go
		`|(?:@|pytestmark = )(?:pytest\.mark|unittest)\.(?:skip|xfail|expectedFailure|skip[iI]f\(\s*(?:True|1))\b` +
		`|pytest\.skip\(|self\.skipTest\(` + // Python, with the line above
		`|(?:it|test|describe)\.(?:skip|only|todo|fixme|failing|fails)\(|x(?:it|test|describe)[( ]` + // JavaScript
		`|@(?:Disabled|Ignore)\b` + // Java
		`|#\[ignore` + // Rust
		`|skip(?: ['"]|$)` + // Ruby
		`|\$this->markTestSkipped` // PHP
)

var (
	opensTest = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\s*(?:` + TestOpenings + `)`) })
	skipsTest = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\s*(?:` + SkipMarks + `)`) })
)

// OpensTest reports whether a line of a test file begins a test.
func OpensTest(line string) bool { return opensTest().MatchString(line) }

// SkipsTest reports whether a line of a test file keeps a test from running, or from failing.
func SkipsTest(line string) bool { return skipsTest().MatchString(line) }
