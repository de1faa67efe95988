package prose

import (
	"slices"
	"strings"
	"unicode"
)

// A Sentence is one sentence of prose, or one item of a list.
type Sentence struct {
	// Text is as it was written, without a bullet or bold marks.
	Text string
	// said leaves out what is in double quotes.
	said Phrase
	// under is the heading or the lead-in of the list that the sentence is in.
	under string
	// quoted means that it is in a block of code or a quotation.
	quoted bool
	// looksPasted means that its line has the look of code, a log or a heading.
	looksPasted bool
}

// Sentences leaves out blocks of code and quoted lines, which are not the writer's own words.
func Sentences(text string) []Sentence {
	sentences := slices.DeleteFunc(allSentences(text), func(s Sentence) bool { return s.quoted })
	for i, s := range sentences {
		sentences[i].said = PhraseOf(unquoted(s.Text))
	}
	return sentences
}

// PlainSentences is stricter than [Sentences]: it also leaves out headings, and what looks like code or a log.
func PlainSentences(text string) (plain []string) {
	for _, s := range allSentences(text) {
		if !s.quoted && !s.looksPasted {
			plain = append(plain, s.Text)
		}
	}
	return plain
}

// OwnWords returns the sentences at the two ends of a prompt. The middle of a long one is mostly pasted.
func OwnWords(prompt string) []Sentence {
	const each = 12
	all := Sentences(prompt)
	if len(all) <= 2*each {
		return all
	}
	return slices.Delete(all, each, len(all)-each)
}

// Asks reports whether the sentence is a question.
func (s Sentence) Asks() bool { return strings.HasSuffix(strings.TrimRight(s.Text, "*_) "), "?") }

func allSentences(text string) (all []Sentence) {
	var (
		fenced bool
		under  string
	)
	for _, line := range unwrappedLines(text) {
		trimmed := strings.TrimSpace(line)
		isFence := fences.Opens(trimmed)
		if isFence && strings.Count(trimmed, trimmed[:3]) == 1 {
			fenced = !fenced
		}
		if trimmed == "" {
			continue
		}
		if isFence || fenced || trimmed[0] == '>' {
			all = append(all, Sentence{Text: trimmed, quoted: true})
			continue
		}
		item := TrimBullet(trimmed)
		heads := trimmed[0] == '#' || strings.HasSuffix(strings.TrimRight(trimmed, "*"), ":")
		if heads || item == trimmed && !strings.ContainsAny(trimmed[:1], "-*0123456789") {
			under = ""
		}
		looksPasted := indents.Opens(line) || codeOpenings.Opens(trimmed) || isLog(trimmed)
		for _, sentence := range splitSentences(strings.ReplaceAll(item, "**", "")) {
			all = append(all, Sentence{Text: sentence, under: under, looksPasted: looksPasted})
		}
		if heads && len(all) > 0 {
			under = all[len(all)-1].Text
		}
	}
	return all
}

// unwrappedLines joins a line that breaks off in mid-sentence to the next, so that "do not" keeps its verb.
func unwrappedLines(text string) (lines []string) {
	const longest = 1000
	text = strings.ReplaceAll(strings.ReplaceAll(text, "’", "'"), "\ufeff", "")
	breaksOff := false
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, " \t\r\n")
		trimmed := strings.TrimSpace(line)
		goesOn := trimmed != "" && TrimBullet(trimmed) == trimmed && !(fences + "|#|>").Opens(trimmed)
		if breaksOff && goesOn {
			lines[len(lines)-1] += " " + trimmed
		} else {
			lines = append(lines, line)
		}
		lastWord := strings.ToLower(trimmed[strings.LastIndexByte(trimmed, ' ')+1:])
		dangles := danglingWords.Has(lastWord) || strings.HasSuffix(lastWord, "n't")
		breaksOff = dangles && len(lines[len(lines)-1]) < longest && !fences.Opens(trimmed)
	}
	return lines
}

func splitSentences(line string) (sentences []string) {
	add := func(sentence string) {
		sentence = strings.TrimSpace(sentence)
		if sentence != "" {
			sentences = append(sentences, sentence)
		}
	}
	start, quoted := 0, false
	hasQuotes := strings.Count(line, `"`)%2 == 0 // A lone one may be inches.
	for i, r := range line {
		switch {
		case r == '"':
			quoted = hasQuotes && !quoted
		case quoted:
		case r == '。', endsSentence(line, i):
			end := i + len(string(r))
			add(line[start:end])
			start = end
		}
	}
	add(line[start:])
	return sentences
}

func endsSentence(line string, i int) bool {
	if i == 0 || strings.IndexByte(".!?", line[i]) < 0 || !strings.HasPrefix(line[i+1:], " ") {
		return false
	}
	word := strings.TrimLeft(line[strings.LastIndexByte(line[:i], ' ')+1:i], "(")
	return line[i-1] != '.' && !abbreviations.Has(strings.ToLower(word))
}

func isLog(line string) bool {
	stamped := len(line) > 8 && strings.Trim(line[:8], "0123456789-:/[ ") == ""
	located := sourceLocations.In(line) && strings.Count(line, ":") > 2
	return stamped || located || logLevels.In(line) || logOpenings.Opens(line)
}

// TrimBullet drops the bullet or the number of an item of a list.
func TrimBullet(line string) string {
	if mark, rest, _ := strings.Cut(line, " "); bullets.Has(strings.TrimLeftFunc(mark, unicode.IsDigit)) {
		return strings.TrimSpace(rest)
	}
	return line
}

// unquoted blanks what is in double quotes.
func unquoted(s string) string {
	quoted := false
	return strings.Map(func(r rune) rune {
		if r == '"' || r == '“' || r == '”' {
			quoted = !quoted
		}
		if quoted {
			return ' '
		}
		return r
	}, s)
}

// thoughts cuts a sentence where a new thought begins, so that a "not" in one does not reach the next.
func thoughts(sentence string) []string {
	for joint := range thoughtJoints.items() {
		sentence = strings.ReplaceAll(sentence, joint, ";")
	}
	return strings.Split(sentence, ";")
}

// phrases returns each of a sentence's [thoughts] as a phrase.
func phrases(sentence string) (all []Phrase) {
	for _, thought := range thoughts(sentence) {
		all = append(all, PhraseOf(thought))
	}
	return all
}

func anyPhrase(sentences []Sentence, holds func(Phrase) bool) bool {
	return slices.ContainsFunc(sentences, func(s Sentence) bool { return slices.ContainsFunc(phrases(s.Text), holds) })
}

// IsForeign reports whether a text is in a language other than English.
func IsForeign(text string) bool {
	letters, notLatin := 0, 0
	for _, r := range text {
		if unicode.IsLetter(r) {
			letters++
			if !unicode.Is(unicode.Latin, r) {
				notLatin++
			}
		}
	}
	lean := 0
	for _, word := range Names(text) {
		if foreignWords.Has(word) {
			lean++
		} else if functionWords.Has(word) {
			lean--
		}
	}
	return 8*notLatin > letters || lean > 0
}
