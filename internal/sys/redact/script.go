package redact

import (
	"errors"
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"
)

// What is larger or deeper than this is read as plain text.
const (
	maxScript   = 256 << 10
	maxBrackets = 64
	maxShells   = 4
)

// A reader finds the secrets that their place in a shell's script gives away.
type reader struct {
	text  string
	found []span
	// inFiles is the part of found that is written to files meant for secrets.
	inFiles []span
	layout  layout
	shells  int // how many scripts this one is quoted within
}

// hide masks all of the word that was written out, so a substitution in it stays in view.
func (r *reader) hide(w word) {
	open := false
	for _, at := range w.at {
		last := len(r.found) - 1
		switch {
		case at == nowhere:
		case open && at >= r.found[last].end && strings.Trim(r.text[r.found[last].end:at], `\`) == "":
			r.found[last].end = at + 1
		default:
			r.found = append(r.found, span{at, at + 1})
		}
		open = at != nowhere
	}
}

// hideValue is hide for what stands in a secret's place, but may only refer to one.
func (r *reader) hideValue(w word) {
	written := strings.TrimSpace(strings.ReplaceAll(w.text, expansion, ""))
	refers := hasPrefix(w.text, expansion) && !looksLikePassword(written) ||
		hasPrefix(written, "@", "file:", "env:", "fd:")
	isLiteral := len(written) >= 3 && (!refers || isNoise(written))
	if isLiteral && !isPlaceholder(written) && !isPath(written) {
		r.hide(w)
	}
}

var parsers = sync.Pool{New: func() any { return syntax.NewParser(syntax.KeepComments(true)) }}

var errTooComplex = errors.New("too large or too deep to parse")

func parse(script string) (*syntax.File, error) {
	if len(script) > maxScript || bracketDepth(script) > maxBrackets {
		return nil, errTooComplex
	}
	parser := parsers.Get().(*syntax.Parser)
	defer parsers.Put(parser)
	return parser.Parse(strings.NewReader(script), "")
}

// faultAt returns where the parser gave up.
func faultAt(err error) int {
	if fault, ok := errors.AsType[syntax.ParseError](err); ok {
		return int(fault.Pos.Offset())
	}
	if fault, ok := errors.AsType[syntax.LangError](err); ok {
		return int(fault.Pos.Offset())
	}
	return 0
}

func bracketDepth(script string) (deepest int) {
	depth := 0
	for i := range len(script) {
		switch script[i] {
		case '(', '{', '[':
			depth++
			deepest = max(deepest, depth)
		case ')', '}', ']':
			depth = max(0, depth-1)
		}
	}
	return deepest
}

// script reads a whole script, and lays it out.
func (r *reader) script(script word) {
	file, err := parse(script.text)
	if err != nil {
		if r.layout != nil {
			r.layout.markUnparsed(script)
		}
		// A shell runs the lines that come before a fault.
		before := script.slice(0, faultAt(err)).text
		script = script.slice(0, strings.LastIndexByte(before, '\n')+1)
		file, err = parse(script.text)
	}
	if err != nil {
		return
	}
	if r.layout != nil {
		r.layout.markParsed(script, file)
	}
	r.walk(script, file)
}

func (r *reader) inner(script word) {
	if r.shells < maxShells {
		r.shells++
		r.script(script)
		r.shells--
	} else if r.layout != nil {
		r.layout.markUnparsed(script)
	}
}

func (r *reader) walk(script word, file *syntax.File) {
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Stmt:
			r.statement(script, node)
		case *syntax.BinaryCmd:
			if isPipe(node) {
				r.feed(script, node.Y, printed(script, node.X, maxStages))
			}
		case *syntax.Assign:
			if node.Name != nil {
				r.assignment(node.Name.Value, script.value(node.Value))
			}
		}
		return true
	})
}

func (r *reader) statement(script word, stmt *syntax.Stmt) {
	args := arguments(script, stmt)
	r.call(args)
	for _, inner := range scriptsIn(args) {
		r.inner(inner)
	}
	r.feed(script, stmt, givenInput(script, stmt))
	for _, redirect := range stmt.Redirs {
		if op := redirect.Op; op == syntax.RdrOut || op == syntax.AppOut || op == syntax.RdrClob {
			r.write(script.value(redirect.Word).text, printed(script, stmt, maxStages))
			break
		}
	}
}

func arguments(script word, stmt *syntax.Stmt) (args []word) {
	if call, ok := stmt.Cmd.(*syntax.CallExpr); ok {
		for _, arg := range call.Args {
			args = append(args, script.value(arg))
		}
	}
	return args
}

func (r *reader) assignment(name string, value word) {
	if name == "" || name == "PWD" {
		return
	}
	n := nameOf(withoutSuffix(name))
	if isOneOf(name, "pass", "pw") {
		n = certain
	}
	if written := strings.ReplaceAll(value.text, expansion, ""); n != ordinary && isSecret(written, n, exported, true) {
		r.hideValue(value)
	}
}

const (
	shells = "sh bash zsh dash ksh ash fish su runuser flock script nix-shell"
	// runners take a script as any of their operands.
	runners = "ssh eval watch tmux screen parallel trap alias"
)

// scriptsIn returns the arguments that a shell will read in its turn.
func scriptsIn(args []word) (scripts []word) {
	shell, runner := false, false
	for i, arg := range args {
		isScript := runner && !hasPrefix(arg.text, "-")
		if i > 0 && hasPrefix(args[i-1].text, "-") {
			option := args[i-1].text
			isScript = isScript || shell && strings.HasSuffix(option, "c") || isListed(option, "--command --run --exec")
		}
		if isScript && strings.ContainsAny(arg.text, " \n;&|`(") {
			scripts = append(scripts, arg)
		}
		shell = shell || isListed(arg.base(), shells)
		runner = runner || isListed(arg.base(), runners)
	}
	return scripts
}

// mentions reports whether one of the arguments is in the list.
func mentions(args []word, list string) bool {
	return slices.ContainsFunc(args, func(arg word) bool { return isListed(arg.text, list) })
}

// runs is mentions for programs, which may follow a wrapper such as sudo, and have a folder.
func runs(args []word, programs string) bool {
	return slices.ContainsFunc(args, func(arg word) bool {
		return isListed(arg.text, programs) || strings.Contains(arg.text, "bin/") && isListed(arg.base(), programs)
	})
}
