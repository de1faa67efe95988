package prose

import (
	"slices"
	"strings"
)

// This file reads rules that are written as notes are, with no verb or no path.

// denied returns the option of a rule such as "no lodash" or "no npm, only pnpm".
func denied(rule string) []string {
	option, denies := strings.CutPrefix(strings.ToLower(rule), "no ")
	if !denies {
		return nil
	}
	option = strings.TrimPrefix(Marks(",|;| here| anywhere").Before(option), "more ")
	if words := Names(option); len(words) == 1 {
		return words
	}
	return nil
}

// onlyTool returns the tool of a rule that ends in "only pnpm" or "pnpm only", or "".
func onlyTool(rule string) string {
	if !Marks("only|Only").In(rule) {
		return ""
	}
	said := Names(rule[strings.LastIndexAny(rule, ",;")+1:])
	if len(said) != 2 || !slices.Contains(said, "only") {
		return ""
	}
	return toolNamedBy(strings.Join(said, " "))
}

// frozenPath returns the path of a rule such as "migrations/ is read-only", or "".
func frozenPath(rule string) string {
	if !frozenHints.In(rule) {
		return ""
	}
	s := spanOf(rule)
	state, end := frozen.find(s.words)
	if state < 2 || !copulas.Has(s.words[state-1]) || end < len(s.words) && !s.setOff(end) {
		return ""
	}
	subject := s.upTo(state).before(copulas)
	if len(withoutFillers(subject.words)) != 1 {
		return ""
	}
	if bans := withFolders(Bans{forbid(Edit, "", subject)}).OfFiles(); len(bans) > 0 {
		return bans[0].Targets[0]
	}
	return ""
}

// withFolders takes "existing migrations" for migrations/, where a kind of file has a folder of its name.
func withFolders(bans Bans) Bans {
	for i, ban := range bans {
		object, _, _ := strings.Cut(ban.Object, ",")
		named := slices.DeleteFunc(withoutFillers(Names(object)), (existingWords + ",already").Has)
		if len(named) == 1 && ownFolders.Has(named[0]) {
			bans[i].Targets = append(ban.Targets, named[0]+"/")
		}
	}
	return bans
}

// isFrozenFolder leaves out a folder such as /tmp/, which is the machine's.
func isFrozenFolder(rule string) bool {
	path := frozenPath(rule)
	return strings.HasSuffix(path, "/") && !strings.HasPrefix(path, "/")
}
