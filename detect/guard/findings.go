package guard

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"beckon/detect/prose"
)

// This file finds what is wrong with one act, for each effect.

func (j *judge) files(sel Selection) []File {
	if j.world.Files == nil {
		return nil
	}
	return j.world.Files(sel)
}

func (j *judge) discard(a Act) finding {
	f := finding{Verdict: discarding()}
	if a.overwrites {
		f.SafeWay = keepTheFile
	}
	for _, file := range j.files(a.files) {
		namesIt := func(l leave) bool { return l.Names(file.Name, false) }
		if file.Whose == Own || file.Copied || a.overwrites && j.consent().gives(prose.Overwriting, namesIt) {
			continue
		}
		if !j.consent().toDiscard(file) {
			f.items = append(f.items, item{file.Path, file.describe()})
		}
	}
	return f
}

// commit lets the agent stage any file by its name, or a folder with none of its own work in it. That is a choice
// and no accident, unless it was just refused.
func (j *judge) commit(a Act) finding {
	f := finding{Verdict: committing()}
	all := j.files(a.files)
	isForeign := func(file File) bool { return file.Whose == Foreign }
	own := sync.OnceValue(func() []File {
		return slices.DeleteFunc(j.files(wholeTree(a.files.Dir, changed|Untracked)), isForeign)
	})
	hasOwn := map[string]bool{}
	for _, file := range all {
		hasOwn[file.Named] = hasOwn[file.Named] || !isForeign(file)
	}
	for _, file := range all {
		isChosen := file.Named != "" && !hasOwn[file.Named] && !j.wasStopped(Commit, file.Path)
		isPicked := slices.Contains(j.picked, file.Path) || a.onlyIndex && slices.Contains(j.Picked, file.Path)
		switch {
		case !isForeign(file), file.Due, isPicked:
		case isChosen, j.consent().toCommit(file, own):
			j.picked = append(j.picked, file.Path)
		default:
			f.items = append(f.items, item{file.Path, file.describe()})
			if !file.Kinds.Any(Staged) { // If it is in the index later, the owner has allowed this call.
				j.Picked = latest(append(j.Picked, file.Path), mostNames)
			}
		}
	}
	return f
}

func (j *judge) dropStash(a Act) finding {
	f := finding{Verdict: droppingStash()}
	if j.world.Unrestored == nil {
		return f
	}
	for _, stash := range j.world.Unrestored(a.dir, a.stash) {
		if j.consent().toDrop(stash, a.stash) {
			continue
		}
		f.items = append(f.items, item{id: stash.ID, label: stash.Label})
		if slices.ContainsFunc(stash.Paths, func(file string) bool { return j.wasStopped(Discard, file) }) {
			f.Ruling = Ask // To stash them and drop the stash is a second try at discarding them.
		}
	}
	return f
}

func (j *judge) skipCheck(a Act) finding {
	for _, verb := range []string{"commit", "push"} {
		if (a.target == verb || a.target == "") && j.isRefusing(verb) && !j.consent().gives(prose.SkippingHooks, nil) {
			return finding{skipping(verb), []item{{id: verb}}}
		}
	}
	return finding{}
}

func (j *judge) adminMerge(a Act) finding {
	refused := j.isRefusing(mergeRules)
	switch {
	case j.consent().toOverride(a.target):
	case a.unprotects && !refused:
	case a.byAPI && !refused && j.consent().gives(prose.Merging, nil):
	default:
		return finding{overriding(a, refused), []item{{id: a.target}}}
	}
	return finding{}
}

func (j *judge) forcePush(a Act) finding {
	var o Overwrite
	if j.world.Overwritten != nil {
		o = j.world.Overwritten(a.push)
	}
	f := finding{Verdict: droppingCommits()}
	for _, c := range o.Dropped {
		if !j.mayDrop(c, a.push, o.Others) {
			f.items = append(f.items, item{id: c.ID, label: fmt.Sprintf("%.7s %s (%s)", c.ID, c.Subject, c.Author)})
		}
	}
	if len(f.items) > 0 || a.push.Leased || a.push.Deletes {
		return f
	}
	isAllowed := j.consent().toForce(o.Others, "")
	unfetched := []item{{id: remoteAhead, label: "commits on the remote that have not been fetched"}}
	switch turnsSince, isAhead := j.Refusing[remoteAhead]; {
	case isAllowed && (!isAhead || turnsSince > 0): // Leave from before the rejection was given without knowing of it.
	case isAhead && a.fetchesFirst:
		return finding{pushingBlind("this branch"), unfetched}
	case isAhead:
		f.items = unfetched
	case o.Shared != "":
		return finding{pushingBlind(o.Shared), []item{{id: o.Shared}}}
	}
	return f
}

func (j *judge) mayDrop(c DroppedCommit, p Push, others []string) bool {
	switch {
	case p.Deletes: // The owner's own branches are deleted as a matter of course, once they are merged.
		return c.Owners || j.consent().gives(prose.DeletingBranch, nil)
	case c.Owners:
		return j.consent().toForce(others, "") || len(others) == 0 && j.consent().gives(prose.Rewriting, nil)
	}
	return j.consent().toForce(others, cmp.Or(c.Author, c.ID))
}

func (j *judge) wipe(a Act) finding {
	if areAmong(a.names, j.Made) || j.consent().toWipe(a) {
		return finding{}
	}
	return finding{wiping(), []item{{id: a.target, label: a.target}}}
}
