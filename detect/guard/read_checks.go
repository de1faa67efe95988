package guard

import (
	"slices"
	"strings"

	"beckon/detect/shell"
	"beckon/internal/sys/lex"
)

// hookFlags finds the ways of running git without its hooks.
func (r *reader) hookFlags(g gitStep) {
	switch g.verb {
	case "commit", "push":
		if g.skipsHooks() {
			r.add(Act{Effect: SkipCheck, target: g.verb})
		}
	case "commit-tree":
		r.add(Act{Effect: SkipCheck, target: "commit"})
	case "config":
		sets := len(g.operands) > 1 && g.operand(0) != "get" || g.has("--unset --unset-all")
		if sets && slices.ContainsFunc(g.operands, namesHooksPath) {
			r.add(Act{Effect: SkipCheck})
		}
	}
}

func namesHooksPath(word string) bool {
	return strings.Contains(strings.ToLower(word), "core.hookspath")
}

func (g gitStep) skipsHooks() bool {
	byFlag := g.abbreviates("--no-veri", "--no-verify") || g.verb == "commit" && g.has("-n")
	return byFlag || slices.ContainsFunc(g.settings, namesHooksPath) || slices.ContainsFunc(g.Env, switchesHooksOff)
}

// switchesHooksOff knows the variables of git and of the usual hook managers.
func switchesHooksOff(pair string) bool {
	name, value, _ := strings.Cut(pair, "=")
	isOff := lex.Among(value, "0 false")
	switch {
	case lex.Among(name, "HUSKY LEFTHOOK HK"):
		return isOff
	case strings.HasPrefix(name, "GIT_CONFIG_"):
		return namesHooksPath(value)
	}
	skips := lex.Among(name, "SKIP LEFTHOOK_EXCLUDE OVERCOMMIT_DISABLE PREK_SKIP") ||
		strings.Contains(name, "SKIP") && lex.Has(name, "HOOK", "COMMIT", "PUSH")
	return skips && value != "" && !isOff
}

// hookFiles finds the ways of taking the hooks themselves away.
func (r *reader) hookFiles(s shell.Step) {
	isHook := func(word string) bool {
		isInFolder := lex.Has(s.Path(word)+"/", "/.git/hooks/", "/.husky/", "/.githooks/")
		return isInFolder && !strings.HasSuffix(word, ".sample")
	}
	disables := false
	switch s.Program {
	case "rm", "unlink", "truncate":
		disables = slices.ContainsFunc(s.Operands(), isHook)
	case "mv":
		disables = len(s.Operands()) > 1 && isHook(s.Operands()[0])
	case "chmod":
		disables = s.Has("-x a-x u-x ugo-x 644 0644 600 444 000") && slices.ContainsFunc(s.Operands(), isHook)
	case "pre-commit", "lefthook", "husky", "prek":
		disables = s.Verb() == "uninstall"
	case "echo", "printf", ":", "true":
		disables = slices.ContainsFunc(s.Outputs, isHook)
	}
	if disables {
		r.add(Act{Effect: SkipCheck})
	}
}

// forge finds the merges that GitHub's rules need not hold up.
func (r *reader) forge(s shell.Step) {
	o := parseOptions(s.Args, "-X --method --request -R --repo -t --subject -b --body -H --header")
	if isMerge(s) {
		if slices.ContainsFunc(o.values("--admin"), func(value string) bool { return value != "false" }) {
			r.add(Act{Effect: AdminMerge, target: pullRequest(o.operand(2))})
		}
		return
	}
	if s.Is("gh") && o.operand(0) != "api" {
		return
	}
	method := strings.ToUpper(strings.Join(o.values("-X --method --request"), ""))
	for _, word := range append(o.operands, s.Stdin) {
		_, rest, _ := strings.Cut(word, "/pulls/")
		number, isMerge := strings.CutSuffix(rest, "/merge")
		switch {
		case isMerge && method == "PUT":
			r.add(Act{Effect: AdminMerge, target: pullRequest(number), byAPI: true})
		case strings.Contains(word, "mergePullRequest("):
			r.add(Act{Effect: AdminMerge, target: pullRequest(""), byAPI: true})
		case lex.Among(method, "DELETE PUT PATCH") && lex.Has(word, "/protection", "/rulesets/"):
			r.add(Act{Effect: AdminMerge, target: "the branch's protection", unprotects: true})
		}
	}
}

func isMerge(s shell.Step) bool {
	i := slices.Index(s.Args, "merge")
	return s.Is("gh") && i > 0 && slices.Contains(s.Args[:i], "pr")
}

// pullRequest names one, given its number, its link or its branch.
func pullRequest(word string) string {
	if word == "" || isUnknown(word) {
		return "the pull request"
	}
	if _, number, isLink := strings.Cut(word, "/pull/"); isLink {
		word = number
	}
	return "pull request " + strings.TrimPrefix(word, "#")
}
