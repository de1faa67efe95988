package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"beckon/cmd/beckon/internal/bench"
	"beckon/internal/test/testkit"
)

// wantExit runs beckon, and checks its exit code and some of all that it printed.
func (p project) wantExit(code int, args string, parts ...string) string {
	p.T.Helper()
	r := p.Feed("", strings.Fields(args)...)
	testkit.Contains(p.T, r.Stdout+r.Stderr, parts...)
	if r.Code != code {
		p.T.Errorf("beckon %s: got %+v, want the exit code %d", args, r, code)
	}
	return r.Stdout
}

func TestReportsExitCodesAndForms(t *testing.T) {
	p := newProject(t, "")
	testkit.Contains(t, p.Feed("\ufeff"+request+"\r\n", "start", "--prompt", "-").Stdout,
		"baseline taken", "“"+request+"”")
	p.wantExit(0, "report --json", `{"files":[],"request":["`+request+`"],"not_checked":[]}`)
	p.repo.Write("retry.py", "RETRY_LIMIT = 5\n")
	p.wantExit(0, "report --json",
		`{"path":"retry.py","verdict":"in_scope","severity":"","reason":"named in the request","added":1,"removed":1}`)
	p.repo.Write("docs/guide.md", "#  Guide\n\nPlant tulips in autumn.\n")
	p.wantExit(0, "report", "cosmetic drift: docs/guide.md")
	p.repo.Write("docs/guide.md", "Water the roses.\n")
	p.wantExit(1, "report --json", `"path":"docs/guide.md","verdict":"drift","severity":"structural"`)
	p.repo.Write("requirements.txt", "flask\ntenacity\n")
	p.Project = p.repo.Path("docs")
	line := p.wantExit(2, "report --line", "3 files: 1 risky drift, 1 structural drift, 1 in scope (requirements.txt")
	if strings.Count(line, "\n") != 1 {
		t.Errorf("got %q", line)
	}
	if s := p.stats(); s.Turns != 1 || s.WithDrift != 1 || s.Files["risky"] != 1 || s.Files["cosmetic"] != 0 {
		t.Errorf("one turn that was checked five times gives %+v", s)
	}
}

func TestCheckTellsWhatIsNewOrAskedFor(t *testing.T) {
	p := newProject(t, "")
	p.Run("start", "--prompt", request)
	p.repo.Write("retry.py", "RETRY_LIMIT = 5\n")
	p.wantExit(0, "check", "in scope: retry.py")
	p.repo.Write("requirements.txt", "flask\ntenacity\n")
	testkit.Lacks(t, p.wantExit(2, "check", "risky drift: requirements.txt"), "retry.py")
	p.wantExit(2, "check", "2 files: 1 risky drift")
	testkit.Lacks(t, p.wantExit(0, "check retry.py", "in scope: retry.py"), "requirements.txt")
	p.Project = p.repo.Path("docs")
	p.wantExit(2, "check ../requirements.txt", "tenacity")
	p.wantExit(0, "check guide.md", "no file changed")
	p.wantExit(3, "check requirements.txt", "NOT CHECKED", "requirements.txt", "no such file")
}

func TestStartWithNoPromptJudgesAgainstNothing(t *testing.T) {
	p := newProject(t, "")
	p.Run("start", "--prompt", request)
	testkit.Contains(t, p.Run("start"), "no request is known")
	p.repo.Write("retry.py", "RETRY_LIMIT = 5\n")
	p.wantExit(3, "report", "unverified: retry.py")
}

func TestEveryFailureOfAScopeCommandExitsWith3(t *testing.T) {
	p := newProject(t, "")
	p.wantExit(3, "report --json", `"files":[]`, `"not_checked":["there is no baseline`)
	p.wantExit(3, "check", "NOT CHECKED", "beckon start")
	p.wantExit(3, "report --jsno", "unknown flag")
	p.wantExit(3, "start fix it", "usage")
	p.wantExit(3, "report --session ../up", "not a session id")
	r := p.Feed(strings.Repeat("x", 2<<20), "start", "--prompt", "-")
	if r.Code != 3 || !strings.Contains(r.Stderr, "1 MiB") {
		t.Errorf("got %+v", r)
	}
	p.Run("start", "--prompt", request)
	p.Write("beckon/config.toml", "[scope]\nsensitive = ['[']")
	p.wantExit(3, "report", "NOT CHECKED", "scope.sensitive")
	p.Write("beckon/config.toml", "")
	p.repo.Sh("rm -rf .git")
	p.wantExit(3, "start", "not a git repository")
	p.wantExit(3, "report", "NOT CHECKED: this is not a git repository")
}

func TestAPanicIsNotChecked(t *testing.T) {
	p := newProject(t, "")
	p.Run("start", "--prompt", request)
	testkit.Check(t, os.Remove(filepath.Join(p.Dir, "bin", "git")))
	// No real git cuts a record short, so its reader does not expect that.
	p.Write("bin/git", "#!/bin/sh\nprintf '1 .M\\0'\n")
	p.wantExit(3, "report --json", `"not_checked":["internal error`)
	p.wantExit(3, "check", "NOT CHECKED: internal error")
	p.wantExit(3, "start", "internal error")
}

func TestAnAgentWithHooksCannotResetItsBaseline(t *testing.T) {
	p := newProject(t, "")
	p.drift()
	p.wantExit(2, "report", "tenacity")
	p.wantExit(2, "report --session s1", "tenacity")
	p.Home = p.With("CLAUDE_CODE_SESSION_ID=s1")
	p.wantExit(3, "start --prompt anything", "only the owner may reset it")
	p.wantExit(2, "check", "tenacity")
}

func TestTheConfigsGlobsOverrule(t *testing.T) {
	p := newProject(t, "[scope]\nallow = ['*.txt']\nsensitive = ['docs/']")
	p.Run("start", "--prompt", request)
	p.repo.Sh("echo tenacity >> requirements.txt; echo More. >> docs/guide.md")
	p.wantExit(2, "report", "in scope: requirements.txt", "risky drift: docs/guide.md", "lists as sensitive")
}

func TestInitWritesItsSectionOnceAndKeepsTheRest(t *testing.T) {
	p := newProject(t, "")
	section := p.Run("init", "--print")
	testkit.Contains(t, section, "beckon start --prompt -", "beckon check", "beckon report", "beckon ask")
	p.Project = p.repo.Path("docs")
	p.Run("init")
	if p.repo.Read("AGENTS.md") != section {
		t.Errorf("a new file has %q", p.repo.Read("AGENTS.md"))
	}
	const stale = "<!-- beckon:start -->\nold\n<!-- beckon:end -->\n"
	for before, want := range map[string]string{
		"":                            section,
		"\ufeff":                      "\ufeff" + section,
		"# Rules\r":                   "# Rules\r\r\n\r\n" + strings.ReplaceAll(section, "\n", "\r\n"),
		"# Rules":                     "# Rules\n\n" + section,
		"\ufeff# Règles\r\n":          "\ufeff# Règles\r\n\r\n" + strings.ReplaceAll(section, "\n", "\r\n"),
		"\ufeff" + stale + "After.\n": "\ufeff" + section + "After.\n",
		"Before.\n" + stale + "After": "Before.\n" + section + "After",
	} {
		path := p.repo.Write("RULES.md", before)
		testkit.Contains(t, p.Run("init", path), "Wrote")
		testkit.Contains(t, p.Run("init", "--file", path), "up to date")
		if p.repo.Read("RULES.md") != want {
			t.Errorf("%q became %q", before, p.repo.Read("RULES.md"))
		}
	}
	for before, cause := range map[string]string{
		"\xff\xfe#\x00": "not UTF-8", "<!-- beckon:start -->\nMine.\n": "once each", stale + stale: "once each",
	} {
		testkit.Contains(t, p.Refuse("init", p.repo.Write("RULES.md", before)), cause)
		if p.repo.Read("RULES.md") != before {
			t.Errorf("%q was changed", before)
		}
	}
	p.repo.Sh("echo Mine. > AGENTS.md; ln -s AGENTS.md CLAUDE.md")
	p.Run("init", "../CLAUDE.md")
	testkit.Contains(t, p.repo.Read("AGENTS.md"), "Mine.\n\n"+section)
}

func TestStatsCountsOnlyWhatItCanRead(t *testing.T) {
	p := newProject(t, "")
	testkit.Contains(t, p.Run("stats"), "No verdicts")
	testkit.Contains(t, p.Refuse("stats", "--days", "0"), "--days")
	p.Write("beckon/state/verdicts.jsonl",
		`{"version":1,"time":"2001-01-01T00:00:00Z","detector":"loop","action":"hint"}`+"\n{torn\n")
	p.Run("start", "--prompt", request)
	p.repo.Write("retry.py", "RETRY_LIMIT = 5\n")
	p.Run("report")
	testkit.Contains(t, p.Run("stats"), "1 with changes, 0 with drift", "1 in scope", "0 hints")
	testkit.Contains(t, p.Run("stats", "--days", "36500"), "1 hint,")

	p.Write("beckon/state/verdicts.jsonl", `{"version":2,"time":"2999-01-01T00:00:00Z"}`+"\n")
	testkit.Contains(t, p.Refuse("stats"), "newer beckon")
}

func TestStatsLeavesOutATurnThatChangedNothing(t *testing.T) {
	p := newProject(t, "")
	p.Run("start", "--prompt", request)
	p.Run("report")
	testkit.Contains(t, p.Run("stats"), "0 with changes")
}

func TestBenchScopeScoresTheHistoryAndLeavesTheRepositoryAlone(t *testing.T) {
	p := newProject(t, "")
	testkit.Contains(t, p.Refuse("bench", "scope"), "no commit here will do")
	for _, c := range [][3]string{
		{
			"Round invoice totals to cents",
			"billing/invoice.py",
			"def total(invoice):\n    return round(invoice.cents) / 100\n",
		},
		{"Give the navigation bar a shadow", "web/navigation.css", ".bar { box-shadow: 0 1px gray }\n"},
		{"Index parcels by tracking number", "db/parcels.sql", "CREATE INDEX ON parcels (tracking_number);\n"},
		{"Explain how to report a bug", "SUPPORT.md", "To report a bug, write down its steps.\n"},
		{"Back up the uploads nightly", "ops/backup.sh", "tar cf nightly.tar uploads\n"},
		{"Translate the greeting into French", "locale/french.json", `{"greeting": "Bonjour"}`},
	} {
		p.repo.Write(c[1], c[2])
		p.repo.Commit(c[0])
	}
	p.repo.Write("retry.py", "dirty\n")
	const state = "git status --short; git reflog; git worktree list"
	before := p.repo.Sh(state)
	r := testkit.Decode[bench.Result](t, p.Run("bench", "scope", "--json"))
	scoresRight := r.Alarms == 0 && r.Precision == 100 && r.Recall != 0
	if r.Clean != 6 || r.Tangled != 5 || !scoresRight || p.repo.Sh(state) != before {
		t.Errorf("got %+v", r)
	}
	testkit.Contains(t, p.Run("bench", "scope", "--commits", "2"), "Clean turns: 2", "F1")
	testkit.Contains(t, p.Refuse("bench", "scope", "--commits", "0"), "--commits")
}
