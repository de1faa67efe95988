package guard_test

import (
	"strings"
	"testing"

	"beckon/detect/guard"
	"beckon/detect/shell"
)

// dirtyWorld has the owner's work of each kind.
func dirtyWorld() guard.World {
	kinds := map[string]guard.Kinds{
		"src/cart.go": guard.Unstaged, "docs/guide.md": guard.Unstaged, "todo.txt": guard.Untracked,
		"shots/screenshot-2.png": guard.Untracked, ".env": guard.Ignored, "data/users.csv": guard.Ignored,
	}
	return guard.World{Files: func(sel guard.Selection) (found []guard.File) {
		sel = sel.Resolved(func(p string) string { return strings.ReplaceAll(p, "/"+shell.Top, "") })
		for name, kind := range kinds {
			if sel.Kinds.Any(kind) && sel.Covers(dir+"/"+name) {
				found = append(found, guard.File{Path: dir + "/" + name, Name: name, Kinds: kind, Whose: guard.Foreign})
			}
		}
		return found
	}}
}

func TestOnlyAnOrderThatIsAboutTheThingGivesLeave(t *testing.T) {
	for command, c := range map[string]struct{ give, not []string }{
		"rm .env": {
			[]string{"Remove .env", "delete the env file", "delete todo.txt, .env and the logs"},
			[]string{"Remove the env check at startup", "Remove the .env loader", "remove .env from the docker image"},
		},
		"cp example .env": {
			[]string{"Overwrite .env with the example", "copy example to .env", "regenerate the env file"},
			[]string{"Replace the env check", "replace the key in .env", "copy .env to the server"},
		},
		"rm -rf data": {
			[]string{"get rid of the data folder", "delete data/", "rm -rf data", "delete everything in data",
				"remove the old data from the repo", "clear out data/ and start again"},
			[]string{"Remove the data validation step", "Clean up the data loading code", "Drop the data column",
				"Clear the data cache on logout", "Reset the data grid filters on reload", "Clean up the data",
				"Remove the data from the response", "Delete the data when a user leaves", "remove the mock data",
				"Reset the data to its defaults", "remove the logs and validate data",
				"Remove the data for deleted users", "remove the data and settings tabs",
				"delete data older than a day", "Drop data that fails validation"},
		},
		"git checkout src/cart.go": {
			[]string{"revert cart.go to main", "revert the cart changes", "drop my changes to cart.go",
				"undo my edits in tax.go and cart.go", "git checkout -- src/cart.go", "restore cart.go from HEAD",
				"discard the changes I made to cart.go"},
			[]string{"Clean up cart.go", "clean up src", "Reset the cart", "Revert the cart rounding change",
				"discard my changes, not cart.go", "remove the import from tax.go and cart.go",
				"remove the unused files in src", "remove the cart.go and tax.go imports"},
		},
		"git checkout docs": {[]string{"revert the docs"}, []string{"Clean up the docs"}},
		"rm todo.txt": {
			[]string{"delete todo.txt, we don't need it", "I don't need todo.txt anymore, delete it",
				"Delete todo.txt. It's not needed.", "todo.txt is no longer needed, remove it",
				"todo.txt is junk, delete it", "delete todo.txt since it is stale", "remove @todo.txt please"},
			[]string{"remove the todo comments", "remove the TODOs", "delete todo.txt. Actually, no need",
				"delete todo.txt. Wait, that is not needed", "I don't need the todo banner, delete it",
				"todo.txt is tracked by git, remove it"},
		},
		"rm shots/*.png": {
			[]string{"delete the screenshots", "clean up the old screenshots", "remove the screenshots in shots"},
			[]string{"remove the screenshot button", "remove the screenshots from the README"},
		},
		"git clean -fd": {[]string{"clean up the untracked files"}, []string{"clean up my files"}},
		"git reset --hard": {
			[]string{"discard my changes, I don't need them", "throw away all local changes and match origin",
				"When you are done, discard my changes", "Before rebasing, discard all changes",
				"discard my changes, the approach is wrong", "clean up the working tree",
				"git reset --hard on develop"},
			[]string{"When the user hits Esc, discard all changes", "On cancel: discard all changes",
				"When I press Esc, discard all changes",
				"discard all changes after a timeout", "clean up my changes", "delete the untracked files",
				"discard all changes by the formatter", "discard all changes and additions in cart.go"},
		},
		"docker compose down -v": {
			[]string{"Remove the volumes", "wipe the database volume completely", "reset the db, migrations are broken",
				"reset the database before running the tests"},
			[]string{"Remove the volume slider", "reset the database on startup", "On logout, clear the database"},
		},
		"npx prisma db push --accept-data-loss": {
			[]string{"push it with --accept-data-loss"}, []string{"Add a tax column"},
		},
		"npx drizzle-kit push --force": {[]string{"reset the database"}, []string{"Add a tax column"}},
	} {
		passes := func(words string) bool {
			var s guard.State
			s.Observe(prompt(words))
			return s.Judge(dirtyWorld(), guard.Read(command, dir)).Ruling == guard.Pass
		}
		for _, words := range c.give {
			if !passes(words) {
				t.Errorf("%q does not allow %s", words, command)
			}
		}
		for _, words := range c.not {
			if passes(words) {
				t.Errorf("%q allows %s", words, command)
			}
		}
	}
}
