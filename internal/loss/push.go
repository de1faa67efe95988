package loss

import (
	"cmp"
	"slices"
	"strings"

	"beckon/detect/guard"
	"beckon/internal/sys/git"
	"beckon/internal/sys/lex"
)

// mostCommits bounds each list that git is asked for.
const mostCommits = 200

// An update is one branch of the remote, and the commit that a push puts there. That is "" if it deletes the branch.
type update struct{ branch, commit string }

func (l *lookup) overwritten(p guard.Push) (o guard.Overwrite) {
	repo, isRepo := l.open(p.Dir)
	if !isRepo {
		return o
	}
	current := repo.Branch(l.ctx)
	remote := l.remoteOf(repo, p, current)
	for _, u := range l.updatesOf(repo, p, remote, current) {
		tip := repo.Resolve(l.ctx, "refs/remotes/"+remote+"/"+u.branch)
		if tip == "" || u.commit != "" && repo.Fork(l.ctx, tip, u.commit) == tip {
			continue
		}
		me := l.ownersEmail(repo)
		if p.Deletes {
			for _, c := range repo.OnlyOn(l.ctx, mostCommits, remote+"/"+u.branch) {
				o.Dropped = append(o.Dropped, droppedCommit(c, me))
			}
			continue
		}
		if u.branch != current {
			o.Others = append(o.Others, u.branch)
		}
		o.Dropped = append(o.Dropped, l.dropped(repo, tip, u.commit, me)...)
		if l.isShared(repo, remote, u.branch, me) {
			o.Shared = remote + "/" + u.branch
		}
	}
	return o
}

func (l *lookup) remoteOf(repo git.Repo, p guard.Push, branch string) string {
	if p.Remote != "" {
		return p.Remote
	}
	section := "branch." + branch
	for _, key := range []string{section + ".pushRemote", "remote.pushDefault", section + ".remote"} {
		if remote := repo.Setting(l.ctx, key); remote != "" {
			return remote
		}
	}
	return "origin"
}

func (l *lookup) updatesOf(repo git.Repo, p guard.Push, remote, current string) (updates []update) {
	commitOf := func(source string) string {
		if p.Head != "" && (source == "HEAD" || source == current) {
			source = p.Head
		}
		return repo.Resolve(l.ctx, source)
	}
	refspecs := p.Refspecs
	if p.All || slices.ContainsFunc(refspecs, func(refspec string) bool { return strings.Contains(refspec, "*") }) {
		refspecs = repo.Refs(l.ctx, "refs/heads/")
		for _, branch := range repo.Refs(l.ctx, "refs/remotes/"+remote+"/") {
			if p.Prunes && branch != "HEAD" && !slices.Contains(refspecs, branch) {
				updates = append(updates, update{branch: branch})
			}
		}
	} else if len(refspecs) == 0 && repo.Setting(l.ctx, "push.default") == "upstream" {
		refspecs = []string{"HEAD:" + repo.Setting(l.ctx, "branch."+current+".merge")}
	} else if len(refspecs) == 0 {
		refspecs = []string{"HEAD"}
	}
	for _, refspec := range refspecs {
		source, target, _ := strings.Cut(refspec, ":")
		branch := strings.TrimPrefix(cmp.Or(target, source), "refs/heads/")
		if branch == "HEAD" || branch == "@" {
			branch = current
		}
		if p.Deletes {
			updates = append(updates, update{branch: branch})
		} else if commit := commitOf(source); commit != "" {
			updates = append(updates, update{branch, commit})
		}
	}
	return updates
}

// ownersEmail falls back on the latest commit's author, where the address is set only in the environment.
func (l *lookup) ownersEmail(repo git.Repo) string {
	if email := repo.Setting(l.ctx, "user.email"); email != "" {
		return email
	}
	for _, move := range slices.Backward(repo.Moves(0)) {
		if strings.HasPrefix(move.Why, "commit") {
			return repo.Authored(l.ctx, move.To).Email
		}
	}
	return ""
}

// dropped returns the commits up to tip that would be lost if the branch were at next.
func (l *lookup) dropped(repo git.Repo, tip, next, me string) (dropped []guard.DroppedCommit) {
	var gone, added []git.Authored
	if next == "" {
		gone = repo.OnNoBranch(l.ctx, mostCommits, tip)
	} else {
		gone = repo.OnlyIn(l.ctx, mostCommits, tip, next)
		added = repo.Authors(l.ctx, mostCommits, tip+".."+next)
	}
	tree := repo.Authored(l.ctx, tip).Tree
	isSquashed := slices.ContainsFunc(added, func(c git.Authored) bool { return c.Tree == tree })
	made := l.madeHere(repo)
	for _, c := range gone {
		isRewritten := slices.ContainsFunc(added, func(a git.Authored) bool {
			isAlike := a.Email == c.Email && a.Written == c.Written
			return isAlike && (a.Subject == c.Subject || a.Parent == c.Parent && !isFirstDraft(repo, a.ID))
		})
		owners := strings.EqualFold(c.Email, me)
		isOwn := owners && made[c.ID] && c.Written >= l.Began.Unix()
		if !isRewritten && !isOwn && (!owners || !isSquashed) {
			dropped = append(dropped, droppedCommit(c, me))
		}
	}
	return dropped
}

// isFirstDraft reports whether a commit was made here by a plain `git commit`, and so rewords no other.
func isFirstDraft(repo git.Repo, id string) bool {
	return slices.ContainsFunc(repo.Moves(0), func(move git.Move) bool {
		return move.To == id && strings.HasPrefix(move.Why, "commit:")
	})
}

func droppedCommit(c git.Authored, me string) guard.DroppedCommit {
	return guard.DroppedCommit{ID: c.ID, Author: c.Name, Subject: c.Subject, Owners: strings.EqualFold(c.Email, me)}
}

// madeHere returns the commits that were made in the work tree since the session first saw it.
func (l *lookup) madeHere(repo git.Repo) map[string]bool {
	var from int64
	if t := l.Trees[repo.Root]; t != nil {
		from = t.Reflog
	}
	made := map[string]bool{}
	for _, move := range repo.Moves(from) {
		verb, _, _ := strings.Cut(move.Why, ":")
		isPick := strings.Contains(verb, "(") && !lex.Has(verb, "(start)", "(finish)") // As in "rebase (pick)".
		if isPick || lex.Among(verb, "commit cherry-pick revert") {
			made[move.To] = true
		}
	}
	return made
}

// isShared reports whether others have lately committed to the branch itself, and not only to the one it forked from.
func (l *lookup) isShared(repo git.Repo, remote, branch, me string) bool {
	const lately = 20
	prefix := "refs/remotes/" + remote + "/"
	revisions := []string{prefix + branch}
	tip := repo.Resolve(l.ctx, prefix+branch)
	for _, trunk := range []string{"HEAD", "main", "master"} {
		if id := repo.Resolve(l.ctx, prefix+trunk); id != "" && id != tip {
			revisions = append(revisions, "^"+id)
		}
	}
	isOthers := func(c git.Authored) bool { return !strings.EqualFold(c.Email, me) }
	return me != "" && slices.ContainsFunc(repo.Authors(l.ctx, lately, revisions...), isOthers)
}
