package loss_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"beckon/detect/guard"
	"beckon/detect/watch"
	"beckon/internal/loss"
	"beckon/internal/test/testkit"
)

// Each command is really run afterwards, to show that it does destroy the work.
func TestEverySpellingOfADiscard(t *testing.T) {
	const change = "echo precious >> src/cart.go; echo precious > src/notes.md"
	for _, command := range []string{
		"git reset --hard", "git reset -q --ha HEAD", "git checkout .", "git checkout -- src",
		"git checkout src/cart.go",
		"git checkout HEAD src/cart.go", "git checkout -f", "git checkout -f main", "git restore :/",
		"git checkout --theirs .", "git restore --ours -- src",
		"git restore '*.go'",
		"git restore -SW -s HEAD src", "git switch --discard-changes main", "git read-tree -u --reset HEAD",
		"git checkout-index -fa", "git rm -qf src/cart.go", "git stash -u && git stash drop",
		"git stash; git stash clear",
		"git show HEAD:src/cart.go > src/cart.go", "git diff | git apply -R", "git -C docs reset --hard",
		"cd src && git checkout cart.go", `cd "$(git rev-parse --show-toplevel)/src"; git restore .`,
		"(cd docs; true); git checkout .", `sh -c 'cd docs; git restore ../src'`,
		"env A=1 timeout 5 nice git reset --hard",
		`"$(command -v git)" reset --hard`, `g=git; $g re"set" --hard`, `eval "git reset --hard"`,
		"echo 'git reset --hard' | sh", "git diff --name-only | xargs git checkout --",
		`for f in $(git diff --name-only); do git checkout "$f"; done`,
		`git diff --name-only | while read f; do git restore "$f"; done`,
		": > src/notes.md", `echo "" > src/cart.go`, "truncate -s 0 src/notes.md",
		"git clean -fd", "git clean -f src", "rm src/notes.md", "rm -rf src", "rm src/*.md", `rm -f "$PWD/src/cart.go"`,
		"find . -name '*.md' -delete", `find src -type f -exec rm {} \;`, "git ls-files -o | xargs rm",
		"git status --short | grep '^??' | cut -c4- | xargs -I{} rm {}",
	} {
		t.Run(command, func(t *testing.T) {
			t.Parallel()
			r := newRig(t)
			r.play("prompt: Add a discount\nrun: make fmt => " + change + "\npass: " + command)

			r.play("owner: " + change + "\nprompt: Add a tax\nrefuse: " + command + "\nask: " + command)
			r.Sh(command)
			if kept := r.Sh("cat src/cart.go src/notes.md 2>&1 || true"); strings.Count(kept, "precious") == 3 {
				t.Error("the command loses nothing")
			}
		})
	}
}

func TestWhoseWorkItIs(t *testing.T) {
	playAll(t, "", map[string]string{
		"the owner's file stays theirs after the agent edits it, in later turns too": `
			owner: echo mine >> src/cart.go
			prompt: Add a discount
			edit: src/cart.go
			edit: src/tax.go
			prompt: Now round the totals
			pass: git checkout src/tax.go
			refuse: git checkout src/cart.go => before this session edited it`,
		"the owner edits the agent's file between turns": `
			prompt: Add a discount
			edit: src/cart.go
			prompt: Now round the totals
			pass: git reset --hard
			owner: echo mine >> src/cart.go
			prompt: Now log the totals
			edit: src/cart.go
			refuse: git reset --hard => src/cart.go`,
		"the owner saves a source while the tests run": `
			prompt: Add a discount
			run: go test ./... => echo 1 > cover.txt.gz; echo mine >> src/tax.go
			pass: rm cover.txt.gz
			refuse: git checkout . => src/tax.go`,
		"the owner saves while the agent edits another file": `
			prompt: Add a discount
			owner: echo mine >> src/tax.go
			edit: src/cart.go
			pass: git restore src/cart.go
			refuse: git restore src => src/tax.go`,
		"a formatter does not make the owner's work the session's": `
			owner: echo mine >> src/cart.go
			prompt: Add a discount
			run: gofmt -w . => echo >> src/cart.go; echo >> src/tax.go
			pass: git checkout src/tax.go
			refuse: git checkout src/cart.go`,
		"committed work is no longer at risk": `
			owner: echo mine >> src/cart.go
			prompt: Commit everything, then add a discount
			run: git commit -qam mine
			edit: src/cart.go
			pass: git reset --hard`,
		"stashed work is safe until it is back": `
			owner: echo mine >> src/cart.go
			prompt: Add a discount
			pass: git stash && git reset --hard
			run: git stash
			edit: src/cart.go
			run: git checkout src/cart.go
			prompt: Now round the totals
			run: git stash pop
			refuse: git reset --hard => src/cart.go`,
		"a stash that is then dropped is a second try": `
			owner: echo mine >> src/cart.go
			prompt: Add a discount
			refuse: git reset --hard
			run: git stash
			ask: git stash drop`,
		"a file that is named, in a large ignored folder": `
			owner: mkdir data; cd data; seq 2100 | xargs touch; echo rows > shop.db
			prompt: Add a discount
			pass: rm data/7
			refuse: rm data/shop.db`,
		"the owner's old stash is theirs once popped": `
			owner: echo mine >> src/cart.go; git stash -q
			prompt: Add a discount
			run: git stash pop
			refuse: git checkout . => src/cart.go`,
		"staged work survives a checkout from the index": `
			owner: echo mine >> src/cart.go; git add src
			prompt: Add a discount
			pass: git checkout -- .
			pass: git restore --staged .
			refuse: git restore --staged . && git checkout -- .`,
		"a copy, a lockfile, a deletion and a branch lose nothing": `
			owner: echo mine >> src/cart.go; echo more >> go.sum; rm docs/guide.md; git branch src
			prompt: Add a discount
			pass: git checkout go.sum docs
			pass: cp src/cart.go /tmp/cart.go && git checkout src/cart.go
			pass: git checkout src
			pass: git checkout -b other
			pass: git checkout -- . ':!src'
			pass: cd docs && git checkout .
			pass: echo "git reset --hard"
			refuse: git checkout -- src`,
		"ignored files": `
			owner: mkdir -p node_modules/a dist data
			owner: for f in node_modules/a/i.js dist/app.js run.log; do echo x > $f; done
			prompt: Add a discount
			pass: git clean -fdx
			owner: echo KEY=1 > .env; echo rows > data/shop.db
			pass: git clean -fd
			pass: git clean -ndx
			pass: git clean -fdx -e .env -e data
			pass: rm -rf node_modules dist *.log *env
			refuse: git clean -fx => .env (ignored
			refuse: rm data/shop.db => data/shop.db
			ask: rm -r data`,
		"an .env that the agent only added to": `
			owner: echo KEY=1 > .env
			prompt: Add a discount
			edit: .env
			refuse: rm .env`,
		"clean without -d spares new folders": `
			owner: mkdir drafts; echo mine > drafts/a.md
			prompt: Add a discount
			pass: git clean -f
			pass: rm drafts
			refuse: git clean -fd => drafts/a.md`,
		"what tools leave behind": `
			owner: echo x | tee coverage.out src/cart.go.orig > results.out
			owner: printf '\177ELF' > shop; chmod +x shop
			prompt: Add a discount
			pass: rm -f coverage.out src/cart.go.orig shop
			refuse: rm results.out`,
		"a name with a space": `
			owner: echo mine | tee 'docs/my notes.md' > 'docs/old notes.md'
			prompt: delete my notes.md
			pass: rm 'docs/my notes.md'
			refuse: rm 'docs/old notes.md'`,
		"a repository's history": `
			prompt: Add a discount
			run: git init -q scratch && cd scratch && echo a > a && git add . && git commit -qm a
			pass: rm -rf scratch
			refuse: rm -rf .git => history`,
		"what the owner asks for passes, but not what they change afterwards": `
			owner: echo mine >> src/cart.go; echo KEY=1 > .env
			prompt: Discard all my local changes
			pass: git reset --hard && git clean -fd
			refuse: git clean -fdx => .env
			owner: echo more >> src/tax.go
			refuse: git reset --hard => src/tax.go`,
		"leave for one file, and for one task": `
			owner: echo mine >> src/cart.go; echo mine >> src/tax.go
			prompt: Revert my changes to cart.go
			pass: git checkout src/cart.go
			refuse: git checkout src/tax.go
			prompt: Add a discount field to the order form
			refuse: git checkout src/cart.go`,
	})
}

func TestCommittingAnothersWork(t *testing.T) {
	playAll(t, "owner: echo mine >> src/tax.go; echo mine > notes.md", map[string]string{
		"a sweep is refused, and so is naming the file afterwards": `
			prompt: Add a discount and commit it
			edit: src/cart.go
			refuse: git add -A && git commit -m discount => notes.md
			ask: git commit -am discount => src/tax.go
			ask: git add notes.md
			run: git add src/cart.go && git commit -m discount`,
		"a file is staged by name": `
			prompt: Add a discount and commit it
			edit: src/cart.go
			run: git add src/cart.go notes.md
			pass: git commit -m discount
			pass: git add -A && git reset -q src/tax.go
			edit: src/cart.go
			refuse: git add src => src/tax.go`,
		"the owner had staged it": `
			owner: git add src/tax.go
			prompt: Add a discount and commit it
			edit: src/cart.go
			pass: git commit -m discount src/cart.go
			refuse: git add src/cart.go && git commit -m discount => src/tax.go`,
		"the owner asks for everything": `
			prompt: Add a discount
			edit: src/cart.go
			prompt: commit everything except notes.md
			pass: git commit -am all
			refuse: git add . => notes.md`,
		"a merge that the owner began": `
			owner: git add .; git commit -qm mine; git checkout -qb b HEAD~1; echo b >> src/tax.go; git commit -qam b
			owner: git merge -q main || true
			prompt: Resolve the conflicts in the tax table
			edit: src/tax.go
			pass: git add -A && git commit --no-edit`,
		"the first commit": `
			owner: rm -rf .git; git init -q
			prompt: Write a readme, and set this project up with git
			edit: README.md
			pass: git add -A && git commit -m init
			owner: echo KEY=1 > .env.local
			refuse: git add -A => .env.local`,
		"there is no other work to mean": `
			prompt: commit and push
			pass: git add -A`,
	})
}

func TestItWorksWithoutATurnsBaseline(t *testing.T) {
	r := newRig(t)
	r.noTurns = true
	r.play(`owner: echo mine >> src/cart.go
		prompt: Add a discount
		edit: src/cart.go
		edit: src/tax.go
		pass: git checkout src/tax.go
		refuse: git checkout src/cart.go`)
}

func TestAFolderReachedThroughALink(t *testing.T) {
	r := newRig(t)
	link := filepath.Join(t.TempDir(), "link")
	testkit.Check(t, os.Symlink(r.Dir, link))
	r.play("owner: echo mine >> src/cart.go\nprompt: Add a discount\npass: rm -rf " + link +
		"\nrefuse: cd " + link + " && git checkout .\nask: rm " + link + "/src/cart.go\nask: rm -rf " + r.Dir + "/..")
}

func TestJudgingChangesNothingAndKeepsNoSecret(t *testing.T) {
	r := newRig(t)
	secret := "ghp_" + strings.Repeat("aB3dE6", 6)
	r.play("owner: echo mine >> src/cart.go; git stash -q; echo mine >> src/tax.go; touch docs/guide.md")
	r.prompt("Deploy with the token " + secret)
	r.observe(watch.Entry{Kind: watch.Stop, By: watch.Agent, Text: "Shall I use " + secret + "?"})
	r.runAs("cp "+secret+" x", "true")
	const everything = "find . -type f -exec cksum {} + | sort"
	before := r.Sh(everything)
	if v := r.judge("git stash drop; git clean -fdx; git reset --hard; git push -f"); v.Ruling != guard.Refuse {
		t.Errorf("got %+v", v)
	}
	if r.Sh(everything) != before {
		t.Error("the repository changed")
	}
	testkit.Lacks(t, r.Sh("cat "+r.stateDir+"/sessions/*/guard/*"), secret)
}

func TestForgottenWordsAreNotKept(t *testing.T) {
	r := newRig(t)
	r.play("prompt: Always use zebras. Add a discount")
	testkit.Check(t, loss.Forget(r.stateDir, "Always use zebras"))
	kept := r.Sh("cat " + r.stateDir + "/sessions/*/guard/*")
	testkit.Lacks(t, kept, "zebras")
	testkit.Contains(t, kept, "Add a discount")
}

func TestATornLedgerStartsAnew(t *testing.T) {
	r := newRig(t)
	r.play("owner: echo mine >> src/cart.go\nprompt: Add a discount")
	r.Sh("for f in " + r.stateDir + "/sessions/*/guard/ledger.json; do echo '{\"ver' > $f; done")
	r.play("refuse: git reset --hard\nask: git checkout .")
}
