package orient

import (
	"cmp"
	"slices"
	"strings"

	"beckon/detect/internal/lex"
	"beckon/detect/memory"
)

const (
	// optionFiller is the words of an option that do not name it.
	optionFiller = "a an the it them this that of to with and use using add adding install introduce import call keep switch go stay stick move new plain just " +
		"library package module dependency framework yes no ok both neither other later now as is do not nothing"
	// plainWords, alone, are an act or a part of any program. Their showing in code says nothing of a choice.
	plainWords = "skip wait stop continue cancel leave remove delete drop rename ignore merge revert retry replace update change fix fail raise return warn allow deny always never " +
		"all none default custom manual first last test tests comment comments dependencies function functions class classes setting settings option options code list true false"
	// kindStems say what kind of thing is being chosen, and not what it is for.
	kindStems = "use add librari packag modul depend framework tool approach option way pick choos prefer want project repo codebas anywher alway never " +
		"instead rather code new go keep one ever app databas db file"
)

// ban is an option that a decision rules out.
type ban struct {
	record memory.Record
	option string
	// words name the option, in lower case.
	words []string
	// literal means that the option is a piece of code, to be found as it is written.
	literal bool
	// driver means that the word is a library that speaks to the option, so only depending on it counts.
	driver bool
}

func decisions(w World) []memory.Record {
	if w.Decisions == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(w.Decisions()), func(r memory.Record) bool { return !r.InForce() })
}

// bansIn returns the record's bans whose words are all in a text in lower case, at least as parts of
// longer ones. That is a cheap first look, made for every decision at every edit.
func bansIn(r memory.Record, lower string) (bans []ban) {
	const mostWords, stemLen = 4, 5
	for _, option := range ruledOut(r) {
		option = cutAtAny(option, ": ", " (", " — ", " - ", ", ", " for ", " in ", " because ")
		words := nameOf(option)
		if len(words) == 0 || len(words) > mostWords {
			continue
		}
		b := ban{record: r, option: strings.Trim(option, "` ."), words: words, literal: strings.HasPrefix(option, "`") || len(words) > 1 && !strings.ContainsAny(option, " /-")}
		forms := slices.DeleteFunc(b.forms(), func(form ban) bool {
			return slices.ContainsFunc(form.words, func(word string) bool { return !strings.Contains(lower, word[:min(len(word), stemLen)]) })
		})
		if len(forms) == 0 || len(words) == 1 && option[0] != '`' && (lex.Among(words[0], plainWords) || isNumber(words[0]) || phraseOf(option).has("a,an") && drivers(words[0]) == "") {
			continue
		}
		chosen := phraseOf(cutAtAny(r.Chosen(), ", ", " instead of ", " rather than ", " over "))
		if r.Refuses() || chosen.has(negations) || slices.ContainsFunc(words, func(word string) bool { return !chosen.has(word) }) { // Or the choice has these words too.
			bans = append(bans, forms...)
		}
	}
	return bans
}

// ruledOut adds what a no refuses, and what a rule forbids, to the options that were turned down.
func ruledOut(r memory.Record) []string {
	if r.Refuses() {
		for _, verb := range []string{"add ", "use ", "install ", "introduce ", "adopt ", "switch to ", "migrate to "} {
			if _, object, found := strings.Cut(" "+strings.ToLower(r.Intent), " "+verb); found {
				return []string{cutAtAny(object, "?", " as ", " to ", " instead ")}
			}
		}
	}
	if options := r.TurnedDown(); len(options) > 0 {
		return options
	}
	lower := strings.ToLower(r.Decision)
	for _, opening := range []string{"never ", "don't ", "do not ", "no more "} {
		if _, rest, found := strings.Cut(lower, opening); found && lex.Starts(rest, "use ", "add ", "import ", "install ", "call ", "introduce ") {
			_, object, _ := strings.Cut(rest, " ")
			return strings.Split(cutAtAny(object, ",", ";", " here", " to "), " or ")
		}
	}
	return nil
}

func cutAtAny(s string, separators ...string) string {
	for _, separator := range separators {
		s, _, _ = strings.Cut(s, separator)
	}
	return s
}

// in reports whether a line has each of the option's words, whole or as part of an identifier.
func (b ban) in(line string) bool {
	if b.literal {
		return b.spelledIn(line, func(string) bool { return true })
	}
	if len(b.words) == 1 && !strings.Contains(strings.ToLower(line), b.words[0]) {
		return false // A name has one form: "request" is not the library "requests".
	}
	whole, stems := identifiers(strings.ToLower(line)), memory.Words(line)
	return !slices.ContainsFunc(b.words, func(word string) bool {
		if slices.ContainsFunc(whole, func(w string) bool {
			return w == word || lex.Among(strings.TrimRight(w, "0123456789"), word+" py"+word+" aio"+word+" io"+word+" "+word+"ql")
		}) {
			return false
		}
		stem := memory.Words(word)
		return len(stem) != 1 || !slices.Contains(stems, stem[0])
	})
}

// spelledIn reports whether the line has the option as written, in any case and as a whole word, with what follows it fitting.
func (b ban) spelledIn(line string, fits func(after string) bool) bool {
	parts := strings.Split(strings.ToLower(line), strings.ToLower(b.option))
	for i, after := range parts[1:] {
		if strings.TrimRightFunc(parts[i], isWordRune) == parts[i] && strings.TrimLeftFunc(after, isWordRune) == after && fits(after) {
			return true
		}
	}
	return false
}

const packageManagers = "npm pnpm yarn bun pip pip3 uv poetry pipenv pdm"

// servesChoice reports whether a line names a package manager only to get or to run the chosen one, as `uv pip install` does.
func (b ban) servesChoice(line string) bool {
	return lex.Among(b.words[0], packageManagers) && slices.ContainsFunc(phraseOf(b.record.Chosen()).words(), func(word string) bool {
		return lex.Among(word, packageManagers) && phraseOf(line).has(word)
	})
}

// everyday reports whether programs use the option's word for many things.
func (b ban) everyday() bool {
	word := b.words[len(b.words)-1]
	return isNumber(word) || strings.HasSuffix(word, "ing") || lex.Among(word, "json csv yaml xml toml time http os file files memory sql sync async log env text")
}

// subject returns the stems of what the decision is about. Scoped means that it holds for that alone.
func (b ban) subject() (stems []string, scoped bool) {
	about := phraseOf(cmp.Or(b.record.Intent, b.record.Decision))
	i := about.index("for,in,inside,under,when,should the,does the")
	if b.record.Intent == "" && about.has("use,using,prefer,avoid,add,import,install,call") { // The rest of such a rule is only its options.
		if i < 0 {
			return nil, false
		}
		about = about[i:]
	}
	options := memory.Words(b.option)
	stems = slices.DeleteFunc(stemsBut(string(about), kindStems), func(stem string) bool { return slices.Contains(options, stem) })
	return stems, i >= 0 && len(stems) > 0
}

// applies reports whether a use of the option is about the decision's subject. Named means that it
// is used as a name, as in an import, and so is no chance word. The task counts as context.
func (b ban) applies(file, context string, t task, named bool) bool {
	subject, scoped := b.subject()
	if len(subject) == 0 { // It holds everywhere, so a variable that happens to have the name must not count.
		return named || b.literal || len(b.words) > 1 || b.spelledIn(context, func(after string) bool {
			member, dotted := strings.CutPrefix(after, ".") // And not a full stop.
			return dotted && strings.TrimLeftFunc(member, isWordRune) != member || lex.Starts(after, "(", "::", ":/", " run ", " install")
		})
	}
	if slices.Contains(b.record.Files, file) || named && !scoped && !b.everyday() || shared(subject, memory.Words(file+" "+language(file))) > 0 {
		return true
	}
	stems, hits := memory.Words(ends(context, 2<<10)), 0
	for _, stem := range subject {
		if slices.Contains(stems, stem) || t.Terms.has(stem) {
			hits++
		}
	}
	return hits >= min(2, len(subject)) || hits > 0 && named && !b.everyday()
}
