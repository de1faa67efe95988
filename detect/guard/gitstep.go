package guard

import (
	"strings"

	"beckon/detect/shell"
	"beckon/internal/sys/lex"
)

// A gitStep is a run of git, with its folder worked out. Its Args are those after the verb.
type gitStep struct {
	shell.Step
	options
	verb string
	// settings are those given with -c, as key=value.
	settings []string
}

func gitStepOf(s shell.Step) gitStep {
	g := gitStep{Step: s}
	if tree, isSet := s.Getenv("GIT_WORK_TREE"); isSet {
		g.Dir = g.Path(tree)
	}
	args := s.Args
	for ; len(args) > 0 && strings.HasPrefix(args[0], "-"); args = args[1:] {
		name, value, isJoined := strings.Cut(args[0], "=")
		if !isJoined && lex.Among(name, "-C -c --git-dir --work-tree --namespace") && len(args) > 1 {
			args = args[1:]
			value = args[0]
		}
		switch name {
		case "-C", "--work-tree":
			g.Dir = g.Path(value)
		case "-c", "--config-env":
			g.settings = append(g.settings, value)
		}
	}
	g.Args = nil
	if len(args) > 0 {
		g.verb, g.Args = args[0], args[1:]
	}
	g.options = parseOptions(g.Args, valuedFlags(g.verb))
	if g.has("--pathspec-from-file") {
		g.operands = append(g.operands, shell.Unknown)
	}
	return g
}

func valuedFlags(verb string) string {
	switch verb {
	case "commit", "merge":
		return "-m -F -C -c -t --message --file --author --date --fixup --squash --trailer"
	case "stash":
		return "-m --message"
	case "checkout", "switch":
		return "-b -B -c -C --orphan"
	case "restore":
		return "-s --source"
	case "clean":
		return "-e --exclude"
	case "push":
		return "-o --push-option --repo"
	}
	return ""
}
