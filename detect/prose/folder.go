package prose

import "strings"

// Folder returns the folder that a rule such as "use npm in legacy/" is for, or "".
func (c Choice) Folder() string {
	if c.Question != "" || !pathHints.In(c.Answer) || c.Chosen() == "" {
		return ""
	}
	s := spanOf(c.Answer).before(exceptions + ",outside")
	return folderAfter(s, placeWords+",for")
}

// Exempts returns the folder that a rule such as "use pnpm, except in legacy/" leaves out, or "".
func (c Choice) Exempts() string {
	if c.Question != "" || !Marks("except|outside|apart from").In(c.Answer) {
		return ""
	}
	return folderAfter(spanOf(c.Answer), exceptions+",outside,outside of,except in,except under")
}

// GivesLeave reports whether a rule allows something, as "you can edit migrations/seeds/" does.
func (c Choice) GivesLeave() bool {
	return c.Question == "" && leaveOpenings.Opens(strings.ToLower(c.Answer))
}

// folderAfter returns the first folder that follows one of the leads, with no final slash.
func folderAfter(s span, leads List) string {
	for i := range s.words {
		n := leads.opening(s.words[i:])
		at := i + n + List("the,our").skip(s.words[i+n:])
		if n == 0 || at == len(s.words) {
			continue
		}
		name := strings.TrimPrefix(s.text[s.places[at].start:s.places[at].end], "@")
		isPath := isFile(name) && strings.Contains(name, "/") && !strings.Contains(strings.TrimLeft(name, "."), ".")
		if isPath || folderNouns.opening(s.words[at+1:]) > 0 && !thingsAtHand.Has(s.words[at]) {
			return strings.Trim(strings.TrimPrefix(name, "./"), "/")
		}
	}
	return ""
}
