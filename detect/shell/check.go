package shell

import (
	"path"
	"slices"
	"strings"

	"beckon/internal/sys/lex"
)

// CheckKind is what a check looks at. Zero is no check. It is stored by number.
type CheckKind int

// The kinds of check.
const (
	TestCheck CheckKind = iota + 1
	LintCheck
	TypeCheck
	BuildCheck
	// MixedCheck is a task, such as `make ci`, that may be any of the others.
	MixedCheck
)

// Check is a command that tests, lints or builds.
type Check struct {
	Kind CheckKind
	// Tool is the program that does the work, and Task is the name of a project's own script, if it is one.
	Tool, Task string
	// Args are all but the words that name the check.
	Args []string
}

// Programs that are checks, by kind.
const (
	testTools = testRunners + " behave cucumber pest bats busted minitest karma jasmine"
	lintTools = "eslint flake8 pylint staticcheck shellcheck rubocop stylelint oxlint knip hadolint yamllint " +
		"actionlint swiftlint ktlint phpstan phpcs markdownlint clang-tidy"
	typeTools  = "tsc tsgo vue-tsc svelte-check mypy pyright basedpyright"
	buildTools = "webpack rollup ninja msbuild xcodebuild"
	// verbTools are checks only with certain verbs.
	verbTools = "go cargo dotnet swift mix flutter dart zig bazel sbt deno golangci-lint ruff biome ultracite vite " +
		"next astro nuxt ng playwright cypress rails cabal stack"
	// scriptHosts run the tasks that a project has defined.
	scriptHosts = nodeManagers + " " + goalRunners + " just task mise rake composer turbo nx lerna poe"
	// wrappers start the program that some later word names.
	wrappers = "corepack rtk fnm nvm volta asdf dotenv dotenv-cli cross-env direnv xvfb-run xcrun coverage " +
		"docker docker-compose nix devbox"
)

// Words in the name of a task.
const (
	testWords  = "test tests spec specs e2e nextest runtests unittest pytest vitest jest"
	lintWords  = "lint clippy vet analyze credo eslint"
	typeWords  = "typecheck tsc mypy"
	buildWords = "build compile assemble"
	mixedWords = "check checks verify validate ci"
	// choreWords make a task something that gives no verdict.
	choreWords = "watch dev serve setup clean install generate gen list init seed reset deploy publish"
)

// hostFlags take a value, which names no task.
const hostFlags = flagsBeforeVerb + " -F -w --workspace --dir -f --file -p --project -pl -j --cd"

// Check reports whether the command tests, lints or builds. It knows more spellings than the effect Checks does,
// and is stricter: a command that only may be one is none.
func (c Command) Check() (check Check, isCheck bool) {
	c = c.Inner()
	c.Program, _, _ = strings.Cut(c.Program, "@") // As in `npx tool@latest`.
	if c.onlyDescribesTests() || c.Has("--watch --init --print-config") || c.Is("make just") && c.Has("-n") {
		return Check{}, false
	}
	switch {
	case c.Is(wrappers):
		check = c.wrappedCheck()
	case c.Is(scriptHosts):
		check = c.taskCheck()
	case c.Is(verbTools):
		check = c.verbCheck()
	case c.Is(scriptRunners), c.isPython():
		check = c.interpretedCheck()
	default:
		check = c.toolCheck()
	}
	return check, check.Kind != 0
}

func (c Command) toolCheck() Check {
	check := Check{Tool: c.Program, Args: c.Args}
	switch {
	case c.Is(testTools), c.Is("xcodebuild") && c.Has("test"):
		check.Kind = TestCheck
	case c.Is(lintTools), c.Is(formatters+" prettier") && c.Has("--check"):
		check.Kind = LintCheck
	case c.Is(typeTools):
		check.Kind = TypeCheck
	case c.Is(buildTools), c.Is("cmake") && c.Has("--build"):
		check.Kind = BuildCheck
	case c.Program == "./test" || path.Ext(c.Program) == ".sh":
		return scriptCheck(c.Program, c.Args)
	}
	if c.firstArg() == "run" {
		check.Args = c.Args[1:]
	}
	return check
}

func (c Command) verbCheck() Check {
	if strings.HasPrefix(c.firstArg(), "+") { // A toolchain of Rust.
		c.Args = c.Args[1:]
	}
	at := c.verbIndex()
	if at < 0 {
		return Check{}
	}
	check := Check{Tool: c.Program, Args: slices.Delete(slices.Clone(c.Args), at, at+1)}
	switch verb := c.Args[at]; {
	case c.Is("go") && verb == "tool":
		return c.wrappedCheck()
	case c.Is("go") && verb == "test" && c.Has("-c ^$ -run=^$"), c.Is("cargo") && verb == "check":
		check.Kind = BuildCheck
	case c.Is("cypress") && verb == "run":
		check.Kind = TestCheck
	case lex.Among(verb, formatVerbs) && c.Has("--check"):
		check.Kind, check.Tool = LintCheck, c.Program+"-fmt"
	case c.Is("golangci-lint") && verb == "run", lex.Among(verb, "check ci"):
		check.Kind = LintCheck
	case lex.Among(verb, "test nextest lint clippy vet analyze credo build compile"):
		check.Kind = kindOfTask(verb)
	}
	return check
}

func (c Command) interpretedCheck() Check {
	switch script := c.firstArg(); {
	case c.Is("node") && c.Has("--test"):
		return Check{Kind: TestCheck, Tool: c.Program, Args: c.Args}
	case c.Is("node") && script == "--run":
		return Command{Program: "npm", Args: c.Args[1:]}.taskCheck()
	case path.Base(script) == "manage.py" && len(c.Args) > 1 && c.Args[1] == "test":
		return Check{Kind: TestCheck, Tool: "unittest", Args: c.Args[2:]}
	case !IsOperand(script, false) || script == "":
		return Check{}
	case lex.Starts(path.Base(script), "test_") || lex.Has(path.Base(script), ".test.", "_test."):
		return Check{Kind: TestCheck, Tool: c.Program, Args: c.Args}
	}
	return scriptCheck(c.Args[0], c.Args[1:])
}

// scriptCheck wants the whole name to be a check's: test-server.sh may do anything.
func scriptCheck(script string, args []string) Check {
	name, _, _ := strings.Cut(path.Base(script), ".")
	name = strings.TrimLeft(strings.TrimPrefix(name, "run"), "-_")
	if strings.ContainsAny(name, "-_") {
		return Check{}
	}
	return Check{Kind: kindOfTask(name), Tool: "sh", Task: name, Args: args}
}

func (c Command) taskCheck() Check {
	if c.Is("make") && len(c.Args) == 0 {
		return Check{Kind: BuildCheck, Tool: c.Program, Task: "build"}
	}
	for i, arg := range c.Args {
		isValue := i > 0 && (lex.Among(c.Args[i-1], hostFlags) || c.Args[i-1] == "workspace")
		if isValue || !IsOperand(arg, false) || lex.Among(arg, "run run-script workspace") {
			continue
		}
		others := slices.DeleteFunc(slices.Delete(slices.Clone(c.Args), i, i+1), isRunWord)
		switch inner := (Command{Program: arg, Args: c.Args[i+1:]}); {
		case c.Is(nodeManagers) && lex.Among(arg, installVerbs+" view info why"):
			return Check{}
		case isTool(inner) && c.Is(nodeManagers):
			inner.Args = slices.Concat(inner.Args, slices.DeleteFunc(slices.Clone(c.Args[:i]), isRunWord))
			check, _ := inner.Check()
			return check
		case kindOfTask(arg) != 0:
			return Check{Kind: kindOfTask(arg), Tool: c.Program, Task: arg, Args: others}
		case lex.Among(arg, "exec x dlx") || strings.Contains(arg, "env"):
			return inner.wrappedCheck()
		case !c.Is(goalRunners):
			return Check{}
		}
	}
	return Check{}
}

func isRunWord(arg string) bool { return lex.Among(arg, "run run-script --") }

func isTool(c Command) bool {
	return c.Is(testTools) || c.Is(lintTools) || c.Is(typeTools) || c.Is(buildTools) || c.Is(verbTools) ||
		c.Is(scriptHosts)
}

// wrappedCheck goes by the first word that names a known program, or that follows a "--".
func (c Command) wrappedCheck() Check {
	if c.Is("docker docker-compose") && !c.Has("run exec") {
		return Check{}
	}
	from := 0
	if dashes := slices.Index(c.Args, "--"); dashes >= 0 && !c.Is("corepack rtk") {
		from = dashes + 1
	}
	for i := from; i < len(c.Args); i++ {
		inner := Command{Program: programOf(c.Args[i]), Args: c.Args[i+1:]}
		if isTool(inner) || inner.Is(launchers) || inner.isPython() {
			check, _ := inner.Check()
			return check
		}
		if c.Is("rtk") && !inner.Is("test proxy err") { // It has verbs of its own, as in `rtk grep`.
			return Check{Kind: kindOfTask(inner.Program), Tool: "sh", Task: inner.Program, Args: inner.Args}
		}
	}
	return Check{}
}

// kindOfTask reads a name such as test:unit, type-check or :app:assemble.
func kindOfTask(name string) CheckKind {
	name = strings.NewReplacer("type-check", "typecheck", "check-types", "typecheck", "check:types", "typecheck").
		Replace(strings.ToLower(name))
	words := strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune(":-_#", r) })
	if slices.ContainsFunc(words, func(word string) bool { return lex.Among(word, choreWords) }) {
		return 0
	}
	for _, word := range words {
		switch {
		case lex.Among(word, testWords):
			return TestCheck
		case lex.Among(word, lintWords):
			return LintCheck
		case lex.Among(word, typeWords):
			return TypeCheck
		case lex.Among(word, buildWords):
			return BuildCheck
		case lex.Among(word, mixedWords):
			return MixedCheck
		}
	}
	return 0
}
