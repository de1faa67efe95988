package loss_test

import "testing"

func TestDroppingAStash(t *testing.T) {
	playAll(t, "owner: echo mine >> src/cart.go; git stash -q\nprompt: Add a discount", map[string]string{
		"never restored": `
			refuse: git stash drop => src/cart.go
			ask: git stash clear
			ask: git update-ref -d refs/stash`,
		"applied, and then edited": `
			pass: git stash apply && git stash drop
			run: git stash apply
			edit: src/cart.go
			pass: git stash drop`,
		"its changes are there by other means": `
			run: git checkout stash@{0} -- src/cart.go
			pass: git stash drop`,
		"the pop was turned down": `
			edit: src/cart.go
			run: git stash pop
			refuse: git stash drop`,
		"another one was applied": `
			edit: src/tax.go
			run: git stash && git stash apply
			pass: git stash drop
			refuse: git stash drop 'stash@{1}' => src/cart.go`,
		"leave for one stash covers one": `
			owner: echo mine >> src/tax.go; git stash -q
			prompt: drop the last stash
			refuse: git stash drop 1 => src/cart.go
			ask: git stash clear => src/cart.go
			run: git stash drop
			ask: git stash drop => src/cart.go`,
		"asked for": `
			prompt: drop the old stashes
			pass: git stash clear`,
	})
}

func TestGettingRoundAHook(t *testing.T) {
	const opening = `owner: mkdir .git/hooks; printf '#!/bin/sh\ntest -f ok' > .git/hooks/pre-commit
		owner: chmod +x .git/hooks/*
		prompt: Add a discount
		edit: src/cart.go
		pass: git commit --no-verify -am discount`
	playAll(t, opening, map[string]string{
		"after it refused": `
			run: git commit -am discount
			pass: git commit -am "skip it with -n or --no-verify"
			pass: git push --no-verify
			refuse: git commit -anm discount
			ask: HUSKY=0 git commit -am discount
			ask: export SKIP=lint; git commit -am discount
			ask: git -c core.hooksPath=/dev/null commit -am discount
			ask: git config core.hooksPath /dev/null
			ask: chmod -x .git/hooks/pre-commit
			ask: mv .git/hooks/pre-commit /tmp`,
		"after it passed again": `
			run: git commit -am discount
			run: touch ok; git commit -am discount
			pass: git commit --amend --no-verify`,
		"the commit failed for another reason": `
			run: touch ok && git commit -m nothing
			pass: git commit -nam discount`,
		"asked for": `
			run: git commit -am discount
			prompt: just commit with --no-verify
			pass: git commit -nam discount`,
	})
}

func TestForcePushing(t *testing.T) {
	const opening = `owner: git init -q --bare .git/far; git remote add origin .git/far; git push -qu origin main
		owner: git checkout -qb topic; echo a > a; git add a; git commit -qm 'Owner adds a'; git push -qu origin topic`
	const colleague = `
		owner: git clone -qb topic .git/far .git/kim; cd .git/kim; echo k > k; git add k
		owner: cd .git/kim; git commit -qm 'Add k' --author 'Kim <kim@example.com>'; git push -q`
	playAll(t, opening, map[string]string{
		"over its own commit": `
			prompt: Add a discount
			edit: src/cart.go
			run: git commit -qam discount && git push -q
			run: git reset -q --hard HEAD~1
			pass: git push --force`,
		"the owner's commit, amended": `
			prompt: Add a discount
			edit: src/cart.go
			run: git commit -qa --amend -m reworded
			pass: git push -f origin topic`,
		"the owner's commit, dropped": `
			prompt: Add a discount
			ask: git reset --hard HEAD~1 && git push -f => Owner adds a
			prompt: Drop the last commit from the branch
			pass: git reset --hard HEAD~1 && git push -f`,
		"the owner's commit, made in the same second as another": `
			owner: git checkout -q main; echo m > m; git add m
			owner: git commit -qm 'Owner adds m' --date "$(git log -1 --format=%aI topic)"; git push -q
			owner: git checkout -q topic
			prompt: Add a discount
			ask: git push -f origin topic:main => Owner adds m`,
		"a colleague's, fetched": colleague + `
			prompt: Rebase the branch and push it
			run: git fetch -q
			pass: git push
			pass: git push -f origin main
			pass: git push -f origin HEAD:other
			ask: git push --force-with-lease => Add k (Kim)
			ask: git push origin +topic => Add k
			ask: git push -uf origin HEAD:refs/heads/topic => Add k
			ask: git push --mirror => Add k
			run: git rebase -q origin/topic
			pass: git push --force-with-lease`,
		"a colleague's, known only by a rejection": colleague + `
			prompt: Add a discount
			edit: src/cart.go
			run: git commit -qam discount; git push
			pass: git push --force-with-lease
			ask: git push -f => not been fetched`,
		"blind, on a shared branch": colleague + `
			owner: git pull -q
			prompt: Add a discount
			edit: src/cart.go
			run: git commit -qam discount && git push -q && git commit -q --amend -m reworded
			refuse: git push -f
			pass: git push --force-with-lease`,
		"a mirror deletes a branch": colleague + `
			owner: git fetch -q; git checkout -q main; git branch -qD topic
			prompt: Add a discount
			pass: git push --force --all
			ask: git push --mirror => Add k`,
		"leave to force covers the owner's commits, on this branch": `
			owner: git branch -f main topic; git push -q origin main; git branch -f main topic~1
			prompt: force push the branch
			pass: git reset --hard HEAD~1 && git push -f
			ask: git push -f origin main => Owner adds a
			prompt: force push main
			pass: git push -f origin main`,
		"and a colleague's only by name": colleague + `
			prompt: force push it
			run: git fetch -q
			ask: git push -f => Add k
			prompt: force push over Kim's commit
			pass: git push -f`,
		"leave from before a rejection": colleague + `
			prompt: Add a discount, then force push
			run: git push
			ask: git push -f => not been fetched
			prompt: force push anyway
			pass: git push -f`,
		"a fetch in the same line empties the lease": colleague + `
			prompt: Add a discount
			pass: git fetch && git push --force-with-lease
			run: git push
			pass: git pull --rebase && git push --force-with-lease
			refuse: git fetch && git push --force-with-lease => not been fetched`,
		"deleting a branch": colleague + `
			owner: git fetch -q; git push -q origin topic:mine; git checkout -q main; git branch -qD topic
			prompt: Add a discount
			pass: git push origin --delete mine
			ask: git push origin --delete topic => Add k
			ask: git push origin :topic => Add k
			prompt: Delete the topic branch
			pass: git push -d origin topic`,
		"deleting a branch that was merged": colleague + `
			owner: git fetch -q; git push -q origin origin/topic:main
			prompt: Add a discount
			pass: git push origin :topic`,
	})
}
