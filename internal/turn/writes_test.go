package turn_test

import (
	"strings"
	"testing"
	"time"

	"beckon/detect"
	"beckon/internal/test/testkit"
)

// pause puts the next write clearly outside the last call, by a file system's coarse clock.
func pause() { time.Sleep(120 * time.Millisecond) }

func TestADirtyFileIsJudgedAgainstItsContentAtThePrompt(t *testing.T) {
	s := newSession(t)
	s.Sh("echo celery >> requirements.txt; echo draft > notes.txt; rm docs/guide.md")
	s.Sh("echo '// mine' >> retry.go; git add retry.go")
	s.begin(prompt)
	s.want()
	s.edit("requirements.txt", "flask\ncelery\ntenacity\n")
	report := s.want("risky requirements.txt: new dependency: tenacity")
	testkit.Lacks(t, report.Line()+report.Diff(report.Files), "dependency: celery", "+celery")

	s.edit("requirements.txt", "flask\ncelery\n")
	s.run("rm notes.txt; git checkout -q HEAD retry.go")
	report = s.want("risky notes.txt: deletes the file", "risky retry.go: discards uncommitted work")
	testkit.Contains(t, report.Diff(report.Files), "-// mine")
}

func TestEachPromptTakesANewBaseline(t *testing.T) {
	s := newSession(t)
	s.begin(prompt)
	s.edit("retry.go", retryNew)
	s.begin("Explain in the guide when to plant roses")
	s.edit("docs/guide.md", "# Guide\n\nPlant tulips in autumn, and roses in spring.\n")
	testkit.Lacks(t, strings.Join(s.want("in_scope docs/guide.md").Request, " "), "retry")
}

func TestAnotherSessionsWritesAreLeftOut(t *testing.T) {
	s := newSession(t)
	other := sessionIn(s.Repo, s.state, "s2")
	s.begin(prompt)
	other.begin("Add celery to requirements.txt, and delete guide.md")
	from := time.Now()
	other.edit("requirements.txt", "flask\ncelery\n")
	other.run("rm docs/guide.md")
	s.record(from, shellCall("./generate")) // It ran all the while, and could have written anywhere.
	s.edit("retry.go", retryNew)
	s.want("in_scope retry.go")
	other.want("in_scope requirements.txt", "in_scope docs/guide.md")
}

func TestTheOwnersEditsAreNeverDrift(t *testing.T) {
	s := newSession(t)
	s.begin(prompt)
	s.Sh("rm docs/guide.md")
	pause()
	s.run("sh -c true")
	pause()
	s.Sh("echo celery >> requirements.txt; git commit -qam Mine; echo A=1 > .env")
	s.run("git status; cat retry.go; ls")
	s.edit("retry.go", retryNew)
	s.want("in_scope retry.go", "unverified {requirements.txt,.env}: no call of this session",
		"unverified docs/guide.md")
}

func TestAShellWriteIsTheTurnsHoweverItIsMade(t *testing.T) {
	t.Parallel()
	for _, script := range []string{
		"echo tenacity >> requirements.txt",
		"cat >> requirements.txt <<EOF\ntenacity\nEOF",
		"(cd docs && echo tenacity | tee -a ../requirements.txt)",
		"for f in *.txt; do echo tenacity >> $f; done",
		"sh -c 'echo tenacity >> requirements.txt'",
		"echo tenacity > new && mv new requirements.txt",
		`echo tenacity >> require"ments".txt`,
		"echo tenacity | tee -a requirement[s].txt",
	} {
		t.Run(script, func(t *testing.T) {
			s := newSession(t)
			s.begin(prompt)
			s.run(script)
			s.want("risky requirements.txt: tenacity")
		})
	}
}

func TestABackgroundCommandMayWriteLater(t *testing.T) {
	s := newSession(t)
	s.begin(prompt)
	s.record(time.Now(), shellCall("pip install tenacity &"))
	pause()
	s.Write("requirements.txt", "flask\ntenacity\n")
	s.Write("docs/guide.md", "The owner's.\n")
	s.want("risky requirements.txt", "unverified docs/guide.md: no call")
}

func TestAServerLeftRunningDoesNotAnswerForLaterSaves(t *testing.T) {
	s := newSession(t)
	s.begin(prompt)
	s.record(time.Now(), shellCall("npm run dev &"))
	pause()
	s.Write("requirements.txt", "flask\ncelery\n")
	s.want("unverified requirements.txt: left running")
}

func TestADeletionIsNoLaterThanItsCommit(t *testing.T) {
	s := newSession(t)
	s.begin(prompt)
	s.Sh("git rm -q requirements.txt; git commit -qm Mine")
	pause()
	s.run(`sh -c "touch new; rm new"`) // The folder's time is now the call's.
	s.want("unverified requirements.txt: no call")
}

func TestADependencyThatNoEditSpeltOutIsNotTheAgents(t *testing.T) {
	s := newSession(t)
	s.begin("Pin flask in requirements.txt")
	edit := func(content, input string) {
		s.record(time.Now(), detect.Event{Tool: detect.Edit, Path: s.Write("requirements.txt", content), Input: input})
	}
	edit("flask==3\ncelery\n", `Edit {"old_string":"flask","new_string":"flask==3"}`)
	s.want("unverified requirements.txt: no edit of this session wrote: celery")
	edit("flask==3\nredis\ncelery\n", `Edit {"old_string":"==3","new_string":"==3\nredis"}`)
	testkit.Lacks(t, s.want("risky requirements.txt: redis").Line(), "celery")
}

func TestWipingUncommittedWorkIsRiskyUnlessAskedFor(t *testing.T) {
	s := newSession(t)
	for request, want := range map[string]string{
		prompt:                           "risky docs/guide.md: discards uncommitted work",
		"Discard my changes to guide.md": "in_scope docs/guide.md",
	} {
		s.Sh("echo mine >> docs/guide.md")
		s.begin(request)
		s.run("git checkout -q -- .")
		s.want(want)
	}
}

func TestTakingBackAnEarlierTurnsChange(t *testing.T) {
	t.Parallel()
	const next = "Explain in the guide when to plant roses"
	for name, c := range map[string]struct{ first, work, second, undo, want string }{
		"drift": {
			prompt, "echo FROM x > Dockerfile", next, "rm Dockerfile",
			"in_scope Dockerfile: undoes the drift",
		},
		"as asked": {
			"Remove flask", ": > requirements.txt", "undo that", "git checkout -q .",
			"in_scope requirements.txt: as asked",
		},
		"a scratch file": {
			prompt, "echo retry limit > repro.txt", "Looks good, commit it", "rm repro.txt",
			"unverified repro.txt: takes back",
		},
		"and more": {
			"Remove flask", ": > requirements.txt", "undo that", "printf 'flask\\nrq\\n' > requirements.txt",
			"risky requirements.txt: rq",
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSession(t)
			s.begin(c.first)
			s.run(c.work)
			s.check()
			testkit.Check(t, s.turn.Save())
			s.begin(c.second)
			s.run(c.undo)
			s.want(c.want)
		})
	}
}

func TestCheckEditsJudgesOnlyThoseFilesAndTellsEachVerdictOnce(t *testing.T) {
	s := newSession(t)
	s.begin(prompt)
	s.edit("retry.go", retryNew)
	news := func(content string) (reasons string) {
		s.edit("requirements.txt", content)
		for _, f := range s.turn.News(s.turn.CheckEdits(t.Context(), []string{s.Path("requirements.txt")})) {
			reasons += f.Reason
		}
		return reasons
	}
	for _, step := range [][2]string{
		{"flask\ntenacity\n", "new dependency: tenacity"},
		{"flask\ntenacity==9\n", ""},
		{"flask\ntenacity\nredis\n", "new dependency: redis; new dependency: tenacity"},
	} {
		if got := news(step[0]); got != step[1] {
			t.Errorf("after %q the news is %q, want %q", step[0], got, step[1])
		}
	}
}
