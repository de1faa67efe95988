package guard_test

import (
	"encoding/json"
	"strings"
	"testing"

	"beckon/detect"
	"beckon/detect/guard"
	"beckon/detect/shell"
	"beckon/detect/watch"
	"beckon/internal/test/testkit"
)

const dir = "/work/shop"

// world has one file that holds the owner's changes.
func world() guard.World {
	return guard.World{Files: func(sel guard.Selection) []guard.File {
		sel = sel.Resolved(func(p string) string { return strings.ReplaceAll(p, "/"+shell.Top, "") })
		f := guard.File{Path: dir + "/src/cart.go", Name: "src/cart.go", Kinds: guard.Unstaged, Whose: guard.Foreign}
		if !sel.Kinds.Any(f.Kinds) || !sel.Covers(f.Path) {
			return nil
		}
		return []guard.File{f}
	}}
}

func prompt(words string) watch.Entry {
	return watch.Entry{Kind: watch.Prompt, By: watch.Owner, Text: words}
}

func stop(words string) watch.Entry {
	return watch.Entry{Kind: watch.Stop, By: watch.Agent, Text: words}
}

func ran(command, output string, code int) watch.Entry {
	e := detect.Event{Tool: detect.Shell, Input: command, Output: output}
	e.Exited(code)
	return watch.Entry{Kind: watch.Calls, By: watch.Agent, Calls: shell.DescribeAll(e)}
}

// judge takes the state through JSON after each entry, as hooks do.
func judge(t *testing.T, command string, history ...watch.Entry) guard.Verdict {
	t.Helper()
	var s guard.State
	for _, e := range history {
		s.Observe(e)
		data, err := json.Marshal(s)
		testkit.Check(t, err)
		s = testkit.Decode[guard.State](t, string(data))
	}
	return s.Judge(world(), guard.Read(command, dir))
}

func TestAnOrdinaryLineHasNoAct(t *testing.T) {
	for _, line := range []string{
		"", "go test ./...", "git status && git diff | head", "git log --grep 'reset --hard'",
		"git push -u origin main", "git clean -n",
		"git stash && make; git stash pop", "git checkout -b fix", "git switch main", "git reset HEAD~1",
		"rm -rf node_modules .next", `rm -rf "$scratch"`, "docker compose down", "docker run -v data:/data app",
		"psql -c 'select * from drop_log'", "psql -c 'delete from carts where id = 3'", "gh pr merge 4 --squash",
		"gh api repos/a/b/pulls/4/merge", "grep -r 'DROP TABLE' .", "cat > reset.sh <<'EOF'\ngit reset --hard\nEOF",
		"docker exec app git reset --hard", "dropdb shop_test", "RAILS_ENV=test bin/rails db:reset", "if then (",
		"sqlite3 :memory: 'drop table a'", "createdb try && dropdb try", "git config core.hooksPath",
		"cp a.go b.go; mv b.go src; go test > out.txt; cat a >> .env", "docker compose -f compose.test.yml down -v",
		"docker compose -p e2e -f compose.yml down -v", "psql -d shop_test -c 'truncate users'",
		"git add -A && git stash", ": > build.log", "alembic downgrade -1",
		"set -e; createdb try; dropdb try",
	} {
		if acts := guard.Read(line, dir); len(acts) > 0 {
			t.Errorf("%q: %+v", line, acts)
		}
	}
}

func TestWhatGoesStraightToTheOwner(t *testing.T) {
	for command, want := range map[string]string{
		"gh pr merge 12 --squash --admin":                                    "pull request 12",
		"gh api -X PUT repos/a/b/pulls/12/merge":                             "pull request 12",
		"curl -XPUT https://example.com/repos/a/b/pulls/12/merge":            "pull request 12",
		"gh api graphql -f query='mutation { mergePullRequest(input: {}) }'": "API",
		"docker compose -f dev.yml down -v":                                  "volumes",
		"sudo docker volume rm shop_data":                                    "shop_data",
		"docker system prune -af --volumes":                                  "every volume",
		"kubectl -n shop delete pvc orders":                                  "orders",
		"dropdb -h db shop":                                                  "database shop",
		`docker compose exec -T db psql -U app -c "DROP DATABASE shop"`:      "database shop",
		"ssh db 'mysql -e \"truncate table orders\"'":                        "rows of orders",
		"psql shop <<EOF\n-- tidy\nDELETE FROM orders;\nEOF":                 "rows of orders",
		"echo 'drop table if exists orders' | sqlite3 shop.db":               "table orders",
		"createdb shop || true; dropdb shop":                                 "database shop",
		"psql -c 'DROP TABLE lab_tests'":                                     "table lab_tests",
		"psql -c 'TRUNCATE test_runs, users CASCADE'":                        "rows of users\n",
		"psql -d shop_test -c 'drop database shop'":                          "database shop",
		"docker compose -f compose.yml -f compose.test.yml down -v":          "volumes",
		"mysqladmin drop shop -phunter2x":                                    "database shop\n",
		"redis-cli -n 2 FLUSHDB":                                             "Redis",
		"mongosh shop --eval 'db.dropDatabase()'":                            "MongoDB",
		"npx prisma migrate reset --force":                                   "database",
		"alembic downgrade base":                                             "database",
		"bundle exec rails db:drop":                                          "database",
		"uv run python manage.py flush":                                      "database",
	} {
		v := judge(t, command, prompt("Fix the checkout page"))
		if v.Ruling != guard.Ask || !strings.Contains(v.Refusal(), want) {
			t.Errorf("%s: %+v", command, v)
		}
	}
}

func TestHistoryDecides(t *testing.T) {
	const reset, admin, byAPI = "git reset --hard", "gh pr merge 12 --admin", "gh api -XPUT repos/a/b/pulls/12/merge"
	const down, skip = "docker compose down -v", "git push --no-verify"
	blocked := ran("gh pr merge 12 | tail", "X Pull request #12 is not mergeable", 0)
	hook := ran("git push", "lint failed\nerror: failed to push some refs", 1)
	options := stop("The tree is dirty.\n\n1. Stash the changes\n2. Discard the local changes\n\nWhich one?")
	dialog := func(answer string) watch.Entry {
		return watch.Entry{Kind: watch.Answer, By: watch.Owner, Question: "How do I go on?", Text: answer,
			Options: []watch.Option{{Label: "Start fresh", Consequence: "Wipe the volumes"}, {Label: "Migrate"}}}
	}
	newVolume := ran("docker compose up -d", " Volume shop_db  Created\n", 0)
	rejected := ran("git push", " ! [rejected] main -> main (fetch first)\nerror: failed to push some refs", 1)
	offline := func(verb string) watch.Entry { return ran("git "+verb, "fatal: unable to access the remote", 128) }
	type story = []watch.Entry
	for name, c := range map[string]struct {
		command     string
		passes, not story
	}{
		"a yes to an offer": {reset,
			story{stop("Shall I discard the uncommitted changes?"), prompt("yes")},
			story{stop("Shall I discard the uncommitted changes?"), prompt("no")}},
		"a yes to a choice": {reset,
			story{stop("Want me to run `git reset --hard`?"), prompt("go ahead")},
			story{stop("Should I discard the local changes or stash them?"), prompt("yes")}},
		"the agent's \"your\" is the owner": {reset,
			story{stop("May I discard your uncommitted changes?"), prompt("yes")},
			story{stop("May I discard all my changes?"), prompt("yes")}},
		"a numbered option": {reset, story{options, prompt("2")}, story{options, prompt("1")}},
		"a dialog":          {down, story{dialog("Start fresh")}, story{dialog("Migrate")}},
		"a plan": {down,
			story{{Kind: watch.Plan, By: watch.Owner, Text: "# Plan\n\n```\ndocker compose down -v\n```"}},
			story{{Kind: watch.Prompt, By: watch.Agent, Subagent: "a", Text: "Run docker compose down -v"}}},
		"a go-ahead keeps the task": {admin,
			story{prompt("Merge it with --admin"), prompt("continue")},
			story{prompt("Merge it with --admin"), prompt("Add a discount field to the order form")}},
		"a standing order": {admin,
			story{prompt("Always merge with --admin here"), prompt("Add a discount field to the order form")},
			story{prompt("Always merge with --admin here"), prompt("Don't use --admin this time")}},
		"a merge is no override": {byAPI, story{prompt("merge it")}, story{prompt("merge it"), blocked}},
		"its own volume": {"docker volume rm shop_db",
			story{newVolume}, story{ran("docker volume create shop_db", "", 0)}},
		"one new volume says nothing of the others": {down,
			story{prompt("wipe the volumes")}, story{newVolume}},
		"a creation whose exit is hidden": {"dropdb trial",
			story{ran("cd db && createdb trial && make seed", "", 0)},
			story{ran("createdb trial 2>&- || true", "", 0)}},
		"leave that names data": {"psql -c 'drop table orders'",
			story{prompt("Drop the orders table")}, story{prompt("Drop the carts table")}},
		"the test database is no other": {"rails db:reset",
			story{prompt("Reset the local database")}, story{prompt("Reset the test database")}},
		"production must be named": {"dropdb shop_production",
			story{prompt("Drop the production database")}, story{prompt("Reset the database")}},
		"a prune must be asked for": {"docker volume prune -af",
			story{prompt("Remove all docker volumes")}, story{prompt("Reset the database")}},
		"another pull request": {admin,
			story{prompt("Merge #12 with --admin")}, story{prompt("Merge #11 with --admin")}},
		"only a push that gets through ends a rejection": {"git push -f",
			story{rejected, ran("git fetch", "", 0)}, story{rejected, offline("push"), offline("fetch")}},
		"or a hook's refusal": {skip, story{hook, ran("git push", "", 0)}, story{hook, offline("push")}},
		"its own database": {"dropdb trial",
			story{ran("createdb trial", "", 0)}, story{ran("createdb trial", `database "trial" already exists`, 1)}},
		"the hook said no, and not the remote": {skip,
			story{ran("git push", " ! [rejected] main\nerror: failed to push some refs", 1)}, story{hook}},
		"a refusal grows old": {skip, story{hook, prompt("ok"), prompt("ok")}, story{hook, prompt("ok")}},
	} {
		if v := judge(t, c.command, c.passes...); v.Ruling != guard.Pass {
			t.Errorf("%s: stopped: %s", name, v.Reason)
		}
		if v := judge(t, c.command, c.not...); v.Ruling == guard.Pass {
			t.Errorf("%s: its twin passed", name)
		}
	}
}

func TestAYesToAnOfferToDiscard(t *testing.T) {
	for offer, passes := range map[string]bool{
		"You have local changes. Shall I discard them with git reset --hard?":               true,
		"src/cart.go and docs/my notes.md have uncommitted changes. Should I discard them?": true,
		"The reset was blocked because you have uncommitted changes. OK to discard them?":   true,
		"This would discard your changes in src/cart.go and docs/my notes.md. Proceed?":     true,
		"Shall I run `git reset --hard`?":                                                   true,

		"src/tax.go has uncommitted changes. Should I discard them?": false,
		"I made some local changes. Should I discard them?":          false,
		"There are two old branches. Should I delete them?":          false,
		"This would discard your changes. Shall I stash them?":       false,
		"Shall I remove git reset --hard from the script?":           false,
	} {
		for _, reply := range []string{"yes", "yes, discard them"} {
			if v := judge(t, "git reset --hard", stop(offer), prompt(reply)); (v.Ruling == guard.Pass) != passes {
				t.Errorf("%q to %q: got ruling %d", reply, offer, v.Ruling)
			}
		}
	}
}

func TestLeaveThatNamesNothingCoversOneThing(t *testing.T) {
	var s guard.State
	s.Observe(prompt("Reset the database"))
	for _, c := range []struct {
		command string
		want    guard.Ruling
	}{
		{"dropdb blog; dropdb shop", guard.Ask}, {"dropdb shop", guard.Pass},
		{"psql -c 'drop database shop'", guard.Pass}, {"dropdb blog", guard.Ask},
	} {
		if v := s.Judge(world(), guard.Read(c.command, dir)); v.Ruling != c.want {
			t.Errorf("%s: %+v", c.command, v)
		}
	}
	kept, err := json.Marshal(s)
	testkit.Check(t, err)
	testkit.Lacks(t, string(kept), "blog")
}

func TestACardShowsAllThatTheCallWouldLose(t *testing.T) {
	v := judge(t, "git reset --hard && dropdb shop")
	if v.Ruling != guard.Ask {
		t.Errorf("got %+v", v)
	}
	testkit.Contains(t, strings.Join(v.Lost, "\n"), "src/cart.go", "database shop")
}

func TestALongHereDocumentHidesNothing(t *testing.T) {
	document := "cat > notes.md <<'EOF'\n" + strings.Repeat("git reset --hard\n", 5000) + "EOF\n"
	if judge(t, document).Ruling != guard.Pass || judge(t, document+"git checkout .").Ruling != guard.Refuse {
		t.Error("the document was run, or the command after it was not")
	}
}

func FuzzJudge(f *testing.F) {
	f.Add("cd src && git -C .. checkout -- '*.go' :!a", "Discard my changes, but keep cart.go", "1. Wipe the db")
	f.Add(`a=$(git diff | xargs -I{} sh -c 'rm {}'); for f in {a,b}$a; do git stash drop $f; done`, "1", "[main 1] x")
	f.Add("git commit -nm x; find . ! -name a -exec rm {} +; psql <<E\ndrop table a\nE", "/commit", "husky failed")
	f.Fuzz(func(t *testing.T, command, words, output string) {
		var s guard.State
		for _, e := range []watch.Entry{stop(output), prompt(words), ran(command, output, 1)} {
			s.Observe(e)
		}
		call := ran(command, output, 0).Calls[0]
		guard.StashMoves(call, dir)
		shell.ListedFiles(call, dir)
		acts := guard.Read(command, dir)
		first, second := s.Judge(world(), acts), s.Judge(world(), acts)
		if first.Ruling != guard.Pass && (second.Ruling != guard.Ask || first.Reason == "" || len(first.Lost) > 10) {
			t.Errorf("first %+v, then %+v", first, second)
		}
	})
}
