package orient

import (
	"slices"
	"strings"

	"beckon/detect"
	"beckon/detect/prose"
	"beckon/internal/sys/lex"
)

// ban is an option that a decision rules out.
type ban struct {
	prose.Option
	decision detect.Decision
	// driver means that the word is a library that speaks to the option, so only depending on it counts.
	driver bool
}

func decisions(w World) []detect.Decision {
	if w.Decisions == nil {
		return nil
	}
	return w.Decisions()
}

// bansIn returns the decision's bans whose words are all in a text in lower case, at least as parts of
// longer ones. That is a cheap first look, made for every decision at every edit.
func bansIn(d detect.Decision, lower string) (bans []ban) {
	const stemLen = 5
	if d.TakesAll() {
		return nil
	}
	isAbsent := func(word string) bool { return !strings.Contains(lower, word[:min(len(word), stemLen)]) }
	for _, text := range d.RuledOut(lower) {
		option, ok := prose.ReadOption(text)
		if !ok {
			continue
		}
		forms := slices.DeleteFunc(ban{Option: option, decision: d}.forms(), func(form ban) bool {
			return slices.ContainsFunc(form.Words, isAbsent)
		})
		if len(forms) > 0 && !d.Picks(option.Words) {
			bans = append(bans, forms...)
		}
	}
	return bans
}

// isFirm reports whether a use of the option surely goes against the owner. Of an option that was merely not chosen,
// the words can turn up in any code, so only its name counts.
func (b ban) isFirm(named bool) bool {
	return b.decision.Names(b.Option) || b.driver || b.IsName() || named && !b.IsEveryday()
}

// isOneName tells "gorilla/mux" from "header and sidebar".
func (b ban) isOneName() bool { return len(b.Words) == 1 || !strings.Contains(b.Label, " ") }

// forms returns the ban, and one for each of its option's drivers.
func (b ban) forms() []ban {
	forms := []ban{b}
	for _, name := range prose.Drivers(strings.Join(b.Words, " ")) {
		if name != b.Words[0] {
			driver := prose.Option{Label: b.Label, Words: []string{name}}
			forms = append(forms, ban{Option: driver, decision: b.decision, driver: true})
		}
	}
	return forms
}

// in reports whether a line has each of the option's words, whole or as part of an identifier.
func (b ban) in(line string) bool {
	if b.Literal {
		return b.spelledIn(line, func(string) bool { return true })
	}
	if len(b.Words) == 1 && !strings.Contains(strings.ToLower(line), b.Words[0]) {
		return false // A name has one form: "request" is not the library "requests".
	}
	whole, stems := identifiers(strings.ToLower(line)), prose.Words(line)
	return !slices.ContainsFunc(b.Words, func(word string) bool {
		if slices.ContainsFunc(whole, func(name string) bool { return isPackageFor(word, name) }) {
			return false
		}
		stem := prose.Words(word)
		return len(stem) != 1 || !slices.Contains(stems, stem[0])
	})
}

// isPackageFor reports whether a name is the word, or is made from it as sqlite3 and aioredis are.
func isPackageFor(word, name string) bool {
	usual := []string{word, "py" + word, "aio" + word, "io" + word, word + "ql"}
	return name == word || slices.Contains(usual, strings.TrimRight(name, "0123456789"))
}

// spelledIn reports whether the line has the option as written, in any case and as a whole word, with what follows
// it fitting.
func (b ban) spelledIn(line string, fits func(after string) bool) bool {
	parts := strings.Split(strings.ToLower(line), strings.ToLower(b.Label))
	for i, after := range parts[1:] {
		startsWord := strings.TrimRightFunc(parts[i], prose.IsWordRune) == parts[i]
		endsWord := strings.TrimLeftFunc(after, prose.IsWordRune) == after
		if startsWord && endsWord && fits(after) {
			return true
		}
	}
	return false
}

const packageManagers = "npm pnpm yarn bun pip pip3 uv poetry pipenv pdm"

// servesChoice reports whether a line names a package manager only to get or to run the chosen one,
// as `uv pip install` does.
func (b ban) servesChoice(line string) bool {
	if !lex.Among(b.Words[0], packageManagers) {
		return false
	}
	return slices.ContainsFunc(prose.PhraseOf(b.decision.Chosen()).Words(), func(word string) bool {
		return lex.Among(word, packageManagers) && prose.PhraseOf(line).Has(prose.List(word))
	})
}

// applies reports whether a use of the option is about the decision's purpose. Named means that it
// is used as a name, as in an import, and so is no chance word. The task counts as context.
func (b ban) applies(file, context string, t task, named bool) bool {
	purpose, scoped := b.decision.Purpose(b.Label)
	if len(purpose) == 0 || b.decision.Only != "" || b.decision.Exempts() != "" {
		// It holds all over its place, so a variable that happens to have the name must not count.
		return named || b.Literal || len(b.Words) > 1 || b.spelledIn(context, followsAName)
	}
	isDistinct := named && !b.IsEveryday()
	inItsFile := slices.Contains(b.decision.Files, file) || shared(purpose, prose.Words(file+" "+language(file))) > 0
	if inItsFile || isDistinct && !scoped {
		return true
	}
	stems, hits := prose.Words(ends(context, 2<<10)), 0
	for _, stem := range purpose {
		if slices.Contains(stems, stem) || t.Terms.has(stem) {
			hits++
		}
	}
	return hits >= min(2, len(purpose)) || hits > 0 && isDistinct
}

// followsAName reports whether code goes on as it does after a module or a program.
func followsAName(after string) bool {
	member, dotted := strings.CutPrefix(after, ".") // And not a full stop.
	hasMember := dotted && strings.TrimLeftFunc(member, prose.IsWordRune) != member
	return hasMember || lex.Starts(after, "(", "::", ":/", " run ", " install")
}
