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
	prose = slices.DeleteFunc(slices.Clone(prose), func(s sentence) bool { return len(records) == 0 || !s.orders() })
	var lower strings.Builder
	toEdit := make([][]string, len(prose))
	for i, s := range prose {
		lower.WriteString(string(s.said))
		toEdit[i] = s.pathsToEdit()
	}
	for _, r := range records {
		bans := bansIn(r, lower.String())
		i := max(
			slices.IndexFunc(toEdit, func(paths []string) bool {
				return slices.ContainsFunc(paths, func(p string) bool { return protects(r, editing, p) })
			}),
			slices.IndexFunc(prose, func(s sentence) bool {
				return slices.ContainsFunc(bans, func(b ban) bool { return b.proposedIn(s) && b.applies("", s.raw, task{}, len(b.words) == 1) })
			}))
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

const adopting = "use,using,add,install,import,switch,try,adopt,introduce,bring,pull,set up,go,move,migrate,port,change,replace,swap,store,put,keep,save,build,implement,write,rewrite,do,run,send,back"

// orders tells a request from a report, a question about the past, or a pasted line of code.
func (s sentence) orders() bool {
	const wishes = "let,lets,please,want,d like,we should,can you,can we,could you,could we,need to,actually,instead,prefer,rather,go ahead"
	if s.said.has("why,what,explain,compare,did,rejected,ruled out") {
		return false
	}
	return s.said.has(wishes) || slices.ContainsFunc(clauses(strings.Replace(s.raw, ", ", ";", 1)), func(c phrase) bool {
		return c.starts(adopting+","+editing+",fix,patch,just,now,then,also,and,make") && !c.starts("using,import")
	})
}

func (s sentence) pathsToEdit() (paths []string) {
	if s.said.has(editing+",fix,patch,add") && !s.said.has(negations) {
		paths, _ = memory.Mentions(s.raw)
	}
	return paths
}

// proposedIn goes by the words that lead up to the option.
func (b ban) proposedIn(s sentence) bool {
	const (
		toward = "use,using,add,install,import,switch,try,adopt,introduce,to,with,in,into,via,on,up"
		away   = "remove,removing,drop,delete,uninstall,rid,from,off,replace,over,avoid,stop,than,against,about,of,like,mention,mentions"
	)
	if word := b.words[0]; !strings.Contains(string(s.said), word[:min(len(word), 5)]) || !b.in(s.raw) {
		return false
	}
	return slices.ContainsFunc(clauses(s.raw), func(clause phrase) bool {
		word := b.words[0]
		i := strings.Index(string(clause), " "+word[:min(len(word), 5)])
		if i < 0 {
			return false
		}
		before := clause[:i+1]
		for _, word := range slices.Backward(last(before.words(), 4)) {
			if p := phraseOf(word); p.has(away) || p.has(negations) {
				return false
			} else if p.has(toward) {
				return joined(last(before.words(), 8)).has(adopting) && !before.has(negations) && !before.has("remove,drop,delete,stop,avoid,references")
			}
		}
		return false
	})
}
