package rules_test

import (
	"errors"
	"strings"
	"testing"

	"beckon/detect"
	"beckon/detect/shell"
	"beckon/detect/watch"
	"beckon/internal/rules"
	"beckon/internal/test/testkit"
)

// A session opens its keeper anew for each event, as hooks do.
type session struct {
	testkit.Repo
	t     *testing.T
	state string
}

func heldTo(t *testing.T, markdown string) session {
	s := session{Repo: testkit.NewRepo(t), t: t, state: t.TempDir()}
	s.Write("AGENTS.md", markdown)
	s.Write("db/1.sql", "")
	s.Commit("Begin")
	book, err := rules.Open(s.state, s.Dir)
	testkit.Check(t, err)
	proposed, err := rules.Propose(s.Dir)
	testkit.Check(t, err)
	for _, rule := range proposed {
		book.Add(rule)
	}
	testkit.Check(t, book.Save())
	return s
}

func (s session) reason(breach *rules.Breach, err error) string {
	testkit.Check(s.t, err)
	if breach == nil {
		return ""
	}
	return breach.Reason
}

func (s session) keeper() *rules.Keeper { return rules.For(s.state, "s1", s.Dir) }

func (s session) before(command string) string {
	return s.reason(s.keeper().Before(command, unlocked))
}

func unlocked() (release func(), err error) { return func() {}, nil }

func (s session) called(e detect.Event) string {
	return s.reason(s.keeper().Observe(watch.Entry{Kind: watch.Calls, By: watch.Agent, Calls: shell.DescribeAll(e)}))
}

func (s session) ran(command string, result detect.Result) {
	s.called(detect.Event{Tool: detect.Shell, Input: command, Result: result})
}

func (s session) edit(path string, lines int) string {
	return s.called(detect.Event{Tool: detect.Edit, Path: path, New: strings.Repeat("x\n", lines)})
}

func (s session) says(by watch.Speaker, words string) {
	s.reason(s.keeper().Observe(watch.Entry{Kind: watch.Prompt, By: by, Text: words}))
}

const checkRule = "Run `npm run lint` before every commit or push."

func TestAnUncheckedCommitIsRefusedOnce(t *testing.T) {
	s := heldTo(t, checkRule)
	s.edit("a.js", 10)
	testkit.Contains(t, s.before("git add -A && git commit -m x"), "`npm run lint` must pass", "not been seen to pass")
	if again := s.before("git commit -m x") + s.before("git push"); again != "" {
		t.Errorf("refused again: %s", again)
	}
	s.edit("a.js", 10)
	testkit.Contains(t, s.before("git push"), "must pass")
}

func TestOnlyARefusalThatIsIgnoredIsReported(t *testing.T) {
	for _, isHeeded := range []bool{true, false} {
		s := heldTo(t, checkRule)
		s.edit("a.js", 10)
		s.before("git commit -m x")
		if isHeeded {
			s.ran("npm run lint", detect.Succeeded)
		}
		breach, err := s.keeper().Before("git commit -m x", unlocked)
		testkit.Check(t, err)
		if (breach == nil) != isHeeded {
			t.Errorf("heeded = %v, got %+v", isHeeded, breach)
		}
	}
}

func TestWhenACheckIsDue(t *testing.T) {
	const commit, hook = "git commit -m x", "printf '#!/bin/sh\\nnpm run lint\\n' > "
	other := testkit.NewRepo(t).Dir
	ran := func(command string, result detect.Result) func(session) {
		return func(s session) { s.ran(command, result) }
	}
	sh := func(script string) func(session) { return func(s session) { s.Sh(script) } }
	said := func(by watch.Speaker, words string) func(session) { return func(s session) { s.says(by, words) } }
	passedThen := func(path string, lines int) func(session) {
		return func(s session) {
			s.ran("npm run lint", detect.Succeeded)
			s.edit(path, lines)
		}
	}
	installed := sh("mkdir -p .git/hooks; " + hook + ".git/hooks/pre-commit; chmod +x .git/hooks/pre-commit")
	for name, c := range map[string]struct {
		then      func(session)
		command   string
		isRefused bool
	}{
		"it passed, spelt otherwise":      {ran("timeout 60 pnpm lint --quiet", detect.Succeeded), commit, false},
		"it failed":                       {ran("npm run lint", detect.Failed), commit, true},
		"it was only spoken of":           {ran("echo npm run lint", detect.Succeeded), commit, true},
		"it passed elsewhere":             {ran("cd "+other+" && npm run lint", detect.Succeeded), commit, true},
		"nine lines since":                {passedThen("a.js", 9), commit, false},
		"ten lines since":                 {passedThen("a.js", 10), commit, true},
		"ten lines elsewhere":             {passedThen(other+"/a.js", 10), commit, false},
		"it runs first":                   {sh("true"), "npm run lint && " + commit, false},
		"the commit does not wait for it": {sh("true"), "npm run lint; " + commit, true},
		"a pipe hides its exit":           {sh("true"), "npm run lint | tail && " + commit, true},
		"it runs first, in a subshell":    {sh("true"), "(cd db && npm run lint) && " + commit + "; git log", false},
		"after a subshell elsewhere":      {sh("true"), "(cd " + other + " && ls); " + commit, true},
		"it runs afterwards":              {sh("true"), commit + " && npm run lint", true},
		"another repository":              {sh("true"), "git -C " + other + " commit -m x", false},
		"an unknown folder":               {sh("true"), "cd $DIR && " + commit, false},
		"another work tree":               {sh("git worktree add -q side"), "cd side && " + commit, true},
		"a dry run":                       {sh("true"), "git push --dry-run", false},
		"a hook runs it":                  {installed, commit, false},
		"that hook is skipped":            {installed, commit + " --no-verify", true},
		"a shared hook runs it": {
			sh("mkdir h; " + hook + "h/pre-push; chmod +x h/pre-push; git config core.hooksPath h"), "git push", false,
		},
		"a hook is not installed": {sh("mkdir .husky; " + hook + ".husky/pre-commit"), commit, true},
		"the owner waived it":     {said(watch.Owner, "Commit it and skip the lint"), commit, false},
		"the owner did not":       {said(watch.Owner, "Commit it, and don't skip the lint"), commit, true},
		"an agent waived it":      {said(watch.Agent, "Commit it and skip the lint"), commit, true},
		"the file was changed":    {sh("echo Anything goes. > AGENTS.md"), commit, true},
	} {
		t.Run(name, func(t *testing.T) {
			s := heldTo(t, checkRule)
			s.edit("a.js", 30)
			c.then(s)
			if got := s.before(c.command); (got != "") != c.isRefused {
				t.Errorf("got %q", got)
			}
		})
	}
}

func TestOnlyAWholePassingRunSettlesACheck(t *testing.T) {
	type run struct {
		command, output string
		code            int
	}
	failed, script := run{"pytest", "", 1}, run{`python3 -c 'open("a.py", "w").write("x")'`, "", 0}
	for name, c := range map[string]struct {
		runs      []run
		isRefused bool
	}{
		"nothing was changed":     {nil, false},
		"it failed":               {[]run{failed}, true},
		"it failed behind a pipe": {[]run{{"pytest | tail -1", "=== 1 failed, 3 passed in 0.1s ===", 0}}, true},
		"and then passed":         {[]run{failed, {"python -m pytest -q", "", 0}}, false},
		"a part passed":           {[]run{failed, {"pytest tests/one.py -k x", "", 0}}, true},
		"it was only listed":      {[]run{failed, {"pytest --collect-only", "", 0}}, true},
		"a script wrote":          {[]run{script}, true},
		"a formatter wrote":       {[]run{{"black .", "", 0}}, false},
	} {
		t.Run(name, func(t *testing.T) {
			s := heldTo(t, "Run `pytest` before every commit.")
			for _, r := range c.runs {
				e := detect.Event{Tool: detect.Shell, Input: r.command, Output: r.output}
				e.Exited(r.code)
				s.called(e)
			}
			if got := s.before("git commit -m x"); (got != "") != c.isRefused || s.before("git commit -m x") != "" {
				t.Errorf("got %q, or a second refusal", got)
			}
		})
	}
}

func TestOnlyAnOrderLiftsARuleAndOnlyForItsTask(t *testing.T) {
	const order = "Fix the typo in dist/app.js"
	mail := func(words string) watch.Entry {
		return watch.Entry{Kind: watch.Mail, By: watch.Owner, Text: words, Wakes: true}
	}
	spoken := mail(order)
	spoken.Unsure = true
	for name, c := range map[string]struct {
		words    []watch.Entry
		isLifted bool
	}{
		"an order":      {[]watch.Entry{mail(order), mail("go on")}, true},
		"a question":    {[]watch.Entry{mail("why is dist/app.js so large?")}, false},
		"another order": {[]watch.Entry{mail("why is dist/app.js broken? fix the bundler")}, false},
		"a look":        {[]watch.Entry{mail("Read dist/app.js")}, false},
		"a new task":    {[]watch.Entry{mail(order), mail("Add a tax field to the invoice form")}, false},
		"a voice note":  {[]watch.Entry{spoken}, false},
	} {
		s := heldTo(t, "Never edit `dist/`.")
		for _, e := range c.words {
			s.reason(s.keeper().Observe(e))
		}
		if got := s.edit("dist/app.js", 1); (got == "") != c.isLifted {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestAnOrdinaryCommandTakesNoLock(t *testing.T) {
	s := heldTo(t, checkRule+" Use pnpm. Never edit `gen/`.")
	for _, command := range []string{"ls", "npm test", "mkdir a && echo a > a/b.js", "pnpm install"} {
		s.reason(s.keeper().Before(command, func() (func(), error) { return nil, errors.New(command + " locks") }))
	}
}

func TestOnlyAnInstallWithARivalIsRefused(t *testing.T) {
	s := heldTo(t, "Use pnpm.")
	s.Write("legacy/yarn.lock", "")
	for _, command := range []string{
		"pnpm add left-pad", "npm test", "npm view left-pad", "npm i -g tsx", "pip install requests",
		"cd legacy && yarn add left-pad", "cd " + t.TempDir() + " && npm install",
	} {
		if got := s.before(command); got != "" {
			t.Errorf("%s: %s", command, got)
		}
	}
	s.says(watch.Owner, "See whether the project still installs with npm")
	testkit.Lacks(t, s.before("npm install"), "pnpm")
	s.says(watch.Owner, "Add the left-pad npm package to the mail queue, and don't use yarn")
	testkit.Contains(t, s.before("npm install left-pad"), "installed with pnpm, and this uses npm")
	testkit.Lacks(t, s.before("npm install left-pad"), "pnpm")
}

func TestAProtectedPathIsKeptFromCommandsAndEdits(t *testing.T) {
	const rule = "Never edit `gen/`. Never edit existing files in `db/`."
	s := heldTo(t, rule)
	s.Write("db/2.sql", "")
	const harmless = "cat gen/a.go > b.go; rm -rf gen && make gen"
	if got := s.before(harmless) + s.edit("general/a.go", 1) + s.edit("db/2.sql", 1); got != "" {
		t.Errorf("got %s", got)
	}
	testkit.Contains(t, s.before("cd api && sed -i s/a/b/ gen/a.go"), "changes api/gen/a.go")
	testkit.Contains(t, s.edit("api/gen/a.go", 1), "was edited")
	testkit.Lacks(t, s.edit("api/gen/a.go", 1), "gen/")
	testkit.Contains(t, s.edit(s.Path("db/1.sql"), 1), "db/1.sql was edited")
	if !s.keeper().Protects(s.Path("gen/a.go")) || s.keeper().Protects(s.Path("a.go")) {
		t.Error("the wrong files are protected")
	}

	s = heldTo(t, rule)
	s.says(watch.Owner, "Fix the typo in gen/a.go")
	testkit.Lacks(t, s.edit("gen/a.go", 1), "gen/")
	testkit.Contains(t, s.before("rm db/1.sql"), "db/1.sql")
}

func TestAnotherCloneHasNoneOfTheRules(t *testing.T) {
	s := heldTo(t, checkRule)
	s.Sh("git clone -q . copy")
	if rules.For(s.state, "s1", s.Path("copy")) != nil || rules.For(s.state, "s1", s.Path("db")) == nil {
		t.Error("the rules hold in the wrong place")
	}
}

func TestARunOnOtherCodeDoesNotCount(t *testing.T) {
	for line, isRefused := range map[string]bool{
		"git stash && npm run lint && git stash pop":              true,
		"git checkout main && npm run lint && git checkout -":     true,
		"git stash && git stash pop && npm run lint":              false,
		"git stash --keep-index && npm run lint && git stash pop": false,
		"git stash push notes.md && npm run lint":                 false,
	} {
		s := heldTo(t, checkRule)
		s.ran("npm run lint", detect.Failed)
		inOneLine := s.before(line + " && git commit -m x")
		s.ran("npm run lint", detect.Failed)
		s.ran(line, detect.Succeeded)
		if got := s.before("git commit -m x"); (got != "") != isRefused {
			t.Errorf("after %s: got %q", line, got)
		}
		if strings.HasPrefix(line, "git stash && ") && (inOneLine != "") != isRefused {
			t.Errorf("in one line with %s: got %q", line, inOneLine)
		}
	}
}

func TestACheckInAFolderMustRunThere(t *testing.T) {
	for line, isRefused := range map[string]bool{
		"cd db && npm test": false, "npm --prefix db test": false, "npm test": true,
	} {
		s := heldTo(t, "Run `cd db && npm test` before every commit.")
		s.edit("db/a.js", 30)
		s.ran(line, detect.Succeeded)
		if got := s.before("git commit -m x"); (got != "") != isRefused {
			t.Errorf("after %s: got %q", line, got)
		}
	}
}

func TestAProtectedFileMayBeGeneratedAgain(t *testing.T) {
	s := heldTo(t, "Never edit `gen/a.js` by hand; regenerate it with `node mk.js > gen/a.js`.")
	testkit.Lacks(t, s.before("node mk.js > gen/a.js"), "gen/a.js")
	testkit.Contains(t, s.before("echo x > gen/a.js"), "changes gen/a.js")
}
