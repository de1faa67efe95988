package memory

import (
	"slices"
	"strings"

	"beckon/detect/internal/lex"
)

// How long a clause holds.
type holds int

const (
	// A remark is neither a rule nor a request.
	remark holds = iota
	task
	// A limit such as "don't change the tests" ends with the task that it comes with.
	limit
	standing
)

// What the opening of a clause announces.
type opening int

const (
	aCorrection opening = iota + 1
	aRule
)

// reach says how long a clause holds.
func reach(clause string, announced opening) holds {
	lower := strings.Replace(strings.ToLower(strings.TrimRight(clause, ".!"))+" ", "never, ever ", "never ", 1)
	switch {
	case len(clause) > maxRule, strings.HasSuffix(clause, "?"), isPassing(lower):
		return task
	case len(subjectWords(lower)) == 0, isTalk(lower):
		return remark
	case announced == aRule, lex.Starts(lower, "going forward", "as a rule"),
		lex.Has(lower, "from now on", " must never ", " must always ", " is off limits", " are off limits"):
		return standing
	}
	always := lex.Has(lower, "going forward", " in future", " in the future", " this repo", " this project", " this codebase", " ever ", " anywhere ")
	lasting := always || announced == aCorrection
	// "A loop" is one piece of code, and "Postgres" a choice.
	onePiece := lex.Has(lower, "use a ", "use an ", "with a ", " instead of a ", " rather than a ", ", not a ") || isLocal(clause)
	agreed := lex.Starts(lower, "let's use ", "let's go with ", "we'll use ", "we'll go with ", "we will use ") && strings.Contains(lower, " for ") && !strings.Contains(lower, "use the ")
	lower, _ = trimAny(lower, "in this repo, ", "in this project, ", "in this codebase, ", "in this repo ", "in this project ", "in this codebase ")
	lower, _ = trimAny(lower, "you should ", "you must ", "we should ", "we must ", "let's ", "we'll ", "we will ", "i want you to ", "make sure to ", "make sure you ")
	switch {
	case isHabit(lower), always && lex.Starts(lower, "no "), announced == aCorrection && isCorrection(lower) && !onePiece:
		return standing
	case lex.Starts(lower, "don't ", "do not ", "avoid ", "no new "):
		switch {
		case !always && holdsBack(lower):
			return remark
		case lasting || guardsFolder(lower):
			return standing
		}
		return limit
	case lex.Starts(lower, "you can ", "you may ", "it's fine to ", "it is fine to ", "it's ok to ", "it's okay to "):
		if lasting || lex.Has(lower, " now ", " after all ") && !lex.Starts(lower, "you can now ") {
			return standing
		}
	case lex.Starts(lower, "use ", "keep ", "store ", "stick ", "go with ", "switch to ", "switch back ", "go back to "):
		if always || !onePiece && (lasting || agreed || len(rejected(lower)) > 0) {
			return standing
		}
	}
	return task
}

// isHabit reports whether a clause says how things are always done.
func isHabit(lower string) bool {
	if act, found := trimAny(lower, "never ", "always ", "we never ", "we always ", "we don't ", "we do not "); found {
		return isOrder(act)
	}
	if what, found := strings.CutPrefix(lower, "we keep "); found {
		first, _, _ := strings.Cut(what, " ")
		return !strings.HasSuffix(first, "ing") // Not "we keep getting errors".
	}
	if lex.Starts(lower, "all ", "every ") {
		return lex.Has(lower, " must ", " should always ", " have to ", " has to ") && !lex.Has(lower, " pass", " green")
	}
	if lex.Starts(lower, "we're using ", "we are using ", "we're on ", "we are on ") {
		return len(rejected(lower)) > 0 // Or it may only describe where a bug shows.
	}
	return lex.Starts(lower, "don't use ", "do not use ", "stop using ", "prefer ", "i prefer ", "we prefer ", "only use ", "only ever ", "we only ",
		"we decided ", "we agreed ", "we chose ", "we've decided ", "we've agreed ", "we use ", "we store ", "our convention ", "our policy ", "the rule is ")
}

// isCorrection reports whether what follows a "no" says how things are, and not just what to do next.
func isCorrection(lower string) bool {
	act, ours := strings.CutPrefix(lower, "we ")
	things, _, described := strings.Cut(lower, " are ")
	general := described && !lex.Starts(things+" ", "the ", "these ", "those ", "they ", "there ", "you ", "we ", "your ", "some ", "tests ") &&
		lex.Has(lower, " are in ", " are always ", " are never ", " are stored ", " are kept ")
	return general || ours && isOrder(act) || lex.Has(lower, ", not ", ", never ", " must ", " stay ", " stays ", " belongs in ", " belong in ")
}

// holdsBack reports whether a ban only stops the agent's next step, or names nothing that it could go on applying to.
func holdsBack(lower string) bool {
	act, _ := trimAny(lower, "don't ", "do not ", "avoid ")
	verb, object, _ := strings.Cut(act, " ")
	if lex.Among(verb, "push commit merge deploy release publish run start restart open send apply implement fix continue proceed do") {
		return !lex.Has(object, "main ", "master ", "prod", "secret", "without ", "directly")
	}
	object, _, _ = strings.Cut(object, ",")
	return lex.Has(lower, ", just ", ", only ", ", i'll ", ", i will ") ||
		!slices.ContainsFunc(Words(object), func(stem string) bool { return !lex.Among(stem, "anyth els code file chang edit test") })
}

// guardsFolder reports whether a ban names a folder. One of tests is mostly out of bounds for a task, and others for good.
func guardsFolder(lower string) bool {
	files, _ := Mentions(lower)
	return len(files) > 0 && strings.HasSuffix(files[0], "/") && !lex.Has(files[0], "test", "spec")
}

// isPassing reports whether a clause says that it is only for the moment.
func isPassing(lower string) bool {
	return lex.Has(" "+lower, " for now", " this time", " yet ", " yet,", " right now", " this task", " this pr ", " this change", " just now", " today", " until i ", " this once", " temporar")
}

// isTalk reports whether a clause only has the form of a rule.
func isTalk(lower string) bool {
	verb, negative := trimAny(lower, "don't ", "do not ", "never ")
	return negative && lex.Starts(verb, "mind", "worry", "know", "forget", "think", "bother", "stop", "understand", "care", "see ", "hesitate", "apologi", "be ", "ask", "give up")
}

// isOrder tells "always run the tests" from "always fails on CI" and "never got a reply".
func isOrder(rest string) bool {
	verb, _, _ := strings.Cut(rest, " ")
	inflected := strings.HasSuffix(verb, "s") && !strings.HasSuffix(verb, "ss") || strings.HasSuffix(verb, "ing") || strings.HasSuffix(verb, "ed") && verb != "embed"
	adjective := strings.HasSuffix(verb, "ible") || strings.HasSuffix(verb, "able") && !lex.Among(verb, "enable disable")
	return !inflected && !adjective && !lex.Among(verb, "on in at when after with slow empty null zero true false broken wrong same get got see saw seen been had have heard hit need want know care was did said thought knew ran the a an end still")
}

// isLocal reports whether a request is about one place in the code.
func isLocal(clause string) bool {
	_, place, _ := cutAny(clause, " in ", " inside ")
	files, symbols := Mentions(place)
	return len(symbols) > 0 || len(files) > 0 && !strings.HasSuffix(files[0], "/") || lex.Has(strings.TrimRight(clause, ".!")+" ", " here ", " there ", " this ", " that ")
}
