package loss

import (
	"context"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/djherbis/times"

	"beckon/detect/guard"
	"beckon/internal/sys/git"
	"beckon/internal/sys/gitdir"
	"beckon/internal/sys/journal"
)

// A tree is what is known of one work tree.
type tree struct {
	// Reflog is where its reflog stood, and Stashes are those that it had, when the session first saw it.
	Reflog  int64    `json:"reflog"`
	Stashes []string `json:"stashes,omitempty"`
	// Marks has the files that hold another's work, which later edits by the session do not make its own.
	Marks map[string]mark `json:"marks,omitempty"`
}

// A mark says that a file held another's work.
type mark struct {
	// Changed is when they last changed it.
	Changed time.Time `json:"changed"`
	// Blob is its content in the commit of that time, and Reflog is where the reflog stood.
	Blob   string `json:"blob,omitempty"`
	Reflog int64  `json:"reflog,omitempty"`
}

// A file is one that differs from its commit, or is in none.
type file struct {
	git.Entry
	// path is absolute.
	path string
}

// A lookup answers the guard's questions about one call. It asks git each thing once.
type lookup struct {
	*ledger
	ctx      context.Context
	spells   func() []spell
	resolved map[string]string
	statuses map[string]git.Status
	stashed  map[string][]stashedFile
	// discards has all that the call would throw away.
	discards []guard.Selection
	// marked has the marks that it has made.
	marked []marking
	// fault is the first thing that could not be looked up.
	fault error
}

type marking struct {
	repo    git.Repo
	entry   git.Entry
	changed time.Time
}

func (s Session) lookup(ctx context.Context, l *ledger) *lookup {
	return &lookup{
		ledger: l, ctx: ctx,
		spells:   sync.OnceValue(func() []spell { return slices.Collect(journal.Newest[spell](s.spellsPath())) }),
		resolved: map[string]string{}, statuses: map[string]git.Status{}, stashed: map[string][]stashedFile{},
	}
}

func (l *lookup) tree(repo git.Repo) *tree {
	if l.Trees == nil {
		l.Trees = map[string]*tree{}
	}
	if l.Trees[repo.Root] == nil {
		l.Trees[repo.Root] = &tree{Reflog: repo.Mark(), Stashes: repo.Stashes()}
	}
	t := l.Trees[repo.Root]
	if t.Marks == nil {
		t.Marks = map[string]mark{}
	}
	return t
}

func (l *lookup) mark(repo git.Repo, e git.Entry, changed time.Time) {
	const most = 5000 // Any more are still known by their times, until the session edits them.
	if marks := l.tree(repo).Marks; len(marks) < most {
		marks[e.Path] = mark{Changed: changed, Blob: e.Blob, Reflog: repo.Mark()}
		l.marked = append(l.marked, marking{repo, e, changed})
	}
}

// timesOf returns when a file last changed, also by a move, and when it was made. What is not known is zero.
func timesOf(path string) (changed, born time.Time) {
	spec, err := times.Lstat(path)
	if err != nil {
		return changed, born
	}
	changed = spec.ModTime()
	if spec.HasChangeTime() {
		changed = spec.ChangeTime()
	}
	if spec.HasBirthTime() && spec.BirthTime().Unix() > 0 {
		born = spec.BirthTime()
	}
	return changed, born
}

// isOwn reports whether a call of the session explains a change at that time.
func (l *lookup) isOwn(f file, at time.Time) bool {
	return at.Add(slack(at)).After(l.Began) &&
		slices.ContainsFunc(l.spells(), func(sp spell) bool { return sp.explains(f, at, l.resolve) })
}

// settle marks what others have changed since the last prompt, before the session can write over the evidence.
func (l *lookup) settle(repo git.Repo, dirty []git.Entry) {
	l.unmarkAllBut(repo, dirty)
	for _, e := range dirty {
		f := file{e, repo.Path(e.Path)}
		f.Untracked = e.Blob == ""
		changed, _ := timesOf(f.path)
		isNew := !changed.IsZero() && changed.Add(slack(changed)).After(l.Settled)
		if isNew && !e.Nested && !e.Conflicted && (l.Settled.IsZero() || !l.isOwn(f, changed)) {
			l.mark(repo, e, changed)
		}
	}
}

// unmarkAllBut forgets the files that are clean, unless their changes may come back from a stash.
func (l *lookup) unmarkAllBut(repo git.Repo, dirty []git.Entry) {
	t := l.tree(repo)
	isDirty := make(map[string]bool, len(dirty))
	for _, e := range dirty {
		isDirty[e.Path] = true
	}
	for name := range t.Marks {
		if !isDirty[name] && !l.isStashed(repo, name, time.Time{}) {
			delete(t.Marks, name)
		}
	}
}

// forgetClean is for after a call that put files back: what the session then writes in them is its own.
func (l *lookup) forgetClean(dir string) {
	repo, err := git.Open(dir)
	if err != nil || len(l.tree(repo).Marks) == 0 {
		return
	}
	if status, err := repo.Status(l.ctx); err == nil {
		l.unmarkAllBut(repo, withIgnored(status))
	}
}

func withIgnored(status git.Status) []git.Entry {
	entries := status.Entries
	for _, name := range status.Ignored {
		entries = append(entries, git.Entry{Path: name, Untracked: true})
	}
	return entries
}

// whose goes by the file's last change, by any mark, and for a file that git does not track by its making.
func (l *lookup) whose(repo git.Repo, f file) (guard.Whose, time.Time) {
	changed, born := timesOf(f.path)
	if !l.isOwn(f, changed) {
		if !f.Nested {
			l.mark(repo, f.Entry, changed)
		}
		return guard.Foreign, changed
	}
	// A stash, a formatter or a checkout rewrites files without making them the session's work.
	whose := guard.Foreign
	if slices.ContainsFunc(l.spells(), func(sp spell) bool { return l.names(sp, f) }) {
		whose = guard.Shared
	}
	if m, isMarked := l.tree(repo).Marks[f.Path]; isMarked && l.holds(repo, f, m) {
		return whose, m.Changed
	}
	wasThere := !born.IsZero() && born.Add(slack(born)).Before(l.Began)
	if f.Untracked && wasThere && !l.isStashed(repo, f.Path, born) { // It may have been moved here.
		return whose, born
	}
	return guard.Own, changed
}

func (l *lookup) names(sp spell, f file) bool {
	base := f.path[strings.LastIndexByte(f.path, os.PathSeparator):]
	isIt := func(p string) bool { return strings.HasSuffix(p, base) && l.resolve(p) == f.path }
	return slices.ContainsFunc(sp.Paths, isIt)
}

// holds reports whether the marked work is still only in the file: neither committed since, nor in a stash.
func (l *lookup) holds(repo git.Repo, f file, m mark) bool {
	commits := func(move git.Move) bool { return strings.HasPrefix(move.Why, "commit") }
	if f.Blob != m.Blob && slices.ContainsFunc(repo.Moves(m.Reflog), commits) {
		return false
	}
	return !l.isStashed(repo, f.Path, m.Changed)
}

// rootOf returns the work tree that a path is in, or would be in.
func rootOf(path string) (git.Repo, bool) {
	root := gitdir.Root(path)
	return git.Repo{Root: root}, root != ""
}
