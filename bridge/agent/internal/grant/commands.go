package grant

import (
	"slices"
	"strings"

	"beckon/cards"
	"beckon/detect/guard"
	"beckon/internal/sys/lex"
	"beckon/internal/sys/redact"
)

// Only programs whose operands are data can be granted. Those of a shell, of ssh or of make are more things to run.
const (
	// tools do one kind of thing, and toolsWithVerbs one for each verb.
	tools = "pytest jest vitest mocha rspec phpunit ctest tsc eslint prettier ruff mypy pyright flake8 black isort " +
		"gofmt goimports staticcheck rustfmt rubocop shellcheck mkdir touch ls cat head tail wc echo"
	toolsWithVerbs = "go cargo npm pnpm yarn bun deno dotnet swift mix bundle composer poetry uv pip pip3 " +
		"playwright"
	// verbs and gitVerbs only check, build or read. Others, such as eval, config and install, can do anything.
	verbs    = "test bench build check vet clippy lint typecheck fmt format doc list ls tree outdated"
	gitVerbs = "status diff log show blame"
	// launchVerbs are followed by the program or script that they run, as launchers and interpreters are.
	launchVerbs  = "run run-script exec x dlx tool task"
	launchers    = "npx bunx uvx"
	interpreters = "python python3 node ruby php sh bash"
)

// ForCommand returns the grant that covers a command line, if one can.
func (l Limits) ForCommand(line string) (g cards.Grant, exists bool) {
	const longestShown = 100
	g, exists = l.grantOf(cards.AllowCommands)
	words := literalWords(line)
	length := prefixLength(words)
	if !exists || length == 0 || len(guard.Read(line, l.Dir)) > 0 {
		return g, false
	}
	g.Prefix = strings.Join(words[:length], " ")
	for _, word := range words[length:] {
		if flag, _, _ := strings.Cut(word, "="); strings.HasPrefix(flag, "-") && !slices.Contains(g.Flags, flag) {
			g.Flags = append(g.Flags, flag)
		}
	}
	shown := g.Prefix + " " + strings.Join(g.Flags, " ")
	isShownExactly := len(shown) <= longestShown && redact.MaskCommand(shown) == shown
	namesTooMuch := func(word string) bool { return !l.reachesAllIn(g.Root, word) }
	return g, isShownExactly && !slices.ContainsFunc(words, namesTooMuch)
}

// prefixLength returns how many words say what kind of command this is. It is 0 if its kind cannot be granted.
func prefixLength(words []string) int {
	isName := func(i int) bool {
		return i < len(words) && words[i] != "" && words[i][0] != '-' && !strings.ContainsAny(words[i], " \t\n=")
	}
	// after counts in the command that some leading words launch.
	after := func(lead int) int {
		if inner := prefixLength(words[lead:]); inner > 0 {
			return lead + inner
		}
		return 0
	}
	if !isName(0) {
		return 0
	}
	switch program := words[0]; {
	case lex.Among(program, tools):
		return 1
	case strings.HasPrefix(program, "./"):
		return withSubcommands(words, 1)
	case lex.Among(program, launchers):
		return after(1)
	case lex.Among(program, interpreters) && isName(2) && words[1] == "-m":
		return after(2)
	case !isName(1):
		return 0
	case lex.Among(program, interpreters):
		return withSubcommands(words, 2)
	case program == "git" && lex.Among(words[1], gitVerbs), program == "golangci-lint" && words[1] == "run":
		return 2
	case !lex.Among(program, toolsWithVerbs):
		return 0
	case lex.Among(words[1], verbs):
		return 2
	case !lex.Among(words[1], launchVerbs):
		return 0
	case words[1] != "run" || lex.Among(program, "uv poetry"):
		return after(2)
	case isName(2): // A script of the project's.
		return withSubcommands(words, 3)
	}
	return 0
}

// withSubcommands counts in the bare words that follow a script's name, since each may name another task for it.
// It is 0 if one comes later, where a prefix cannot hold it.
func withSubcommands(words []string, length int) int {
	isBare := func(word string) bool { return !strings.HasPrefix(word, "-") && !strings.ContainsAny(word, "/.") }
	for length < len(words) && isBare(words[length]) {
		length++
	}
	if slices.ContainsFunc(words[length:], isBare) {
		return 0
	}
	return length
}

// reachesAllIn takes any part of a word for a path, as in --out=PATH and HEAD:PATH.
func (l Limits) reachesAllIn(root, word string) bool {
	parts := strings.FieldsFunc(word, func(r rune) bool { return strings.ContainsRune("=:,@ \t\n", r) })
	return !slices.ContainsFunc(append(parts, word), func(part string) bool {
		if flag, _, _ := strings.Cut(part, "="); strings.HasPrefix(flag, "-") {
			return strings.ContainsAny(flag, "/.~") // As in -o/tmp/out.
		}
		isPattern := strings.ContainsAny(part, "*?[{") // The program may expand it, to any file.
		return isPattern || !l.reaches(root, part)
	})
}
