package prose

import (
	"slices"
	"strings"
)

// Gate is an act that a check must come before.
type Gate string

// The gates.
const (
	AtCommit      Gate = "commit"
	AtPush        Gate = "push"
	AtPullRequest Gate = "pull request"
)

// An Instruction is a sentence of a file such as AGENTS.md that may be a rule. It has one of Commands, Manager
// and Paths. Whether those are real commands and paths is for the caller to see.
type Instruction struct {
	Sentence string
	Line     int
	// Commands must pass Before each of the gates.
	Commands []string
	Before   []Gate
	// Unmarked means that nothing marks the commands as code, so they may be plain English.
	Unmarked bool
	// Manager is the project's package manager.
	Manager string
	// Paths are not to be edited. SparesNew means that files may be added there.
	Paths     []string
	SparesNew bool
}

// Instructions reads a file in Markdown. It passes over a rule with a condition, since it could not tell when
// that holds.
func Instructions(markdown string) (found []Instruction) {
	for _, p := range passagesOf(markdown) {
		wordsRead := 0
		add := func(in Instruction) {
			if len(in.Commands) > 0 || in.Manager != "" || len(in.Paths) > 0 {
				in.Line = p.lineAfter(wordsRead)
				found = append(found, in)
			}
		}
		if !p.isCode {
			p.text = withoutStruck(p.text)
		}
		if !p.warnsOf(p.text) {
			add(p.listedCheck())
		}
		if p.isCode {
			continue
		}
		add(p.listedPaths())
		for _, sentence := range p.sentences() {
			isWarning := p.warnsOf(sentence)
			for _, duty := range dutiesIn(sentence) {
				if !isWarning {
					add(checkIn(sentence, duty))
				}
			}
			add(pathsIn(sentence))
			if !hasCondition(p.leadIn) && !isWarning {
				add(Instruction{Sentence: sentence, Manager: managerIn(sentence)})
			}
			wordsRead += len(strings.Fields(sentence))
		}
	}
	return found
}

// hasCondition looks only at the words outside code.
func hasCondition(sentence string) bool {
	_, words := codeSpans(sentence)
	return PhraseOf(words).Has(ruleConditions)
}

// dutiesIn cuts a sentence that has a gate for each of its checks. Any other part after a semicolon is a remark.
func dutiesIn(sentence string) (duties []string) {
	isDuty := func(part string) bool { return strings.Contains(part, "`") && len(requiredBefore(part)) > 0 }
	for i, part := range strings.Split(sentence, "; ") {
		words := PhraseOf(part).Words()
		isOrder := (runVerbs + "," + gateOpenings).HasAny(first(words[(leadIns+",always").skip(words):], 1))
		if i > 0 && (!isOrder || hasCondition(sentence)) {
			continue
		}
		one, other, _ := Marks(", and |, then | and run ").Cut(part)
		if isDuty(one) && isDuty(other) {
			duties = append(duties, one, other)
		} else {
			duties = append(duties, part)
		}
	}
	return duties
}

// checkIn reads "run `make lint` before every commit" and "never push without running `make test`".
func checkIn(whole, sentence string) Instruction {
	in := Instruction{Sentence: whole}
	in.Before = requiredBefore(sentence)
	if len(in.Before) == 0 {
		return in
	}
	ordered, _, _ := strings.Cut(sentence, " (") // What is in brackets explains, unless it is the only command.
	if strings.Contains(ordered, "` or `") {     // Either will do, which no rule can say.
		return Instruction{}
	}
	in.Commands, _ = codeSpans(ordered)
	if len(in.Commands) == 0 {
		in.Commands, _ = codeSpans(sentence)
	}
	if len(in.Commands) == 0 {
		in.Commands, in.Unmarked = bareCommands(sentence), true
	}
	return in
}

// bareCommands returns what follows "run" in a sentence with no backticks.
func bareCommands(sentence string) (commands []string) {
	words := strings.Fields(strings.ReplaceAll(sentence, ",", " and"))
	verb := slices.IndexFunc(words, func(word string) bool { return runVerbs.Has(strings.ToLower(word)) })
	if verb < 0 {
		return nil
	}
	words = words[verb+1:]
	if end := slices.IndexFunc(words, bareCommandEnds.Has); end >= 0 {
		words = words[:end]
	}
	for command := range strings.SplitSeq(strings.Join(words, " "), " and ") {
		if !strings.HasSuffix(command, "...") {
			command = strings.TrimRight(command, ".!")
		}
		commands = append(commands, strings.Trim(command, `"'“”‘`))
	}
	return commands
}

// requiredBefore returns the gates of a sentence that makes something a duty before them.
func requiredBefore(sentence string) []Gate {
	_, rest := codeSpans(strings.ReplaceAll(sentence, "`git ", "git `x` "))
	said := PhraseOf(rest)
	words := said.Words()
	if said.Has(ruleConditions) || said.Has(doneByItself) {
		return nil
	}
	if _, end := commanding.find(words); end > 0 && said.Has("without,until") {
		return gatesAt(words[end:])
	}
	if said.Has(notRequired) {
		return nil
	}
	for i := range words {
		gates := gatesAt(words[i+gateOpenings.opening(words[i:]):])
		if gateOpenings.opening(words[i:]) > 0 && len(gates) > 0 {
			return gates
		}
	}
	return nil
}

// gatesAt reads "every commit or push" at the start of some words.
func gatesAt(words []string) (gates []Gate) {
	for {
		words = words[gateFillers.skip(words):]
		var gate Gate
		switch {
		case commitWords.opening(words) > 0:
			gate = AtCommit
		case pushWords.opening(words) > 0:
			gate = AtPush
		case pullRequestWords.opening(words) > 0:
			gate = AtPullRequest
		default:
			return gates
		}
		if !slices.Contains(gates, gate) {
			gates = append(gates, gate)
		}
		words = words[(commitWords + "," + pushWords + "," + pullRequestWords).opening(words):]
	}
}

// listedCheck reads an item or a line of code under "Before committing:", as a lead-in or as a heading.
func (p passage) listedCheck() Instruction {
	if !p.isCode && !p.isListed && !runVerbs.HasAny(first(PhraseOf(p.text).Words(), 2)) {
		return Instruction{}
	}
	in := p.duty()
	if len(in.Before) == 0 || hasCondition(p.text) {
		return Instruction{}
	}
	if p.isCode {
		in.Commands = []string{strings.TrimPrefix(p.text, "$ ")}
	} else if spans, rest := codeSpans(p.text); !PhraseOf(rest).Has(notRequired) {
		in.Commands = first(spans, 1)
	}
	in.Sentence += " " + withoutEmphasis(p.text)
	return in
}

// duty returns the lead-in or the heading that makes a duty of a passage, with its gates. A heading does so only for
// the first list or code under it.
func (p passage) duty() Instruction {
	leadIn := strings.Join(last(passage{text: p.leadIn}.sentences(), 1), "")
	named, _ := codeSpans(leadIn)
	if gates := requiredBefore(leadIn); len(gates) > 0 {
		if len(named) > 0 || !p.isCode && !strings.HasSuffix(leadIn, ":") { // The lead-in is a rule by itself.
			return Instruction{}
		}
		return Instruction{Sentence: leadIn, Before: gates}
	}
	said := PhraseOf(leadIn)
	if p.isAfterword || said.starts(ruleConditions+",for") || said.Has(doneByItself) {
		return Instruction{}
	}
	return Instruction{Sentence: withoutEmphasis(p.heading) + ":", Before: requiredBefore(p.heading)}
}

// WaivesChecks reports whether the owner's words let work go in unchecked: "skip the tests", "commit without lint".
func WaivesChecks(text string) bool {
	return strings.Contains(text, "--no-verify") || anyPhrase(OwnWords(text), func(p Phrase) bool {
		words := p.Words()
		start, end := waiving.find(words)
		return start >= 0 && !negations.HasAny(words[:start]) && checkNouns.HasAnyForm(first(words[end:], 4)...)
	})
}
