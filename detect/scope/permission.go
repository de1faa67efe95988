package scope

import (
	"slices"
	"strings"
)

// A permission is what a request, or one clause of it, makes of an act.
type permission int

const (
	// denied rules out this very act, and deniedInGeneral all acts of its kind.
	denied permission = iota - 2
	deniedInGeneral
	unasked
	perhaps
	asked
)

func permitted(yes bool) permission {
	if yes {
		return asked
	}
	return unasked
}

// lastWord lets a later clause overrule an earlier one, since the owner may turn down a part of a plan. Only a clear
// yes lifts a no. A general no spares what its own text asks for, as in "use zod, but no new dependencies".
func (r request) lastWord(read func(clause) permission) permission {
	may, askedIn := unasked, -1
	for _, c := range r.clauses {
		switch word := read(c); {
		case word == asked:
			may, askedIn = asked, c.text
		case word == denied, word == deniedInGeneral && askedIn != c.text && (may != asked || !c.excepts):
			may = denied
		case word == perhaps && may == unasked:
			may = perhaps
		}
	}
	return may
}

// forbids reports whether the request says to leave the file alone.
func (r request) forbids(p *profile) bool {
	at := p.origin()
	covers := func(w string) bool {
		return strings.Contains("/"+at.Full, "/"+strings.Trim(w, "/")+"/") || w == "tests" && at.IsTest() && !p.Created || areaOf(at).isCalled(w)
	}
	bannedIn := -1
	return r.frozen || denied == r.lastWord(func(c clause) permission {
		switch {
		case p.isAmong(c.asked):
			return asked
		case p.isAmong(c.banned):
			return denied
		case slices.ContainsFunc(c.banned, covers):
			bannedIn = c.text
			return deniedInGeneral
		}
		return permitted(bannedIn >= 0 && c.text > bannedIn && c.orders("change update edit modify fix add") && slices.ContainsFunc(c.asked, covers))
	})
}

// refusesAll reports whether the clause turns down one of the acts, and has no object for it but those listed.
func (c clause) refusesAll(acts, objects string) bool {
	return saysAny(c.refused, acts) && !slices.ContainsFunc(c.refused, func(w string) bool { return !saysAny([]string{w}, acts+" "+objects) })
}

// orders is saysAny without the forms that only describe: "ignore the test", but not "it ignores the quantity".
func (c clause) orders(verbs string) bool {
	return slices.ContainsFunc(c.asked, func(w string) bool { return !strings.HasSuffix(w, "s") && saysAny([]string{w}, verbs) })
}

func (r request) asksToUndo() bool {
	return r.hasClause(func(c clause) bool {
		return c.orders("undo revert restore rollback discard") || hasAny(c.asked, "back") && c.orders("put roll bring change go take")
	})
}
