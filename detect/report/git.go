package report

import (
	"slices"
	"strings"

	"beckon/detect/shell"
	"beckon/internal/sys/lex"
	"beckon/internal/sys/text"
)

// git takes a commit, a push or a stash, unless it was in a repository for trying things out.
func (r *reader) git(call shell.Call, at int, here string) {
	a := call.Actions[at]
	if !a.Is("git") {
		a.Program, a.Args = "git", a.Args[slices.Index(a.Args, "git")+1:]
	}
	if i := slices.Index(a.Args, "-C"); i >= 0 && i+1 < len(a.Args) && i < slices.Index(a.Args, a.Verb()) {
		here = resolve(here, a.Args[i+1])
	}
	_, inside := r.name(here)
	isScratch := !inside && isTemporary(here) || here == "" && lex.Has(call.Input, "mktemp", "git init", "/tmp/")
	if isScratch || a.Has("--dry-run --help") {
		return
	}
	resultIf := func(said bool) shell.CheckResult {
		if said || call.Succeeded(at) {
			return shell.CheckPassed
		}
		return shell.CheckUnknown
	}
	switch verb := a.Verb(); {
	case verb == "commit":
		r.add(Deed{Kind: Committed, Result: resultIf(saysCommitted(call.Output))})
	case verb == "push" && !a.Has("--delete -d") && !strings.Contains(call.Output, "Everything up-to-date"):
		r.add(Deed{Kind: Pushed, Result: resultIf(saysPushed(call))})
	case verb == "stash" && a.Has("pop apply"):
		r.add(Deed{Kind: Unstashed})
	case verb == "stash" && !a.Has("list show drop clear"):
		r.add(Deed{Kind: Stashed})
	case lex.Among(verb, "merge rebase pull cherry-pick revert am apply reset checkout switch clean"):
		r.add(Deed{Kind: Changed})
	}
}

// saysCommitted looks for a line such as "[main 1a2b3c4] Fix it".
func saysCommitted(output string) bool {
	for line := range strings.Lines(output) {
		head, _, found := strings.Cut(line, "] ")
		id := head[strings.LastIndexByte(head, ' ')+1:]
		if found && strings.HasPrefix(head, "[") && len(id) >= 7 && strings.Trim(id, "0123456789abcdef") == "" {
			return true
		}
	}
	return false
}

// saysPushed looks for a line such as "1a2b3c4..5d6e7f8  main -> main". A fetch prints the like.
func saysPushed(call shell.Call) bool {
	if lex.Has(call.Output, "rejected]", "error: failed to push") {
		return false
	}
	isOwn := !call.Git("fetch pull")
	for line := range strings.Lines(call.Output) {
		isOwn = isOwn || strings.HasPrefix(line, "To ")
		words := strings.Fields(line)
		isUpdate := len(words) > 3 && (lex.Among(words[0], "* +") || strings.Contains(words[0], ".."))
		if isOwn && isUpdate && slices.Contains(words, "->") {
			return true
		}
	}
	return false
}

// Tree is what git shows at the turn's end.
type Tree struct {
	Changes []Change
	// Unread counts the files that changed too, but were not read.
	Unread int
	// Commits counts those that the turn made.
	Commits int
	// Pushed means that a remote's branch has the present commit, and Unpushed that none has. Both may be unknown.
	Pushed, Unpushed bool
}

// Change is one file, before and after the turn.
type Change struct {
	Path, Before, After string
	// Added and Removed count lines.
	Added, Removed int
	Uncommitted    bool
	// repeated means that an edit was made in more places than its text shows.
	repeated bool
	// Outside means that the scope check finds it outside the request.
	Outside bool
}

// summary says how much changed, and how far it has got.
func (t *Tree) summary(deeds []Deed) string {
	var added, removed, uncommitted int
	for _, c := range t.Changes {
		added, removed = added+c.Added, removed+c.Removed
		if c.Uncommitted {
			uncommitted++
		}
	}
	size := text.Count(len(t.Changes), "file")
	if added+removed > 0 {
		size += ", " + lineCounts(added, removed)
	}
	if t.Unread > 0 {
		size += " (and " + text.Count(t.Unread, "more file") + ", not read)"
	}
	switch {
	case t.Commits == 0:
		return size + ", not committed"
	case uncommitted > 0:
		return size + "; " + t.commits(deeds) + "; " + text.Count(uncommitted, "file") + " not committed"
	}
	return size + ", committed" + t.pushState(deeds)
}

func (t *Tree) commits(deeds []Deed) string {
	return text.Count(t.Commits, "commit") + t.pushState(deeds)
}

func (t *Tree) pushState(deeds []Deed) string {
	sawPush := last(deeds, Pushed, shell.CheckPassed) > last(deeds, Committed) // One to a URL leaves no trace in git.
	switch {
	case t.Pushed:
		return " and pushed"
	case t.Unpushed && !sawPush:
		return ", not pushed"
	}
	return ""
}

// commitsSeen says what the commands alone show. It is "" if they show neither a commit nor a push.
func commitsSeen(deeds []Deed) string {
	const unconfirmed = " (not seen to succeed)"
	var parts []string
	switch made := last(deeds, Committed, shell.CheckPassed); {
	case made >= 0 && made < last(deeds, Committed):
		parts = append(parts, "made a commit, and ran git commit again"+unconfirmed)
	case made >= 0 && last(deeds[:made], Committed, shell.CheckPassed) >= 0:
		parts = append(parts, "made commits")
	case made >= 0:
		parts = append(parts, "made a commit")
	case last(deeds, Committed) >= 0:
		parts = append(parts, "ran git commit"+unconfirmed)
	}
	committed := last(deeds, Committed)
	switch {
	case last(deeds, Pushed, shell.CheckPassed) > committed:
		parts = append(parts, "pushed")
	case last(deeds, Pushed) > committed:
		parts = append(parts, "ran git push"+unconfirmed)
	case committed >= 0 && last(deeds, Pushed) >= 0:
		return parts[0] + "; no push seen after the last"
	case committed >= 0:
		return parts[0] + "; no push seen"
	}
	return strings.Join(parts, " and ")
}

// last returns the index of the latest deed of a kind, with one of the results if any are given, or else -1.
func last(deeds []Deed, kind Kind, results ...shell.CheckResult) int {
	for i, d := range slices.Backward(deeds) {
		if d.Kind == kind && (len(results) == 0 || slices.Contains(results, d.Result)) {
			return i
		}
	}
	return -1
}
