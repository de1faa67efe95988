package turn_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"beckon/detect"
	"beckon/detect/shell"
	"beckon/internal/test/testkit"
	"beckon/internal/turn"
)

// next ends the turn as a stop does, and begins another.
func (s *session) next(prompt string) {
	s.T.Helper()
	s.check()
	testkit.Check(s.T, s.turn.Save())
	s.begin(prompt)
}

func TestAnUnknownRequestIsSaidOnce(t *testing.T) {
	s := newSession(t)
	s.begin("/fix-issue 88")
	s.edit("retry.go", retryNew)
	s.edit("requirements.txt", "flask\ntenacity\n")
	if line := s.turn.EditLine(t.Context(), []string{s.Path("retry.go"), s.Path("requirements.txt")}); line != "" {
		t.Errorf("the edits show %q", line)
	}
	brief := s.want("unverified *").Brief(8)
	testkit.Contains(t, brief, "the request is not in the prompt", "new dependency: tenacity")
	testkit.Lacks(t, brief, "\n")
}

func TestARequestIsLearnedFromWhatTheAgentFetches(t *testing.T) {
	const issue = "Mail is dropped too soon. The retry limit should be five, and not three."
	s := newSession(t)
	s.begin("/fix-issue 88")
	s.edit("retry.go", retryNew)
	s.turn.Learn(s.Dir, shell.DescribeAll(
		detect.Event{Tool: detect.Read, Path: s.Path("retry.go"), Output: issue},
		detect.Event{Tool: detect.Read, Path: s.Path("docs/guide.md"), Output: issue},
	))
	s.want("unverified retry.go")
	s.sees(detect.Event{Tool: detect.Shell, Input: "gh issue view 88", Output: issue})
	s.edit("requirements.txt", "flask\ntenacity\n")
	s.want("in_scope retry.go", "risky requirements.txt")

	s.next("Explain in the guide when to plant roses")
	if len(s.turn.Read) > 0 {
		t.Errorf("a new task still has %q", s.turn.Read)
	}
}

func TestAPlanInAFileIsReadAtThePrompt(t *testing.T) {
	s := newSession(t)
	s.Write("docs/plan.md", "Raise the retry limit to five.\n")
	s.begin("Implement @docs/plan.md")
	s.edit("retry.go", retryNew)
	s.want("in_scope retry.go")
}

func TestATurnWhosePromptWasNotStoredIsNotChecked(t *testing.T) {
	s := newSession(t)
	s.begin(prompt)
	s.turn.Kept = []string{"requirements.txt: new dependency: rq"}
	testkit.Check(t, s.turn.Save())

	draft := filepath.Join(s.state, "sessions", "s1", "turn", fmt.Sprint("baseline.", os.Getpid()))
	testkit.Check(t, os.MkdirAll(filepath.Join(draft, "in the way"), 0o700))
	if _, err := s.store.Begin(t.Context(), s.Dir, "Add celery"); err == nil {
		t.Fatal("the baseline was stored")
	}
	testkit.Check(t, os.RemoveAll(draft))
	var err error
	s.turn, err = s.store.Load()
	testkit.Check(t, err)
	s.edit("requirements.txt", "flask\ncelery\n")
	wantFiles(t, s.wantGap("its prompt was not seen"))

	s.next(prompt)
	s.edit("requirements.txt", "flask\ncelery\nrq\n")
	s.want("in_scope requirements.txt: chose to keep")
}

func TestTimingAloneConvictsNobody(t *testing.T) {
	s := newSession(t)
	s.begin(prompt)
	from := time.Now()
	s.Write(".github/workflows/ci.yml", "on: push\n")
	s.Write("requirements.txt", "flask\ncelery\n")
	s.record(from, shellCall("make"))
	s.want("unverified .github/workflows/ci.yml: may be your own edit", "unverified requirements.txt")
	s.record(from, shellCall("pip install -e ."))
	s.want("unverified .github/workflows/ci.yml", "unverified requirements.txt: celery")
	s.record(from, shellCall("pip install celery"))
	s.want("unverified .github/workflows/ci.yml", "risky requirements.txt: celery")
	s.run("rm docs/*.md")
	s.want("unverified .github/workflows/ci.yml", "risky requirements.txt", "risky docs/guide.md")
}

func TestWhatTheOwnerAllowedIsInScope(t *testing.T) {
	s := newSession(t)
	s.begin(prompt)
	permit := func(from time.Time, call detect.Event) { s.turn.Permit(t.Context(), shell.Describe(call), s.Dir, from) }

	s.edit("requirements.txt", "flask\ncelery\n")
	permit(time.Now(), detect.Event{Tool: detect.Edit, Path: s.Path("requirements.txt"), New: "celery"})
	from := time.Now()
	s.run("rm docs/guide.md")
	permit(from, shellCall("rm docs/guide.md"))
	s.want("in_scope {requirements.txt,docs/guide.md}: allowed")

	s.edit("requirements.txt", "flask\ncelery\nrq\n")
	s.edit("requirements.txt", "flask\ncelery\nrq\nredis\n")
	permit(time.Now(), detect.Event{Tool: detect.Edit, Path: s.Path("requirements.txt"), New: "redis"})
	report := s.want("in_scope docs/guide.md", "risky requirements.txt: new dependency: rq")
	testkit.Lacks(t, report.Line(), "redis", "celery")
}

func TestUndoingTheAgentsWorkSparesTheOwners(t *testing.T) {
	t.Parallel()
	lost := []string{"in_scope requirements.txt", "risky {retry.go,docs/*,notes.txt}: discards uncommitted work"}
	for request, want := range map[string][]string{
		"Take that out again":                   lost,
		"Revert it":                             lost,
		"Throw away all my uncommitted changes": {"in_scope **"},
		"git reset --hard and clean up":         {"in_scope **"},
	} {
		t.Run(request, func(t *testing.T) {
			s := newSession(t)
			s.Sh("echo '// mine' >> retry.go; echo mine >> docs/guide.md; echo draft > notes.txt")
			s.begin("Raise the retry limit in retry.go, and add tenacity")
			s.edit("retry.go", retryNew+"// mine\n")
			s.edit("requirements.txt", "flask\ntenacity\n")
			s.next(request)
			s.run("git reset -q --hard && git clean -qf")
			s.want(want...)
		})
	}
}

func TestRisksAreFoundAmongMoreFilesThanCanBeJudged(t *testing.T) {
	s := newSession(t)
	write := func(indent string) {
		for n := range 700 {
			test := fmt.Sprintf("func Test%d(t *testing.T) {\n%scheck()\n}\n", n, indent)
			s.Write(fmt.Sprintf("a/%d_test.go", n), test)
		}
	}
	write(" ")
	s.Write("z/z_test.go", "func TestZ(t *testing.T) {\n}\n")
	s.Write("z/store.go", "package z\n")
	s.Write("z/moved.go", "package z // It only moves.\n")
	s.Commit("More")
	s.begin("Reformat the code")
	from := time.Now()
	write("\t")
	s.record(from, shellCall("gofmt -w a"))
	s.edit("z/z_test.go", "func TestZ(t *testing.T) {\n\tt.Skip()\n}\n")
	s.edit("z/store.go", "package z\n\nconst q = `DROP TABLE users`\n")
	s.run("rm docs/guide.md; mv z/moved.go z/other.go")
	wantFiles(t, s.wantGap(),
		"risky z/z_test.go: skips", "risky z/store.go: DROP TABLE", "risky docs/guide.md: deletes",
		"unverified z/{moved,other}.go", "in_scope|unverified a/*")
}

func TestTheFirstEditOfALongTurnIsStillItsOwn(t *testing.T) {
	s := newSession(t)
	s.begin(prompt)
	s.edit(".github/workflows/ci.yml", "on: push\n")
	later := turn.Write{Version: 1, Dir: s.Dir, From: time.Now(), To: time.Now()}
	later.Edited = []string{s.Path(strings.Repeat("deep/", 600) + "retry.go")}
	for range 1000 { // These fill the shared journal three times.
		testkit.Check(t, s.store.Record(later))
	}
	s.want("risky .github/workflows/ci.yml")
}

func TestUntrackedFilesPastTheLimitAreStillPartOfTheBaseline(t *testing.T) {
	s := newSession(t)
	for n := range 400 {
		s.Write(fmt.Sprintf("node_modules/p/%03d.js", n), "x\n")
	}
	s.begin(prompt)
	s.edit("retry.go", retryNew)
	s.want("in_scope retry.go")
	last := s.Path("node_modules/p/399.js")
	s.record(time.Now(), detect.Event{Tool: detect.Edit, Path: last})
	if files := s.turn.CheckEdits(t.Context(), []string{last}); len(files) > 0 {
		t.Errorf("a file that is as it was gives %+v", files)
	}
}

// BenchmarkEditAmongUntracked is all that an edit's hook does for scope: it loads the turn, checks and saves.
func BenchmarkEditAmongUntracked(b *testing.B) {
	for _, untracked := range []int{0, 15_000} {
		b.Run(fmt.Sprint(untracked), func(b *testing.B) {
			repo := testkit.NewRepo(b)
			repo.Write("retry.go", retryOld)
			repo.Commit("Start")
			for n := range untracked {
				repo.Write(fmt.Sprintf("node_modules/p%d/%d.js", n/10, n), fmt.Sprintln(n))
			}
			s := sessionIn(repo, b.TempDir(), "s1")
			s.begin(prompt)
			s.edit("retry.go", retryNew)
			for b.Loop() {
				t, err := s.store.Load()
				testkit.Check(b, err)
				if files := t.CheckEdits(context.Background(), []string{s.Path("retry.go")}); len(files) != 1 {
					b.Fatalf("got %+v", files)
				}
				testkit.Check(b, t.Save())
			}
		})
	}
}
