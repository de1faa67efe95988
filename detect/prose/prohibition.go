package prose

import (
	"slices"
	"strings"
)

// Bans are directives that forbid.
type Bans []Directive

// Prohibitions returns the directives of a text that forbid something. It does less work than [Clauses].
func Prohibitions(text string) (bans Bans) {
	for _, sentence := range allSentences(text) {
		if sentence.quoted {
			continue
		}
		for _, clause := range clausesOf(sentence, readBans) {
			bans = append(bans, clause.Directives...)
		}
	}
	return bans
}

func readBans(s span) Clause {
	bans, _ := readProhibition(s)
	return Clause{Directives: bans}
}

// OfFiles returns the prohibitions that keep a path from being changed, moved or deleted.
func (bans Bans) OfFiles() (kept Bans) {
	for _, d := range bans {
		d.Targets = slices.DeleteFunc(slices.Clone(d.Targets), func(target string) bool { return !isPath(target) })
		if len(d.Targets) > 0 && (d.Act == Edit || d.Act == Remove || movingVerbs.HasAnyForm(d.Verb)) {
			kept = append(kept, d)
		}
	}
	return kept
}

// readProhibition is the one reader of prohibitions. It returns those of a clause, and the word at which they
// start, which is the clause's length if there is none.
func readProhibition(s span) (bans []Directive, start int) {
	if object, start, found := keptAsItIs(s); found {
		ban := forbid(Edit, "", object)
		ban.opens = leadIns.skip(s.words) >= start
		return []Directive{ban}, start
	}
	for i := range s.words {
		if bans := prohibitionAt(s, i); len(bans) > 0 {
			bans[0].opens = bans[0].opens || leadIns.skip(s.words) >= i
			return bans, i
		}
	}
	return nil, len(s.words)
}

// prohibitionAt reads a prohibition whose first word is the given one.
func prohibitionAt(s span, i int) []Directive {
	words := s.words[i:]
	if n := keepingAway.opening(words); n > 0 {
		return []Directive{forbid(Edit, "", s.from(i+n))}
	}
	if n := passingOver.opening(words); n > 0 {
		return []Directive{forbid(Adopt, "", s.from(i+n))}
	}
	if n := exceptions.opening(words); n > 0 && slices.ContainsFunc(first(withoutFillers(words[n:]), 1), isPath) {
		ban := forbid(Edit, "", s.from(i+n))
		ban.negation = "except"
		return []Directive{ban}
	}
	if i > 0 && s.setOff(i) && contrasting.Has(words[0]) && !opensWithVerb(words[1:]) { // "Use pnpm, not npm."
		return []Directive{forbid(Adopt, "", s.from(i+1))}
	}
	n := negationAt(s, i)
	if n == 0 {
		return nil
	}
	rest := s.from(i + n)
	rest = rest.from(banFillers.skip(rest.words))
	if figuresOfSpeech.opening(rest.words) > 0 {
		return nil
	}
	bans := forbiddenActs(rest)
	for k := range bans {
		bans[k].negation = strings.Join(words[:n], " ")
	}
	ban := &bans[0]
	passive := slices.Contains(s.words[i:len(s.words)-len(rest.words)], "be")
	ofSubject := passive || len(ban.Words) == 0 && obliging.Has(words[0])
	subject := s.slice(leadIns.skip(s.words[:i]), i)
	switch {
	case ban.Verb == "" && words[0] == "avoid":
		ban.Act = Adopt
	case ban.Verb == "" && words[0] == "not": // "Yes, but not ci.yml."
		ban.Act = Edit
	case ban.Verb != "" && len(subject.words) > 0 && ofSubject: // "ci.yml must not be changed."
		protection := forbid(ban.Act, ban.Verb, subject)
		protection.negation, protection.opens = ban.negation, true
		return []Directive{protection}
	}
	return bans
}

// negationAt returns how many words there are in a negation that forbids, or 0.
func negationAt(s span, i int) int {
	words := s.words[i:]
	if n := (forbidding + "," + refraining).opening(words); n > 0 {
		return n
	}
	if n := promisingNot.opening(words); n > 0 {
		if act, _ := actOf(words[n:]); act == Edit {
			return n
		}
	}
	if len(words) < 2 || s.setOff(i+1) {
		return 0
	}
	opens := i == 0 || s.setOff(i) || s.words[i-1] == "but"
	stops := words[0] == "stop" && strings.HasSuffix(words[1], "ing")
	denies := words[0] == "no" || words[0] == "not"
	if opens && denies || stops && leadIns.skip(s.words) >= i {
		return 1
	}
	return 0
}

func opensWithVerb(words []string) bool {
	_, n := actOf(words)
	return n > 0 || isUnknownVerb(words)
}

// forbiddenActs reads what follows a negation. It gives a directive for each verb of "edit or delete a.go".
func forbiddenActs(s span) []Directive {
	act, n := actOfAnyForm(s.words)
	verb := strings.Join(first(s.words, min(n, 1)), "")
	for i := max(n, 1); i < len(s.words); i++ {
		joins := listJoints.Has(s.words[i-1]) || s.setOff(i)
		_, length := actOfAnyForm(s.words[i:])
		if !joins || length == 0 || i+length == len(s.words) {
			continue
		}
		others := forbiddenActs(s.from(i))
		object := s.slice(n, i)
		if listJoints.HasAny(last(object.words, 1)) {
			object = object.upTo(len(object.words) - 1)
		}
		ban := forbid(act, verb, object)
		if len(object.words) == 0 {
			ban.Object, ban.Words, ban.Targets = others[0].Object, others[0].Words, others[0].Targets
		}
		return append([]Directive{ban}, others...)
	}
	return []Directive{forbid(act, verb, s.from(n))}
}

// keptAsItIs reads "leave X alone", "X must stay as it is" and "X is off limits".
func keptAsItIs(s span) (object span, start int, found bool) {
	if state, _ := unchanged.find(s.words); state > 0 {
		if verb, end := leaving.find(s.words[:state]); verb >= 0 && !negations.HasAny(s.words[:verb]) {
			return s.slice(end, state), verb, true
		}
		if verb, end := mustStay.find(s.words[:state]); end == state {
			start = subjectStart(s, verb)
			return s.slice(start, verb), start, true
		}
	}
	state, _ := offLimits.find(s.words)
	if state < 0 || negations.HasAny(last(s.words[:state], 2)) {
		return span{}, 0, false
	}
	end := state
	for end > 0 && copulas.Has(s.words[end-1]) {
		end--
	}
	start = subjectStart(s, end)
	return s.slice(start, end), start, true
}

// subjectStart finds the subject that ends at a word. In "fix a.go, ci.yml is off limits", a.go is no part of it.
func subjectStart(s span, end int) int {
	if order, isOrder := readOrder(s); !isOrder || order.Act == OtherAct {
		return min(leadIns.skip(s.words), end)
	}
	for i := end - 1; i > 0; i-- {
		if s.setOff(i) || listJoints.Has(s.words[i-1]) {
			return i
		}
	}
	return 0
}

func forbid(act Act, verb string, object span) Directive {
	return Directive{
		Act: act, Verb: verb, Object: object.written(), Words: object.words,
		Targets: targetsOfBan(object), Forbidden: true,
	}
}

// targetsOfBan returns the paths of an object, and each thing that it names in one word, such as "CI". A word that
// is said to be a folder gets a slash. "The port in config.yaml" has none, but "anything in db/" has db/.
func targetsOfBan(object span) (targets []string) {
	object = object.before(banEnds)
	if place, end := (placeWords + ",to,from,of").find(object.words); place >= 0 {
		head := object.words[:place]
		if len(withoutFillers(head)) == 0 || wholeFiles.HasAny(head) {
			return targetsOfBan(object.from(end))
		}
		object = object.upTo(place)
		if !slices.ContainsFunc(head, isPath) {
			return nil
		}
	}
	start := 0
	for i := 1; i <= len(object.words); i++ {
		if i < len(object.words) && !object.setOff(i) && !listJoints.Has(object.words[i]) {
			continue
		}
		item := object.words[start:i]
		named := slices.DeleteFunc(withoutFillers(item), listJoints.Has)
		paths := slices.DeleteFunc(slices.Clone(named), func(word string) bool { return !isPath(word) })
		switch {
		case slices.Contains(item, "s"): // "a.go's API" is a part of the file.
		case start > 0 && (len(named) > 1 || nextSteps.HasAny(named)): // It is a remark, and no item of the list.
			return targets
		case len(paths) > 0:
			targets = append(targets, paths...)
		case len(named) > 0 && folderNouns.HasAny(item):
			targets = append(targets, named[len(named)-1]+"/")
		case len(named) == 1:
			targets = append(targets, named[0])
		}
		start = i
	}
	return targets
}
