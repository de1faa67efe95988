package memory_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"beckon/internal/memory"
	"beckon/internal/sys/gitdir"
	"beckon/internal/test/fixture"
	"beckon/internal/test/testkit"
)

const rule = "never touch vendor/"

// A disk is a folder of repositories, with a state folder elsewhere.
type disk struct {
	testkit.Repo
	t     *testing.T
	state string
}

func newDisk(t *testing.T) disk {
	return disk{Repo: testkit.Repo{T: t, Dir: gitdir.Resolve(t.TempDir())}, t: t, state: t.TempDir()}
}

// run lets the clock of file times tick on both sides of a script. In it, `new DIR` makes a repository with a commit,
// `twin DIR` one with the same commit and reflog as every other twin, and `far A B` moves as mv does between disks.
func (d disk) run(script string) {
	d.t.Helper()
	d.Sh(`new() { git init -q "$1"; git -C "$1" commit -q --allow-empty -m "Start $(pwd)/$1 $$"; }
twin() { git init -q "$1"; GIT_AUTHOR_DATE='1700000000 +0000' GIT_COMMITTER_DATE='1700000000 +0000' \
	git -C "$1" commit -q --allow-empty -m Start; }
far() { cp -pR "$1" "$2"; rm -rf "$1"; }
sleep 0.02
` + script + "\nsleep 0.02")
}

func (d disk) memory(dir string) *memory.Store { return memory.For(d.state, d.Path(dir)) }

func (d disk) remember(dir string) { add(d.t, d.memory(dir), memory.FromNote(rule)) }

// want looks in the folders that must lack the rule first, which gives them their best chance to take it.
func (d disk) want(have, lack string) {
	d.t.Helper()
	for _, dir := range strings.Fields(lack) {
		wantInForce(d.t, d.memory(dir))
	}
	for _, dir := range strings.Fields(have) {
		wantInForce(d.t, d.memory(dir), rule)
	}
}

func (d disk) needBirthTimes() {
	if gitdir.Stat(d.Dir).Born.IsZero() {
		d.t.Skip("this file system keeps no birth times")
	}
}

func TestMemoryFollowsTheRepository(t *testing.T) {
	const (
		rewrite = `git commit -q --amend --allow-empty -m Other; git checkout -q --orphan fresh
			git commit -q --allow-empty -m Fresh; git remote add origin /nowhere
			git reflog expire --expire=now --all; git gc -q --prune=now`
		linked    = "new a; git -C a worktree add -q ../w"
		submodule = "new lib; new a; git -C a submodule -q add ../lib sub"
	)
	// The rule is given in the folder "in", between the two scripts.
	for name, c := range map[string]struct{ before, in, after, have, lack string }{
		"renamed":                 {"new a", "a", "mv a b; new a", "b", "a"},
		"moved far":               {"new a", "a", "far a b; new a", "b", "a"},
		"no commit":               {"git init -q a", "a", "far a b; git init -q a", "b", "a"},
		"no template":             {"git init -q --template= a", "a", "far a b", "b", ""},
		"shallow":                 {"new o; git clone -q --depth 1 file://$PWD/o a", "a", "far a b", "b", "o"},
		"made again":              {"twin a", "a", "rm -rf a; twin a", "", "a"},
		"only .git made again":    {"twin a", "a", "rm -rf a/.git; twin a", "", "a"},
		"swapped":                 {"twin a; sleep 0.02; twin b", "a", "mv a c; mv b a", "c", "a"},
		"rewritten":               {"new a", "a", "cd a; " + rewrite, "a", ""},
		"rewritten and moved far": {"new a", "a", "(cd a; " + rewrite + "); far a b", "b", ""},
		"cloned and copied":       {"new a", "a", "git clone -q a b; cp -R a c; cp -pR a d", "a", "b c d"},
		"an older copy":           {"new a; cp -pR a b", "a", "rm -rf a", "", "b"},
		"one template": {
			"new t; cp -pR t a; git -C a commit -q --allow-empty -m Mine", "a",
			"rm -rf a; cp -pR t a; git -C a commit -q --allow-empty -m Theirs", "", "a t",
		},
		"work tree moved":       {linked, "w", "mv w x; new w", "x a", "w"},
		"work tree moved far":   {linked, "a", "far w x", "x a", ""},
		"work tree left behind": {linked, "w", "mv a b", "w b", ""},
		"work tree repaired":    {linked, "w", "far a b; git -C b worktree repair", "w b", ""},
		"submodule":             {submodule, "a/sub", "far a b", "b/sub", "b lib"},
		"separate git folder":   {"git init -q --separate-git-dir store a", "a", "mv a b", "b", ""},
		"pointed at": {
			linked, "a", `mkdir file link common tree; echo "gitdir: $PWD/a/.git" > file/.git; ln -s ../a/.git link/.git
			git init -q common; echo "$PWD/a/.git" > common/.git/commondir; cp w/.git tree/.git`,
			"a w", "file link common tree",
		},
		"submodule pointed at": {submodule, "a/sub", `mkdir b; echo "gitdir: ../a/.git/modules/sub" > b/.git`,
			"a/sub", "b"},
		"folder renamed":   {"mkdir a", "a", "mv a b; mkdir a", "b", "a"},
		"folder moved far": {"mkdir a", "a", "far a b", "b", ""},
		"folder gets git":  {"mkdir a", "a", "new a; mv a b", "b", ""},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDisk(t)
			d.needBirthTimes()
			d.run(c.before)
			d.remember(c.in)
			d.run(c.after)
			d.want(c.have, c.lack)
		})
	}
}

func TestACopyCannotPassForARepositoryByAPlaceThatItHasLeft(t *testing.T) {
	d := newDisk(t)
	d.run("new a")
	d.remember("a")
	d.run("far a b")
	d.want("b", "")
	d.run("cp -pR b c")
	d.want("b", "c")
}

func TestHooksAtOnceAgreeOnOneFile(t *testing.T) {
	d := newDisk(t)
	d.run("new a")
	d.remember("a")
	d.run("mv a b; new a; git -C a worktree add -q ../w")
	var hooks sync.WaitGroup
	for i := range 8 {
		hooks.Go(func() {
			if _, err := d.memory([]string{"a", "w"}[i%2]).Add(commit(fmt.Sprint("Change ", i))); err != nil {
				t.Error(err)
			}
		})
	}
	hooks.Wait()
	records, err := d.memory("a").Recent(memory.Commit, 10)
	files := len(memory.All(d.state))
	if err != nil || len(records) != 8 || files != 2 {
		t.Errorf("%d records, %d files: %v", len(records), files, err)
	}
}

func TestALateAnswerGoesToTheRepositoryThatAsked(t *testing.T) {
	for name, c := range map[string]struct{ after, have, lack string }{
		"gone":          {"mv a/in b", "b", "a"},
		"replaced":      {"mv a/in b; new a/in; mkdir a/in/src", "b", "a a/in"},
		"by an elder":   {"far a/in b; mv elder a/in", "b", "a a/in"},
		"still there":   {"", "a/in", "a"},
		"folder tidied": {"rmdir a/in/src", "a/in", "a"},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDisk(t)
			d.run("new elder; new a; new a/in; mkdir a/in/src")
			d.want("", "a a/in/src")
			asked := time.Now()
			d.run(c.after)
			d.want("", c.lack)
			add(t, memory.At(d.state, d.Path("a/in/src"), asked), memory.FromNote(rule))
			d.want(c.have, c.lack)
		})
	}
}

// forgetPlaces leaves the state as the first release wrote it.
func (d disk) forgetPlaces() { d.Sh("rm '" + d.state + "'/memory/*.place") }

func (d disk) pathOfFormat1(dir string) string {
	return filepath.Join(d.state, "memory", fmt.Sprintf("%.8x.db", sha256.Sum256([]byte(d.Path(dir+"/.git")))))
}

func TestMemoryNamedByPathGoesToItsRepository(t *testing.T) {
	for name, c := range map[string]struct{ before, after, have, lack string }{
		"in place":            {"new a", "git -C a commit -q --amend --allow-empty -m Other", "a", ""},
		"a work tree first":   {"new a", "git -C a worktree add -q ../w", "w a", ""},
		"no commit":           {"git init -q a", "", "a", ""},
		"no repository":       {"mkdir a", "", "a", ""},
		"git since":           {"mkdir a", "new a", "a", ""},
		"moved":               {"new a", "mv a b; new a", "b", "a"},
		"an older stranger":   {"new c; new a", "mv a b; mv c a", "b", "a"},
		"no commit, replaced": {"git init -q a", "rm -rf a; git init -q a", "", "a"},
		"one first commit":    {"twin a; git -C a commit -q --allow-empty -m Mine", "rm -rf a; twin a", "", "a"},
		"clones and copies":   {"new o; git clone -q o a; git clone -q o b", "cp -pR a c", "a", "o b c"},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDisk(t)
			d.needBirthTimes()
			d.run(c.before)
			d.remember("a")
			if path := d.memory("a").Path(); path != d.pathOfFormat1("a") {
				t.Fatalf("the first release would not have written %s", path)
			}
			d.forgetPlaces()
			d.run(c.after)
			d.want(c.have, c.lack)
		})
	}
}

func TestFormat1IsAdoptedWhole(t *testing.T) {
	d := newDisk(t)
	d.run("new a")
	old := fixture.Paths(t, "memory/*.db")[0]
	testkit.Check(t, os.Mkdir(filepath.Join(d.state, "memory"), 0o700))
	testkit.Check(t, os.Rename(old, d.pathOfFormat1("a")))
	testkit.Check(t, os.Rename(old+".trail", d.pathOfFormat1("a")+".trail"))
	d.want("", "a") // Its records name commits that this repository lacks.
	d.remember("a")

	former, err := d.memory("a").Former(d.Path("a"))
	testkit.Check(t, err)
	_, err = d.memory("a").Adopt(former)
	testkit.Check(t, err)
	d.run("far a b")

	var records []memory.Record
	testkit.Check(t, d.memory("b").Each(func(r memory.Record) error { records = append(records, r); return nil }))
	want, err := os.ReadFile(filepath.Join(fixture.Copy(t), "records.json"))
	testkit.Check(t, err)
	fixture.WantAll(t, want, records)
	_, err = os.Stat(d.memory("b").Path() + ".trail")
	last := records[len(records)-1]
	if err != nil || last.Decision != rule || len(memory.All(d.state)) != 1 {
		t.Errorf("the last record is %+v; the trail: %v", last, err)
	}
}

func TestADamagedNoteOfAPlaceLosesNothing(t *testing.T) {
	d := newDisk(t)
	d.run("new a")
	d.remember("a")
	d.Sh("for note in '" + d.state + `'/memory/*.place; do echo '{"tena' > "$note"; done`)
	d.want("a", "")
}

func BenchmarkFor(b *testing.B) {
	repo, state := testkit.NewRepo(b), b.TempDir()
	add(b, memory.For(state, repo.Dir), memory.FromNote(rule))
	for b.Loop() {
		memory.For(state, repo.Dir)
	}
}
