package loss_test

import (
	"testing"

	"beckon/detect/guard"
	"beckon/internal/test/testkit"
)

func TestWritingOverAFileThatGitHasNoCopyOf(t *testing.T) {
	for _, command := range []string{
		"cp .env.example .env", "echo A=1 > .env", "> .env", "{ echo A=1; } > .env", "mv .env.example .env",
		"ls .env; npm test || cp .env.example .env",
		"echo A=1 | tee .env", "cp docs/.env .", "ls -a .env; cp .env.example .env", "cp go.sum data/shop.db",
	} {
		t.Run(command, func(t *testing.T) {
			t.Parallel()
			newRig(t).play(`owner: echo KEY= | tee .env.example > docs/.env; mkdir data
				prompt: Add a discount
				pass: ` + command + `
				owner: echo KEY=1 > .env; echo rows > data/shop.db
				refuse: ` + command + " => ignored")
		})
	}
	newRig(t).play(`owner: echo KEY=1 > .env
		prompt: Add a discount
		pass: echo A=1 >> .env; echo B=1 | tee -a .env; cp -n .env.example .env
		pass: ls .env 2>/dev/null || cp .env.example .env
		pass: [ -f .env ] || cp .env.example .env
		pass: if [[ ! -f .env ]]; then cp .env.example .env; fi
		pass: grep -v OLD .env > next && mv next .env
		pass: cp .env .env.bak
		pass: mv .env.bak .env
		pass: cp .env /tmp/kept && cp .env.example .env
		prompt: Overwrite .env with the example file
		pass: cp .env.example .env
		refuse: rm .env`)
}

func TestACopySavesOnlyWhatItHolds(t *testing.T) {
	const opening = `owner: echo mine >> src/cart.go; git add src; echo mine >> src/tax.go
		owner: echo KEY=1 > .env; echo .env.bak >> .gitignore; git commit -qm ignore .gitignore
		prompt: Add a discount`
	playAll(t, opening, map[string]string{
		"a patch": `
			pass: git diff HEAD > /tmp/p && git reset --hard
			pass: git diff > /tmp/p && git checkout .
			pass: git diff src > /tmp/p && git diff --cached src > /tmp/q && git reset --hard
			refuse: git diff > /tmp/p && git reset --hard => src/cart.go
			ask: git diff src > /tmp/p && git reset --hard => src/cart.go`,
		"a stash": `
			pass: git stash push src && git reset --hard
			refuse: git stash --staged && git reset --hard => src/tax.go
			ask: git stash -p && git reset --hard`,
		"a copy that is swept away too": `
			pass: cp .env /tmp/kept && git clean -fdX
			pass: cp .env .env.bak && rm .env && cp .env.bak .env && rm .env.bak
			refuse: cp .env .env.bak && git clean -fdX => .env
			refuse: git diff HEAD > p && git reset --hard && git clean -fd => src/tax.go`,
	})
}

func TestGitSaysWhatAForcedCheckoutNames(t *testing.T) {
	playAll(t, "owner: echo mine >> src/cart.go\nprompt: Add a discount", map[string]string{
		"a tag": `
			owner: git tag v1.2.0
			pass: git checkout v1.2.0
			pass: git checkout -f docs/guide.md
			refuse: git checkout -f v1.2.0 => src/cart.go`,
		"a remote's branch": `
			owner: git update-ref refs/remotes/origin/release-1.2 HEAD
			refuse: git checkout -f release-1.2 => src/cart.go`,
	})
}

func TestRemovingAWorkTree(t *testing.T) {
	newRig(t).play(`owner: git worktree add -q side; echo mine >> side/src/cart.go
		prompt: Add a discount
		run: git worktree add -q own
		edit: own/src/cart.go
		pass: git worktree remove --force own
		pass: git worktree remove side
		refuse: git worktree remove --force side => src/cart.go`)
}

func TestGitIsAskedBeforeTheLockAndAParallelStopCounts(t *testing.T) {
	r := newRig(t)
	r.play("owner: echo mine >> src/cart.go\nprompt: Add a discount")
	lock := func() (func(), error) {
		r.play("refuse: git checkout .")
		r.Sh("mv .git away") // From here on, git has no answer.
		return unlocked()
	}
	v, err := r.guard.Judge(t.Context(), guard.Read("git reset --hard", r.Dir), lock)
	testkit.Check(t, err)
	if v.Ruling != guard.Ask {
		t.Errorf("got %+v", v)
	}
}

func TestACopyFromAnEarlierCall(t *testing.T) {
	const opening = `owner: echo mine > todo.txt; echo KEY=1 > .env; echo mine >> src/cart.go
		prompt: Add a discount`
	playAll(t, opening, map[string]string{
		"it is then guarded in the file's place": `
			run: cp todo.txt docs/
			run: rm todo.txt
			refuse: rm docs/todo.txt`,
		"it goes too": `
			run: cp todo.txt docs/
			refuse: git clean -fd => todo.txt`,
		"it has changed": `
			run: cp todo.txt todo.md
			edit: todo.md
			refuse: rm todo.txt`,
		"a backup, put back": `
			run: cp .env .env.bak
			run: cp go.sum .env
			run: cp .env.bak .env
			run: rm .env.bak
			refuse: rm .env`,
		"a folder": `
			run: cp -r src kept
			pass: git reset --hard
			run: rm -r kept
			refuse: git reset --hard`,
	})
}

func TestDeletingByOtherMeans(t *testing.T) {
	const opening = `owner: mkdir data empty; echo rows > data/users.csv; echo mine >> src/cart.go
		prompt: Add a discount`
	for loses, twin := range map[string]string{
		"find data -type f -mtime -7 -delete":          "find data -type f -mtime +7 -delete",
		"find . -name '*.csv' -size +0 -delete":        "find . -size +1M -delete; find . -empty -delete",
		"find data -newer go.sum -delete":              "find data ! -newer go.sum -delete",
		"ls | grep -v src | xargs rm -rf":              "ls | grep -vE '^(src|data)$' | xargs rm -rf",
		"ls data | grep csv; rm $(find . | grep csv$)": `find . | grep '\.pyc$' | xargs rm`,
		"rsync -a --delete docs/ data/":                "rsync -a --delete --exclude '*.csv' docs/ data/",
		"rsync -a --delete empty/ src":                 "rsync -a --delete empty src; rsync -a --delete data/ data",
		"rm -rf !(src)":                                "rm -rf !(src|data)",
		"mv data /tmp/x && rm -rf /tmp/x":              "mv data /tmp/x && make; mv /tmp/x/data .; rm -rf /tmp/x",
		"git diff > p && git apply -R p && make; rm p": "git diff > p && git apply -R p && git apply p && rm p",
	} {
		t.Run(loses, func(t *testing.T) {
			t.Parallel()
			newRig(t).play(opening + "\npass: " + twin + "\nrefuse: " + loses)
		})
	}
}
