package rules_test

import (
	"os"
	"strings"
	"testing"

	"beckon/internal/rules"
	"beckon/internal/test/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

// proposedFor writes ' as a backtick.
func proposedFor(t *testing.T, markdown string) string {
	t.Helper()
	repo := testkit.Repo{Dir: t.TempDir()}
	testkit.Check(t, os.WriteFile(repo.Path("AGENTS.md"), []byte(strings.ReplaceAll(markdown, "'", "`")), 0o600))
	proposed, err := rules.Propose(repo.Dir)
	testkit.Check(t, err)
	var said []string
	for _, rule := range proposed {
		said = append(said, strings.ReplaceAll(rule.String(), "`", ""))
	}
	return strings.Join(said, "; ")
}

const (
	testFirst = "make test must pass before a commit"
	usePnpm   = "packages are installed with pnpm"
	keepDist  = "dist/ is not to be edited"
)

func TestTheThreeFormsAreProposed(t *testing.T) {
	for markdown, want := range map[string]string{
		"Always run 'make test' before committing.":               testFirst,
		"Run make test before every commit.":                      testFirst,
		"- **Before you commit**, 'make test' must pass":          testFirst,
		"Never commit without running 'make test'.":               testFirst,
		"Run 'make test' before\nyou commit anything.":            testFirst,
		"Run 'make test' before 'git commit'.":                    testFirst,
		"Run 'make test' (not 'go test') before each commit.":     testFirst,
		"Before committing:\n\n'''sh\n$ make test # all\n'''":     testFirst,
		"Before committing:\n\n    make test":                     testFirst,
		"- Before committing:\n  - 'make test'\n- 'make lint'":    testFirst,
		"Pre-commit checks\n---\n1. [ ] Run 'make test'":          testFirst,
		"## Before a commit\n- 'make test'\n\nSee:\n- 'make vet'": testFirst,
		"Run 'npm run lint && pytest' before you push or open a PR.": "npm run lint must pass before a push or " +
			"pull request; pytest must pass before a push or pull request",

		"Run 'make test' before committing; the hook only formats.": testFirst,
		"Run './tidy.sh' before committing.":                        "./tidy.sh must pass before a commit",

		"Run 'cd web && npm test' before every commit.": "cd web && npm test must pass before a commit",
		"Run 'pytest' locally before pushing; run 'make test' before each commit.": "pytest must pass before a " +
			"push; " + testFirst,
		"Run 'pytest' before pushing, and 'make test' before each commit.": "pytest must pass before a push; " +
			testFirst,

		"## Do\n- Use pnpm\n## Don’t\n- Use npm":            usePnpm,
		"## Mistakes\n- ❌ Use npm\n- ✅ Use pnpm":            usePnpm,
		"~~Use yarn, not npm.~~ Use pnpm.":                  usePnpm,
		"## Never\n- Never edit 'dist/' to avoid conflicts": keepDist,

		"Use pnpm, not npm.":                      usePnpm,
		"Do not use npm. Always use 'pnpm'.":      usePnpm,
		"- **Package manager**: pnpm 9":           usePnpm,
		"We use pnpm for all package management.": usePnpm,
		"pnpm is the package manager.":            usePnpm,

		"Never edit 'dist/'.":                         keepDist,
		"Don’t touch dist/ without asking.":           keepDist,
		"'dist/' is generated, do not edit it.":       keepDist,
		"- Bundles: 'dist/' (do not edit manually)":   keepDist,
		"Never modify these files:\n- 'dist/': built": keepDist,
		"Do not edit 'src/Api.gen.ts' or '*.pb.go' by hand.": "src/Api.gen.ts is not to be edited; " +
			"*.pb.go is not to be edited",
		"'dist/' is read-only.": keepDist,
		"Never modify existing migrations in 'db/migrate/'.": "the files that git has in db/migrate/ " +
			"are not to be edited",
		"Never edit the '.snap' files.": "*.snap is not to be edited",
		"Never edit existing files in 'db/migrations/'.": "the files that git has in db/migrations/ " +
			"are not to be edited",
	} {
		if got := proposedFor(t, markdown); got != want {
			t.Errorf("%q gives %q, want %q", markdown, got, want)
		}
	}
}

func TestWhatIsNoSuchRuleIsNotProposed(t *testing.T) {
	for _, markdown := range []string{
		"If you changed the server, run 'make test' before committing.",
		"There is no need to run 'make test' before committing.",
		"The pre-commit hook runs 'make test'.",
		"## Pre-commit hook\n'''\nmake test\n'''",
		"Run the tests and all local checks before committing.",
		"Run 'git pull' and 'npm install' before you push.",
		"Run 'go test <package>' before committing.",
		"Run 'make test\u202e' before committing.",
		"Run 'make test TOKEN=ghp_" + strings.Repeat("a1", 18) + "' before committing.",
		"## Before committing\nRead the diff.\n## Commands\n- 'make test'",
		"<!--\nRun 'make test' before committing.\n-->",
		"'''\nNever edit dist/.\n'''",
		"Use 'pnpm build' to make a release.",
		"Use pnpm for the website.",
		"Never use npm.",
		"## What NOT to do\n- Use npm",
		"**Avoid:**\n- Use npm\n- Run 'make test' before every commit",
		"- ❌ Use npm",
		"Bad: use npm",
		"Do not modify 'tests/' to make them pass.",
		"Never edit 'a/' or 'b/' just to silence the linter.",
		"Run 'cd ../other && make test' before committing.",
		"Run 'npm test' or 'yarn test' before committing.",
		"Run 'pytest path/to/test_file.py' before committing.",
		"Do not modify 'package.json' version field.",
		"We used to use yarn, not npm; now either is fine.",
		"Use pnpm. Use yarn.",
		"Do not change the port in 'config.yaml'.",
		"Never commit '.env'.",
		"Never edit '/home/me/shop/' or '../other/'.",
		"Do not edit 'dist/' while the build runs.",
	} {
		if got := proposedFor(t, markdown); got != "" {
			t.Errorf("%q gives %q", markdown, got)
		}
	}
}

func TestAFileGivesTheSameHoweverItWasSaved(t *testing.T) {
	const clean = "# Before committing\n\n- Run 'make test'\n\n# Tools\n\nUse pnpm.\nNever edit 'dist/'.\n"
	for name, saved := range map[string]string{
		"with a mark":     "\ufeff" + clean,
		"on Windows":      strings.ReplaceAll(clean, "\n", " \r\n"),
		"on an old Mac":   strings.ReplaceAll(clean, "\n", "\r"),
		"pasted":          strings.ReplaceAll(clean, " ", "\u00a0"),
		"in Windows-1252": clean + "Caf\xe9",
	} {
		if got := proposedFor(t, saved); got != testFirst+"; "+usePnpm+"; "+keepDist {
			t.Errorf("%s it gives %q", name, got)
		}
	}
}

func TestAFileThatCannotBeReadIsNamed(t *testing.T) {
	repo := testkit.NewRepo(t)
	for content, cause := range map[string]string{
		"\xff\xfeU\x00s\x00e\x00":      "not UTF-8",
		strings.Repeat("word ", 60000): "larger than the limit",
	} {
		repo.Write("CLAUDE.md", content)
		if _, err := rules.Propose(repo.Dir); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
}

func TestAnAgentsFileThatClaudeDoesNotLoadIsPointedOut(t *testing.T) {
	for script, isUnread := range map[string]bool{
		"true":                               false,
		"echo Be brief. > CLAUDE.md":         true,
		"echo 'See `@AGENTS.md`' >CLAUDE.md": true,
		"echo See @AGENTS.md. > CLAUDE.md":   false,
		"ln -s AGENTS.md CLAUDE.md":          false,
		"mkdir .claude; echo @../AGENTS.md > .claude/CLAUDE.md; echo Be brief. > CLAUDE.md": false,
	} {
		repo := testkit.NewRepo(t)
		repo.Sh("echo Use pnpm. > AGENTS.md; " + script)
		if advice := rules.UnreadAgentsFile(repo.Dir); strings.Contains(advice, "@AGENTS.md") != isUnread {
			t.Errorf("after %s the advice is %q", script, advice)
		}
	}
}
