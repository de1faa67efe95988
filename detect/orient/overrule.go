package orient

import (
	"fmt"
	"slices"
	"strings"

	"beckon/detect"
	"beckon/detect/memory"
)

// overrules returns a reminder for each decision that the owner's words go against. The agent may then follow them unhindered.
func (d *Detector) overrules(w World, prose []sentence, records []memory.Record) (found []Finding) {
	const maxReminders, maxWaived = 2, 6
	var lower strings.Builder
	for _, s := range prose {
		lower.WriteString(string(s.said))
	}
	for _, r := range records {
		bans := bansIn(r, lower.String())
		i := slices.IndexFunc(prose, func(s sentence) bool {
			return asksToEdit(r, s) || slices.ContainsFunc(bans, func(b ban) bool { return b.proposedIn(s) && b.applies("", s.raw, d.Task, true) })
		})
		if i < 0 || slices.Contains(d.Waived, keyOf(r)) {
			continue
		}
		if l := d.Ladders[Conflict]; l != nil && slices.Contains(l.Keys, keyOf(r)) {
			found = append(found, d.climb(w, Finding{Mode: Conflict, Verdict: recovered(false)})...)
		}
		if d.Waived = last(append(d.Waived, keyOf(r)), maxWaived); len(found) < maxReminders {
			found = append(found, Finding{Mode: Conflict, Action: detect.Hint, Record: r, Verdict: trouble(keyOf(r), "the request differs from an earlier decision",
				fmt.Sprintf("The request %s differs from the user's earlier decision %s.", quote(prose[i].raw), cite(r)),
				"They may have changed their mind. Do as they now ask, and mention the earlier decision in a line.")})
		}
	}
	return found
}

func asksToEdit(r memory.Record, s sentence) bool {
	return strings.ContainsAny(r.Decision, "/.") && s.said.has(editing+",fix,patch,add") && !s.said.has(negations) && slices.ContainsFunc(strings.Fields(s.raw), func(word string) bool {
		return strings.ContainsAny(word, "/.") && protects(r, strings.Trim(word, "`'\".,@"))
	})
}

// proposedIn goes by the words that lead up to the option.
func (b ban) proposedIn(s sentence) bool {
	const (
		acts   = "use,using,add,install,import,switch,try,adopt,introduce,bring,pull,set up,go,move,migrate,port,change,replace,swap,store,put,keep,save,build,implement,write,rewrite,do,run,send,back"
		toward = "use,using,add,install,import,switch,try,adopt,introduce,bring in,pull in,set up,go with,to,with,in,into,via,on"
		away   = "remove,removing,drop,delete,uninstall,rid,from,off,replace,instead of,rather than,over,avoid,stop,than,against,about,of,like,mention,mentions"
	)
	if s.said.has("why,what,explain,compare,did,rejected,ruled out") {
		return false
	}
	return slices.ContainsFunc(clauses(s.raw), func(clause phrase) bool {
		word := b.words[0]
		i := strings.Index(string(clause), " "+word[:min(len(word), 5)])
		if i < 0 || !b.in(s.raw) {
			return false
		}
		before := clause[:i+1]
		for _, word := range slices.Backward(last(before.words(), 4)) {
			if p := phraseOf(word); p.has(away) || p.has(negations) {
				return false
			} else if p.has(toward) || among(word, "go bring pull") {
				return before.has(acts) && !before.has(negations) && !before.has("remove,drop,delete,stop,avoid,references")
			}
		}
		return false
	})
}
