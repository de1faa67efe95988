package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// The bounds on what one word becomes, which could otherwise double with each variable or pair of braces.
const (
	mostWords   = 200
	longestWord = 16 << 10
)

// A value is the words that some syntax stands for. Source is the step whose output any Unknown among them is.
type value struct {
	words  []string
	source *Step
}

func one(word string) value { return value{words: []string{word}} }

func (v value) text() string { return strings.Join(v.words, " ") }

// then joins each of the words to each of the next.
func (v value) then(next value) value {
	joined := value{source: v.source}
	if next.source != nil {
		joined.source = next.source
	}
	for _, start := range v.words {
		for _, end := range next.words {
			if len(joined.words) == mostWords {
				return joined
			}
			if len(start)+len(end) > longestWord {
				end = Unknown
			}
			joined.words = append(joined.words, start+end)
		}
	}
	return joined
}

func (w *walker) expandAll(words []*syntax.Word) (all value) {
	for _, word := range words {
		v := w.expand(word)
		all.words = append(all.words, v.words[:min(len(v.words), max(0, mostSteps-len(all.words)))]...)
		if v.source != nil {
			all.source = v.source
		}
	}
	return all
}

func (w *walker) expand(word *syntax.Word) value {
	if word == nil {
		return one("")
	}
	return w.join(word.Parts, false)
}

func (w *walker) join(parts []syntax.WordPart, quoted bool) value {
	if len(parts) == 1 {
		return w.part(parts[0], quoted)
	}
	v := one("")
	for _, part := range parts {
		v = v.then(w.part(part, quoted))
	}
	return v
}

func (w *walker) part(part syntax.WordPart, quoted bool) value {
	switch p := part.(type) {
	case *syntax.Lit:
		if quoted {
			return one(unescape(p.Value, "$`\"\\"))
		}
		return braces(unescape(p.Value, " $`\"'\\;()[]{}&|<>*?!#gr"))
	case *syntax.SglQuoted:
		return one(p.Value)
	case *syntax.DblQuoted:
		return w.join(p.Parts, true)
	case *syntax.ParamExp:
		return w.variable(p, quoted)
	case *syntax.CmdSubst:
		return w.output(p.Stmts)
	case *syntax.ExtGlob:
		if p.Op == syntax.GlobExcept {
			return one("!(" + p.Pattern.Value + ")")
		}
		return value{words: strings.Split(p.Pattern.Value, "|")}
	}
	return one(Unknown)
}

// unescape drops the backslash before each of some characters.
func unescape(s, escapable string) string {
	if !strings.Contains(s, `\`) {
		return s
	}
	var plain strings.Builder
	for i := 0; i < len(s); i++ {
		if s[i] == '\\' && i+1 < len(s) && strings.IndexByte(escapable, s[i+1]) >= 0 {
			i++
		}
		plain.WriteByte(s[i])
	}
	return plain.String()
}

// braces spells out the first list, as in src/{a,b}.go.
func braces(s string) value {
	start, rest, _ := strings.Cut(s, "{")
	list, end, closes := strings.Cut(rest, "}")
	if !closes || !strings.Contains(list, ",") || strings.ContainsAny(s, " \n") {
		return one(s)
	}
	return one(start).then(value{words: strings.Split(list, ",")}).then(one(end))
}

func (w *walker) variable(p *syntax.ParamExp, quoted bool) value {
	if p.Param == nil || p.Length || p.Excl || p.Exp != nil || p.Repl != nil || p.Slice != nil {
		return one(Unknown)
	}
	v, isSet := w.vars[p.Param.Value]
	switch {
	case isSet && !quoted && len(v.words) == 1 && strings.Contains(v.words[0], " "):
		return value{strings.Fields(v.words[0]), v.source}
	case isSet:
		return v
	case p.Param.Value == "HOME":
		return one("~")
	case p.Param.Value == "PWD":
		return one(w.dir)
	}
	return one(Unknown)
}

// output takes the steps of a substitution, and returns what they print.
func (w *walker) output(stmts []*syntax.Stmt) value {
	before := len(w.steps)
	w.regardless(func() { w.subshell(func() { w.all(stmts) }) })
	return printedBy(w.lastSince(before))
}

func printedBy(s *Step) value {
	switch {
	case s == nil:
		return one(Unknown)
	case s.Is("pwd"):
		return one(s.Dir)
	case s.Is("git") && s.Has("--show-toplevel"):
		return one(path.Join(s.Dir, Top))
	case s.Is("which"), s.Is("command") && s.Has("-v"):
		return value{words: s.Operands()}
	case s.Is("echo"):
		return value{strings.Fields(strings.Join(s.Operands(), " ")), s.Source}
	case s.Is("printf") && len(s.Args) > 1:
		return value{slices.Clone(s.Args[1:]), s.Source}
	case s.Is("cat") && len(s.Args) == 0 && s.Stdin != "":
		return one(s.Stdin)
	}
	return value{[]string{Unknown}, s}
}

// Input returns what a step reads, as far as the line spells it out.
func (s Step) Input() string {
	switch {
	case s.Stdin != "" || s.Piped == nil:
		return s.Stdin
	case s.Piped.Is("echo printf"):
		return strings.Join(s.Piped.Operands(), " ")
	}
	return s.Piped.Stdin
}
