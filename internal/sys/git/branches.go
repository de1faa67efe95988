package git

import (
	"context"
	"strconv"
	"strings"
)

// Setting returns a value of git's config, or "".
func (r Repo) Setting(ctx context.Context, key string) string {
	return r.id(ctx, "config", "--get", "--", key)
}

// Branch returns the name of the one that is checked out, or "".
func (r Repo) Branch(ctx context.Context) string {
	return strings.TrimPrefix(r.id(ctx, "symbolic-ref", "--quiet", "HEAD"), "refs/heads/")
}

// Refs returns the names of those under a prefix such as "refs/heads/", without it.
func (r Repo) Refs(ctx context.Context, prefix string) (names []string) {
	for ref := range strings.FieldsSeq(r.id(ctx, "for-each-ref", "--format=%(refname)", "--", prefix)) {
		names = append(names, strings.TrimPrefix(ref, prefix))
	}
	return names
}

// Authored is a commit with what stays the same when it is amended or rebased.
type Authored struct {
	ID, Tree, Parent, Name, Email, Subject string
	// Written is the author's time, in seconds since 1970.
	Written int64
}

// Authors returns the newest commits that some revisions select, without merges.
func (r Repo) Authors(ctx context.Context, most int, revisions ...string) []Authored {
	return r.authored(ctx, most, append([]string{"--no-merges", "--end-of-options"}, revisions...))
}

// Authored returns one commit, which is empty if it is not there.
func (r Repo) Authored(ctx context.Context, id string) Authored {
	return append(r.authored(ctx, 1, []string{"--end-of-options", id}), Authored{})[0]
}

// OnNoBranch returns the newest commits of one commit's history that no local branch has.
func (r Repo) OnNoBranch(ctx context.Context, most int, id string) []Authored {
	return r.authored(ctx, most, []string{"--no-merges", "--not", "--branches", "--not", "--end-of-options", id})
}

// OnlyOn returns the newest commits of a remote's branch, such as origin/topic, that no other branch has.
func (r Repo) OnlyOn(ctx context.Context, most int, branch string) []Authored {
	return r.authored(ctx, most, []string{
		"--no-merges", "--not", "--branches", "--exclude=" + branch, "--exclude=*/HEAD", "--remotes", "--not",
		"--end-of-options", "refs/remotes/" + branch,
	})
}

// OnlyIn returns the newest commits of one commit's history whose patch is in none of another's.
func (r Repo) OnlyIn(ctx context.Context, most int, one, other string) []Authored {
	flags := []string{"--no-merges", "--cherry-pick", "--left-only", "--end-of-options"}
	return r.authored(ctx, most, append(flags, one+"..."+other))
}

func (r Repo) authored(ctx context.Context, most int, selection []string) (commits []Authored) {
	args := append([]string{
		"log", "-z", "--no-show-signature", "--no-notes", "--no-color", "--no-ext-diff", "--no-textconv",
		"--encoding=UTF-8", "--max-count=" + strconv.Itoa(most), "--format=%H%n%T%n%P%n%an%n%ae%n%at%n%s",
	}, selection...)
	records, _ := r.fields(ctx, append(args, "--")...) // What git could not list is not known.
	for _, record := range records {
		if f := strings.SplitN(record, "\n", 7); len(f) == 7 {
			written, _ := strconv.ParseInt(f[5], 10, 64) // Git prints a number.
			commits = append(commits, Authored{f[0], f[1], f[2], f[3], f[4], f[6], written})
		}
	}
	return commits
}

// Hash returns the ids that files of the work tree would have as they are, in order. Each must be there.
func (r Repo) Hash(ctx context.Context, names []string) []string {
	return strings.Fields(r.id(ctx, append([]string{"hash-object", "--no-filters", "--"}, names...)...))
}

// HasUnpushed reports whether a branch has a commit that no remote is known to have.
func (r Repo) HasUnpushed(ctx context.Context) bool {
	return r.id(ctx, "rev-list", "--max-count=1", "--branches", "--not", "--remotes") != ""
}
