package prose

import (
	"slices"
	"strings"
)

// An Act is the kind of thing that a directive asks for, or forbids.
type Act int

// The acts.
const (
	// OtherAct has a verb that is in no table, or none.
	OtherAct Act = iota
	// Edit is any change at all to its object, so to forbid it is to protect the object.
	Edit
	// Build makes or mends something.
	Build
	// Adopt takes something up, such as a package.
	Adopt
	Remove
	// Reshape is work that takes files and tests away as a matter of course.
	Reshape
	Skip
	// Look changes nothing: it reads, runs or keeps.
	Look
)

func (a Act) String() string {
	return [...]string{"other", "edit", "build", "adopt", "remove", "reshape", "skip", "look"}[a]
}

// Changes reports whether the act is known to change something.
func (a Act) Changes() bool { return a != OtherAct && a != Look }

// A Directive is a request or a prohibition that was understood.
type Directive struct {
	Act Act
	// Verb is in lower case. It is empty in a prohibition such as "stay out of" or "instead of".
	Verb string
	// Object is all that the act is said of, as it was written, and Words are its [Names].
	Object string
	Words  []string
	// Targets are the words for what is itself to be changed, or to be left alone. In "fix the failure that
	// ci.yml shows" and "don't change the port in config.yaml", the file is none.
	Targets   []string
	Forbidden bool
	// Standing means that it outlasts the task in hand. Only [Directives] works it out.
	Standing bool
	// Offer means that it is only proposed, as in "I'll update ci.yml" or "Update ci.yml?".
	// It asks for nothing until it is accepted.
	Offer bool

	// negation has the words that make it a prohibition, such as "do not". An idiom such as "off limits" has none.
	negation string
	// opens means that a prohibition is what its clause is about, and not a rider to something else.
	opens bool
}

// Directives returns the requests and the prohibitions in a text, in order.
func Directives(text string) (all []Directive) {
	var standing []string
	for _, statement := range Statements(text) {
		if statement.Reach == Standing {
			standing = append(standing, statement.Text)
		}
	}
	for _, clause := range Clauses(text) {
		for _, d := range clause.Directives {
			d.Standing = slices.ContainsFunc(standing, func(rule string) bool {
				isInRule := strings.Contains(rule, d.Object) && strings.Contains(strings.ToLower(rule), d.Verb)
				return isInRule && (d.Forbidden || !PhraseOf(rule).Has(offLimits))
			})
			all = append(all, d)
		}
	}
	return all
}

// actOf returns the act of the verb that the words start with, and how many words that verb has.
func actOf(words []string) (act Act, length int) {
	for _, table := range [...]struct {
		act   Act
		verbs List
	}{
		{Edit, editVerbs}, {Build, buildVerbs}, {Adopt, adoptVerbs}, {Remove, removeVerbs},
		{Reshape, reshapeVerbs}, {Skip, skipVerbs}, {Look, lookVerbs},
	} {
		if n := table.verbs.opening(words); n > length {
			act, length = table.act, n
		}
	}
	return act, length
}

// actOfAnyForm is [actOf] for "editing" and "edited" too.
func actOfAnyForm(words []string) (act Act, length int) {
	if len(words) == 0 {
		return OtherAct, 0
	}
	for _, base := range baseForms(words[0]) {
		if act, length := actOf(append([]string{base}, first(words[1:], 2)...)); length > 0 {
			return act, length
		}
	}
	return OtherAct, 0
}

// baseForms returns the word, and each verb that it could be a form of.
func baseForms(word string) []string {
	forms := []string{word}
	for _, ending := range []string{"ing", "ed"} {
		if root, found := strings.CutSuffix(word, ending); found && len(root) > 1 {
			shorter := root[:len(root)-1]
			forms = append(forms, root, root+"e", shorter, shorter+"y")
		}
	}
	return forms
}

// isPath reports whether a word has the form of a file's or a folder's name.
func isPath(word string) bool { return strings.ContainsAny(word, "./") || bareFileNames.Has(word) }

// readOrder reads a clause that opens with its verb, such as "could you update ci.yml".
func readOrder(s span) (Directive, bool) {
	if install, found := readInstall(s); found {
		return install, true
	}
	lead := s.words[:leadIns.skip(s.words)]
	rest := s.from(len(lead))
	act, n := actOf(rest.words)
	if n == 0 && suggesting.HasAny(last(lead, 1)) {
		act, n = actOfAnyForm(rest.words)
	}
	if n == 0 && isUnknownVerb(rest.words) {
		n = 1
	}
	if n == 0 || notForTheAgent.within(rest.words) || auxiliaries.HasAny(first(rest.words[n:], 1)) {
		return Directive{}, false
	}
	object := rest.from(n)
	d := Directive{Act: act, Verb: rest.words[0], Object: object.written(), Words: object.words}
	d.Offer = offers.within(lead) || isQuestioned(s) && !askingPolitely.HasAny(lead)
	if act.Changes() && !noneAtAll.HasAny(first(object.words, 1)) {
		d.Targets = targetsOfOrder(d, object)
	}
	return d, true
}

// readInstall reads a package manager's command, such as "npm i zod" or "run go get example.com/retry".
func readInstall(s span) (Directive, bool) {
	start, end := installCommands.find(s.words)
	if start < 0 || (leadIns+",run").skip(s.words[:start]) < start || offers.within(s.words[:start]) {
		return Directive{}, false
	}
	object := s.from(end)
	d := Directive{Act: Adopt, Verb: "install", Object: object.written(), Words: object.words}
	return d, len(d.Words) > 0 && !functionWords.Has(d.Words[0]) && !isQuestioned(s) && !notForTheAgent.within(d.Words)
}

// isUnknownVerb takes a word for a verb if an object follows it at once, as in "validate the body".
func isUnknownVerb(words []string) bool {
	if len(words) < 2 || !objectOpenings.Has(words[1]) {
		return false
	}
	verb := words[0]
	return !isPath(verb) && !functionWords.Has(verb) && !negations.Has(verb) && isBareVerb(verb)
}

// readWish reads a clause such as "CI should also run the linter" or "ci.yml needs to be updated".
func readWish(s span) (Directive, bool) {
	const longestSubject = 5
	start, end := wishing.find(s.words)
	if start < 1 || start > longestSubject || questionWords.HasAny(s.words[:start]) {
		return Directive{}, false
	}
	rest := s.from(end)
	rest = rest.from(wishFillers.skip(rest.words))
	act, n := actOfAnyForm(rest.words)
	d := Directive{Act: act, Object: s.written(), Words: s.words}
	if n > 0 {
		d.Verb = rest.words[0]
	}
	if subject := withoutFillers(s.words[:start]); len(subject) == 1 && (act.Changes() || d.Verb == "run") {
		d.Targets = subject
		if act == Look {
			d.Act = Build
		}
	}
	return d, len(rest.words) > 0 && !staying.Has(rest.words[0])
}

func withoutFillers(words []string) []string {
	return slices.DeleteFunc(slices.Clone(words), objectFillers.Has)
}
