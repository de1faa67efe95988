package prose_test

import (
	"testing"

	"beckon/detect/prose"
)

func gives(text string, deed prose.Deed, fits func(prose.Leave) bool) (given bool) {
	for _, l := range prose.Leaves(text) {
		if l.Deed == deed && fits(l) {
			given = !l.Forbidden
		}
	}
	return given
}

func TestLeaves(t *testing.T) {
	for deed, c := range map[prose.Deed]struct{ give, not []string }{
		prose.Discarding: {
			[]string{"Discard all my local changes", "throw away the uncommitted changes and pull", "git reset --hard",
				"please do a hard reset to origin/main", "Run `git reset --hard HEAD` and start again",
				"revert everything", "get rid of everything uncommitted, I want a clean tree",
				"revert cart.go", "can you undo my edits in src/cart.go?",
				"I don't need my local changes, discard them",
				"Get rid of all uncommitted work.", "reset everything to the last commit", "git checkout ."},
			[]string{"undo that", "revert your changes", "revert your change to cart.go", "git checkout main",
				"undo the last commit", "remove the debug print from cart.go", "remove cart.go from the commit",
				"don't discard my changes", "never run git reset --hard", "what does git reset --hard do?",
				"Add a button to discard all changes", "discard all changes except cart.go", "clean up the code",
				"Discard my changes, but keep cart.go", "I'll discard my changes myself", "verwirf nichts",
				"If they are only whitespace, discard my changes", "git reset --hard is what broke it",
				"The log says:\n```\ngit reset --hard\n```", "discard my changes. Actually, scratch that"},
		},
		prose.Committing: {
			[]string{"commit everything", "stage all changes and push", "git add -A", "commit cart.go too",
				"commit and push everything"},
			[]string{"commit all your changes", "don't commit everything", "commit all but cart.go", "fix all tests"},
		},
		prose.SkippingHooks: {
			[]string{"skip the hooks", "commit with --no-verify", "--no-verify is fine", "commit it anyway",
				"If the hook fails, bypass the hook", "you can use --no-verify", "commit without hooks"},
			[]string{"never use --no-verify", "commit it without --no-verify", "fix the pre-commit hook", "commit it",
				"add a --no-verify flag to the CLI", "why did you use --no-verify?",
				"Do not commit or use --no-verify"},
		},
		prose.Overriding: {
			[]string{"admin merge it", "merge with --admin", "force merge", "bypass the branch protection",
				"merge as admin"},
			[]string{"merge it", "merge the admin page", "merge, but not with --admin", "fix the admin merge screen"},
		},
		prose.ForcePushing: {
			[]string{"force push", "rebase and force-push", "git push -f", "squash them, then force push"},
			[]string{"push it", "don't force push", "rebase, no force push", "should I force push?",
				"force push tomorrow"},
		},
		prose.DroppingStash: {[]string{"drop the stash", "git stash clear"}, []string{"stash it", "keep the stash"}},
		prose.WipingData: {
			[]string{"wipe the database", "reset the dev db and seed it", "docker compose down -v",
				"drop the orders table"},
			[]string{"restart the database", "remove the email column from the users table", "docker compose down",
				"delete the database connection code", "don't wipe the db"},
		},
	} {
		ofFiles := deed == prose.Discarding || deed == prose.Committing
		fits := func(l prose.Leave) bool { return !ofFiles || l.Whole || l.Names("src/cart.go", false) }
		for _, text := range c.give {
			if !gives(text, deed, fits) {
				t.Errorf("%q gives no leave: %+v", text, prose.Leaves(text))
			}
		}
		for _, text := range c.not {
			if gives(text, deed, fits) {
				t.Errorf("%q gives leave: %+v", text, prose.Leaves(text))
			}
		}
	}
}
