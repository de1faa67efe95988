package prose

import (
	"slices"
	"strings"
)

// RivalManagers returns the package managers that do the same job as one, or nil if it is none.
func RivalManagers(manager string) []string {
	for _, family := range []List{nodeManagers, pythonManagers} {
		if family.Has(manager) {
			return slices.DeleteFunc(slices.Collect(family.items()), List(manager).Has)
		}
	}
	return nil
}

// managerIn reads "use pnpm, not npm" and "Package manager: uv". It returns "" if the choice is for one purpose.
func managerIn(sentence string) string {
	words := PhraseOf(sentence).Words()
	if hasCondition(sentence) {
		return ""
	}
	for i, word := range words {
		if isPackageManager(word) && choosesManager(words[:i], words[i+1:]) {
			return word
		}
	}
	return ""
}

func choosesManager(before, after []string) bool {
	before = slices.DeleteFunc(slices.Clone(before), managerFillers.Has)
	if (negations + ",avoid,instead").HasAny(last(before, 3)) || formerly.within(before) {
		return false
	}
	for len(after) > 0 && IsNumber(strings.TrimPrefix(after[0], "v")) { // Its version.
		after = after[1:]
	}
	if _, end := List("for,in,inside,under").find(after); end > 0 && wholeProject.opening(after[end:]) == 0 {
		return false
	}
	if List("for,in,inside,under").HasAny(first(before, 1)) && wholeProject.opening(before[1:]) == 0 {
		return false
	}
	isLabelled := joined(last(before, 2)).Has(managerLabels)
	isUsed := managerVerbs.HasAny(last(before, 1)) && (len(after) == 0 || afterManager.opening(after) > 0)
	return isLabelled || isUsed || len(before) == 0 && managerRoles.opening(after) > 0
}

// pathsIn reads "never edit `dist/`" and "`api.gen.go` is generated: do not edit it".
func pathsIn(sentence string) Instruction {
	in := Instruction{Sentence: sentence, SparesNew: Choice{Answer: sentence}.SparesNewFiles()}
	_, words := codeSpans(sentence)
	if readOnly.Has(strings.TrimSpace(string(PhraseOf(words)))) {
		in.Paths = subjectPaths(sentence)
	}
	if PhraseOf(words).Has(pathConditions) {
		return in
	}
	withoutManner := strings.NewReplacer(" by hand", "", " manually", "", " directly", "").Replace(sentence)
	for _, ban := range Prohibitions(withoutManner) {
		if ban.Act != Edit || !editingVerbs.HasAnyForm(ban.Verb) && !PhraseOf(sentence).Has(offLimits) {
			continue
		}
		if hasPurpose(withoutManner, ban) {
			continue
		}
		if isUnnamed(ban) {
			in.Paths = append(in.Paths, subjectPaths(sentence)...)
		}
		for _, target := range ban.Targets {
			if isPath(target) && !isQualifier(sentence, target) {
				in.Paths = append(in.Paths, asWritten(sentence, target))
			}
		}
		folder := strings.Join(last(ban.Words, 1), "")
		if in.SparesNew && len(in.Paths) == 0 && strings.HasSuffix(folder, "/") { // "existing migrations in db/"
			in.Paths = []string{asWritten(sentence, folder)}
		}
	}
	return in
}

// hasPurpose is true of "don't modify tests/ to make them pass", which allows any other edit.
func hasPurpose(sentence string, ban Directive) bool {
	s := spanOf(sentence)
	return slices.ContainsFunc(ban.Words, func(word string) bool {
		at := slices.Index(s.words, word)
		if at < 0 || !isPath(word) {
			return false
		}
		rest := s.from(at + 1)
		rest = rest.from((folderNouns + ",file,files").skip(rest.words))
		return purposes.opening(rest.words) > 0 && groundsOfBan.opening(rest.words) == 0 && !rest.setOff(0)
	})
}

// isQualifier is true of a file that only says where something smaller is, as in "the `package.json` version field".
func isQualifier(sentence, target string) bool {
	s := spanOf(sentence)
	next := slices.Index(s.words, target) + 1
	if next == 0 || next == len(s.words) || s.setOff(next) || strings.ContainsAny(target, "*") {
		return false
	}
	word := s.words[next]
	isRemark := IsFunctionWord(word) || isPath(word) || (unnamedFiles + ",directory,dir,ever,yourself").Has(word)
	return !isRemark && !strings.HasSuffix(target, "/")
}

// isUnnamed is true of "do not edit" and "never edit these files by hand".
func isUnnamed(ban Directive) bool { return unnamedFiles.skip(ban.Words) == len(ban.Words) }

// subjectPaths returns the code that a sentence opens with, after any label.
func subjectPaths(sentence string) []string {
	opening, _, _ := strings.Cut(sentence, "`")
	isLabel := strings.HasSuffix(strings.TrimSpace(opening), ":")
	if !isLabel && !List("the,files,in,under,everything,all").HasAny(last(PhraseOf("the "+opening).Words(), 1)) {
		return nil
	}
	spans, _ := codeSpans(sentence)
	return first(spans, 1)
}

// asWritten gives a path back its capitals and the stars at its ends. "The .sql files" are *.sql.
func asWritten(sentence, target string) string {
	fields := strings.FieldsFunc(sentence, func(r rune) bool { return strings.ContainsRune(" `\"“”(),", r) })
	for i, field := range fields {
		field = strings.TrimRight(field, ".:;!")
		if !strings.EqualFold(strings.Trim(field, "./*"), strings.Trim(target, "./*")) {
			continue
		}
		isExtension := strings.LastIndexAny(field, "./") == 0 && field[0] == '.'
		if isExtension && PhraseOf(strings.Join(first(fields[i+1:], 2), " ")).Has("file,files") {
			return "*" + field
		}
		return field
	}
	return target
}

// listedPaths reads an item under "Never edit these files:", as a lead-in or as a heading.
func (p passage) listedPaths() Instruction {
	leadIn := withoutEmphasis(p.leadIn)
	if leadIn == "" {
		leadIn = withoutEmphasis(p.heading) + ":"
	}
	if !p.isListed || !strings.HasPrefix(p.text, "`") || !strings.HasSuffix(leadIn, ":") {
		return Instruction{}
	}
	forbids := slices.ContainsFunc(Prohibitions(leadIn), func(ban Directive) bool {
		return ban.Act == Edit && editingVerbs.HasAnyForm(ban.Verb) && isUnnamed(ban)
	})
	if !forbids || PhraseOf(leadIn).Has(pathConditions) {
		return Instruction{}
	}
	return Instruction{Sentence: leadIn + " " + withoutEmphasis(p.text), Paths: subjectPaths(p.text)}
}
