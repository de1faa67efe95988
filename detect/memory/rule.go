package memory

import "strings"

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

// reach says how long a clause holds. A marked one was announced as a correction or a rule.
func reach(clause string, marked bool) holds {
	lower := strings.ToLower(strings.TrimRight(clause, ".!")) + " "
	general := containsAny(lower, "from now on", "going forward", " in future", " in the future", "as a rule", " this repo", " this project", " this codebase", " ever ", " anywhere ")
	switch {
	case len(clause) > maxRule, strings.HasSuffix(clause, "?"), isPassing(lower):
		return task
	case len(subjectWords(lower)) == 0, isTalk(lower):
		return remark
	case startsWith(lower, "from now on", "going forward", "as a rule"), containsAny(lower, " from now on ", " must never ", " must always ", " is off limits", " are off limits"):
		return standing
	}
	lower, ours := trimAny(lower, "in this repo, ", "in this project, ", "in this codebase, ", "in this repo ", "in this project ", "in this codebase ")
	lower, addressed := trimAny(lower, "you should ", "you must ", "we should ", "we must ", "let's ", "i want you to ", "make sure to ", "make sure you ")
	_, verb, _ := strings.Cut(strings.TrimPrefix(lower, "we "), " ")
	chooses := startsWith(lower, "use ", "keep ", "store ", "stick ", "go with ", "switch to ", "switch back ", "go back to ")
	switch {
	case startsWith(lower, "never ", "always ", "we never ", "we always "):
		if isOrder(verb) {
			return standing
		}
	case startsWith(lower, "don't use ", "do not use ", "stop using ", "prefer ", "i prefer ", "we prefer ", "only use ", "only ever ", "we only ", "we don't use ", "we do not use ",
		"we decided ", "we agreed ", "we chose ", "we've decided ", "we've agreed ", "we use ", "we keep ", "we store ", "our convention ", "our policy ", "the rule is "):
		if next, _, _ := strings.Cut(verb, " "); !startsWith(lower, "we keep ") || !strings.HasSuffix(next, "ing") { // Not "we keep getting errors".
			return standing
		}
	case startsWith(lower, "don't ", "do not ", "avoid "):
		if marked || general || ours {
			return standing
		}
		return limit
	case startsWith(lower, "you can ", "you may ", "it's fine to ", "it is fine to ", "it's ok to ", "it's okay to "):
		if general || containsAny(lower, " now ", " after all ") && !startsWith(lower, "you can now ") {
			return standing
		}
	case chooses && (marked || general || ours), marked && !addressed && (startsWith(lower, "we ") && isOrder(lower[3:]) || containsAny(lower, ", not ")):
		return standing
	case chooses && len(rejected(lower)) > 0 && !isLocal(clause):
		return standing
	}
	return task
}

// isPassing reports whether a clause says that it is only for the moment.
func isPassing(lower string) bool {
	return containsAny(" "+lower, " for now", " this time", " yet ", " yet,", " right now", " this task", " this pr ", " this change", " just now", " today", " until i ", " this once", " temporar")
}

// isTalk reports whether a clause only has the form of a rule.
func isTalk(lower string) bool {
	verb, negative := trimAny(lower, "don't ", "do not ", "never ")
	return negative && startsWith(verb, "mind", "worry", "know", "forget", "think", "bother", "stop", "understand", "care", "see ", "hesitate", "apologi", "be ", "ask", "give up")
}

// isOrder tells "always run the tests" from "always fails on CI" and "never got a reply".
func isOrder(rest string) bool {
	verb, _, _ := strings.Cut(rest, " ")
	inflected := strings.HasSuffix(verb, "s") && !strings.HasSuffix(verb, "ss") || strings.HasSuffix(verb, "ing") || strings.HasSuffix(verb, "ed") && verb != "embed"
	return !inflected && !among(verb, "get got see saw seen been had have heard hit need want was did said thought knew ran the a an end still")
}

// isLocal reports whether a request is about one place in the code.
func isLocal(clause string) bool {
	_, place, _ := cutAny(clause, " in ", " inside ")
	files, symbols := Mentions(place)
	return len(symbols) > 0 || len(files) > 0 && !strings.HasSuffix(files[0], "/") || containsAny(strings.TrimRight(clause, ".!")+" ", " here ", " there ", " this ", " that ")
}
