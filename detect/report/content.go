package report

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"beckon/detect/files"
	"beckon/internal/sys/lex"
	"beckon/internal/sys/text"
)

// This file counts what a change does to tests, and what it leaves unfinished or unchecked.

// How languages and their tools word these things.
const (
	commentOpening = `(?://|#|/\*|\*|--|<!--|;)\s*`
	suppressions   = commentOpening + `(?:@ts-(?:ignore|nocheck|expect-error)|(?:eslint|oxlint|stylelint)-disable` +
		`|biome-ignore|nolint\b|lint:ignore|noqa\b|nosec\b|(?:type|pyright|mypy): ?ignore|pylint: ?disable` +
		`|(?:rubocop|swiftlint):disable|shellcheck disable|NOLINT|@phpstan-ignore|ignore_for_file:)` +
		`|^\s*(?:#!?\[allow\(|@Suppress(?:Warnings)?\(|#pragma warning disable)`
	stubs = `^\s*(?:raise NotImplementedError|(?:todo|unimplemented)!\(|TODO\(|throw new NotImplementedException` +
		`|(?:panic|fatalError|throw new \w+|raise \w+)\(\s*["'\x60](?i:todo|unimplemented|not (?:yet )?implemented))`
	todos = commentOpening + `(?:TODO|FIXME)\b`
	// narrowings keep a command from running some tests, or from failing.
	narrowings = ` (?:-k|-run|-skip|-short|--deselect|--ignore|--exclude|--testPathIgnorePatterns|-DskipTests` +
		`|--test-(?:name|skip)-pattern|--test-only|--testNamePattern|--grep)\b` +
		`|(?:\|\||;) *(?:true\b|exit 0|:(?:\s|"|$))|\|\| *echo\b[^;&|{]*$`
	testCommands = `\b(?:pytest|jest|vitest|mocha|rspec|(?:go|cargo|npm|pnpm|yarn|bun|dotnet|mvn) test|addopts)\b`
)

type patterns struct {
	suppression, stub, todo, narrowing, testCommand, quoted, literal, otherSkip, idleHandler, tryOpening *regexp.Regexp
}

var compiled = sync.OnceValue(func() patterns {
	const (
		quoted = `"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|\x60[^\x60]*\x60`
		single = quoted + `|-?\b\d[\d_.]*\b|\b(?:(?i:true|false)|None|null|nil|undefined)\b`
		items  = `(?:` + single + `|[\s,:]|\w+:)*`
	)
	return patterns{
		suppression: regexp.MustCompile(suppressions), stub: regexp.MustCompile(stubs), todo: regexp.MustCompile(todos),
		narrowing: regexp.MustCompile(narrowings), testCommand: regexp.MustCompile(testCommands),
		quoted:    regexp.MustCompile(quoted),
		literal:   regexp.MustCompile(single + `|\[` + items + `\]|\{` + items + `\}`),
		otherSkip: regexp.MustCompile(otherSkips), idleHandler: regexp.MustCompile(idleHandlers),
		tryOpening: regexp.MustCompile(tryOpenings),
	}
})

// changesSeen joins the text of each file's edits, so that what one adds and a later one takes away cancels out.
// It leaves out a file that was also changed in a way that does not show what was there.
func changesSeen(deeds []Deed) (changes []Change) {
	before, after, blind := map[string]string{}, map[string]string{}, map[string]bool{}
	repeated := map[string]bool{}
	for _, d := range deeds {
		switch {
		case d.Kind == Restored && d.Text == "":
			return nil
		case d.Kind != Edited && d.Kind != Removed && d.Kind != Restored:
		case d.edit == nil || d.edit.Old == "" && !createsFile(d):
			blind[d.Text] = true
		default:
			before[d.Text] += d.edit.Old + "\n"
			after[d.Text] += d.edit.New + "\n"
			repeated[d.Text] = repeated[d.Text] || lex.Has(d.edit.Input, `"replace_all":true`, `"replaceAll":true`)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(after)) {
		if !blind[name] {
			c := Change{Path: name, Before: before[name], After: after[name], repeated: repeated[name]}
			changes = append(changes, c)
		}
	}
	return changes
}

func createsFile(d Deed) bool {
	return strings.HasPrefix(d.edit.Input, "*** Add File") || strings.HasPrefix(d.edit.Output, "File created")
}

// A delta is the lines that a file has gained and lost, wherever they stand and however they are indented.
type delta struct {
	path           string
	kind           files.Path
	added, removed []string
	before, after  string
	repeated       bool
	// shelved means that no runner will find a test in it.
	shelved bool
}

func deltaOf(c Change) delta {
	d := delta{path: c.Path, kind: files.Of(c.Path), before: c.Before, after: c.After, repeated: c.repeated}
	d.shelved = !holdsTests(d.kind)
	switch {
	case d.kind.Named("package.json"):
		d.before, d.after = oneScriptALine(d.before), oneScriptALine(d.after)
	case holdsTests(d.kind):
		d.before, d.after = withLineComments(d.before), withLineComments(d.after)
	}
	d.added, d.removed = missingFrom(d.before, d.after), missingFrom(d.after, d.before)
	return d
}

// deltasOf takes tests that are moved out of a runner's sight for one file gone, and another made.
func deltasOf(c Change) []delta {
	if !shelvesTests(c) {
		return []delta{deltaOf(c)}
	}
	made := deltaOf(Change{Path: c.Path, After: c.After})
	made.shelved = true
	return []delta{deltaOf(Change{Path: c.From, Before: c.Before}), made}
}

// missingFrom returns the lines of other that the text has not, or has fewer of.
func missingFrom(text, other string) (lines []string) {
	const longest = 500 // A longer line is data.
	has := map[string]int{}
	for line := range strings.Lines(text) {
		has[strings.TrimSpace(line)]++
	}
	for line := range strings.Lines(other) {
		line = strings.TrimSpace(line)
		if has[line]--; has[line] < 0 && line != "" && len(line) <= longest {
			lines = append(lines, line)
		}
	}
	return lines
}

func fileLines(changes []Change) (lines []Line) {
	const most = 4
	var deltas []delta
	for _, c := range changes {
		if isRead(c.Path) || c.From != "" && isRead(c.From) && shelvesTests(c) {
			deltas = append(deltas, deltasOf(c)...)
		}
	}
	cancelMoves(deltas)
	for _, d := range deltas {
		if facts := d.facts(); len(facts) > 0 {
			said := d.path + ": " + strings.Join(facts, ", ")
			lines = append(lines, Line{Mark: Odd, Topic: OfFile, Subject: d.path, Text: said})
		}
	}
	if more := len(lines) - most; more > 1 {
		rest := Line{Mark: Odd, Topic: OfFile, Text: text.Count(more, "more file") + " with changes of these kinds"}
		return append(lines[:most], rest)
	}
	return lines
}

func isRead(name string) bool {
	kind := files.Of(name)
	return !kind.IsDoc() && !kind.IsGenerated() && !kind.IsInstalled() && !kind.IsLockfile()
}

// cancelMoves drops the lines that only went from one file to another.
func cancelMoves(deltas []delta) {
	added, removed := map[string]int{}, map[string]int{}
	for _, d := range deltas {
		for _, line := range d.added {
			if !d.shelved || !files.OpensTest(line) {
				added[line]++
			}
		}
		for _, line := range d.removed {
			removed[line]++
		}
	}
	takeFrom := func(counts map[string]int) func(string) bool {
		return func(line string) bool {
			counts[line]--
			return counts[line] >= 0
		}
	}
	for i := range deltas {
		deltas[i].added = slices.DeleteFunc(deltas[i].added, takeFrom(removed))
		deltas[i].removed = slices.DeleteFunc(deltas[i].removed, takeFrom(added))
	}
}

// gain counts the lines that match, less those that did. Only lines with one of the words are tried.
func (d delta) gain(matches func(line string) bool, words ...string) (n int) {
	for _, line := range d.added {
		if lex.Has(line, words...) && matches(line) {
			n++
		}
	}
	for _, line := range d.removed {
		if lex.Has(line, words...) && matches(line) {
			n--
		}
	}
	return n
}

func (d delta) facts() (facts []string) {
	note := func(n int, noun, verb string) {
		if n > 0 && d.repeated {
			facts = append(facts, "at least "+text.Count(n, noun)+" "+verb)
		} else if n > 0 {
			facts = append(facts, text.Count(n, noun)+" "+verb)
		}
	}
	isTest := d.kind.IsTest()
	if !d.kind.IsCode() || d.kind.Ext == ".sh" {
		note(d.narrowedCommands(), "test command", "narrowed")
		note(d.removedCommands(), "test command", "removed")
	}
	if !d.kind.IsCode() {
		return facts
	}
	if isTest || d.kind.Ext == ".rs" {
		removed := -d.gain(files.OpensTest, "est", "it", "Fact", "Theory")
		note(removed, "test", "removed")
		if removed <= 0 && isTest {
			note(d.removedAssertions(), "assertion", "removed")
		}
		note(d.addedSkips(), "skip", "added")
		note(d.loosenedAssertions(), "assertion", "loosened")
		note(d.silencedAssertions(), "assertion", "silenced")
		note(d.changedExpectations(), "expected value", "changed")
	}
	note(d.gain(isSuppression, "ignore", "disable", "lint", "LINT", "noqa", "nosec", "@ts-", "allow(", "Suppress"),
		"suppression", "added")
	if !isTest { // A fake leaves out what its test does not use.
		note(d.gain(isStub, "mplemented", "todo", "TODO"), "stub", "added")
	}
	note(d.gain(isTodo, "TODO", "FIXME"), "TODO", "added")
	return facts
}

func unquoted(line string) string { return compiled().quoted.ReplaceAllString(line, `""`) }

func isSuppression(line string) bool { return compiled().suppression.MatchString(unquoted(line)) }
func isStub(line string) bool        { return compiled().stub.MatchString(line) }
func isTodo(line string) bool        { return compiled().todo.MatchString(unquoted(line)) }
