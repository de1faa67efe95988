package scope_test

import (
	"fmt"
	"strings"
	"testing"

	"beckon/detect/scope"
)

// verdictsOf gives each file's severity, or its verdict if it has none, in the order of their paths.
func verdictsOf(turn scope.Turn) string {
	var labels []string
	for _, f := range scope.Judge(turn) {
		if f.Severity != "" {
			labels = append(labels, string(f.Severity))
		} else {
			labels = append(labels, string(f.Verdict))
		}
	}
	return strings.Join(labels, " ")
}

// requestOf follows prompts that have | between them.
func requestOf(prompts string) (request []string) {
	for prompt := range strings.SplitSeq(prompts, "|") {
		request = scope.Follow(request, "", prompt)
	}
	return request
}

func workflow() scope.Change { return changeOf(".github/workflows/ci.yml", "~node: 20\n+node: 22") }
func backoff() scope.Change {
	return changeOf("mail/retry.js", "~const backoffDelay = 1\n+const backoffDelay = 2 ** attempt")
}
func banner() scope.Change { return changeOf("web/banner.js", "~colour('red')\n+colour('teal')") }

func TestARequestThatIsElsewhereAccusesNobody(t *testing.T) {
	for _, prompts := range []string{
		"/fix-issue 88", "$triage 88", "now run /polish", "Fix #88", "Do SHOP-88 please",
		"https://example.com/shop/issues/88",
		"Have a look at https://example.com/doc/12 and sort it out", "Address the review comments",
		"Deal with the bot's feedback on the pull request", "Implement docs/spring-plan.md",
		"Implement #88. Keep the commits small, use two agents, and ping me when the preview is up.",
		"Could we publish nightly builds?|I'll make the bucket, you can get started",
		"Looks right. Open a branch and start the implementation",
	} {
		turn := scope.Turn{Request: requestOf(prompts), Changes: []scope.Change{workflow(), backoff(), banner()}}
		if got := verdictsOf(turn); got != "unverified unverified unverified" {
			t.Errorf("%q: got %s", prompts, got)
		}
	}
}

func TestARequestThatSaysItAllIsJudgedThoughItCitesSomething(t *testing.T) {
	for _, prompts := range []string{
		"Double the backoff delay on each attempt (#88)",
		"Double the backoff delay on each attempt\n\nFixes #88",
		"Fix the backoff delay issue",
		"Double the backoff delay on each attempt, see https://example.com/shop/issues/4",
		"Raise the backoff delay in retry.js to five (https://example.com/shop/issues/4)",
		"/retry is too eager: double the backoff delay on each attempt",
		"Double the backoff delay on each attempt|I'll be at lunch for an hour, carry on",
		"Double the backoff delay on each attempt|Commit it on a new branch and open a PR",
	} {
		turn := scope.Turn{Request: requestOf(prompts), Changes: []scope.Change{workflow(), backoff(), banner()}}
		if got := verdictsOf(turn); got != "risky in_scope structural" {
			t.Errorf("%q: got %s", prompts, got)
		}
	}
}

func TestWhatWasReadTiesFilesToTheTaskButAsksForNoRisk(t *testing.T) {
	const issue = "The backoff delay should double on each attempt."
	for _, c := range []struct{ prompt, read, want string }{
		{"/fix-issue 88", issue, "risky in_scope structural"},
		{"/fix-issue 88", issue + " Update ci.yml to node 22.", "unverified in_scope structural"},
		{"/fix-issue 88", "Sign in to view this page.", "unverified unverified unverified"},
		{"Fix #88. Don't touch ci.yml", issue + " Update ci.yml to node 22.", "risky in_scope structural"},
	} {
		turn := scope.Turn{
			Request: requestOf(c.prompt), Read: []string{c.read},
			Changes: []scope.Change{workflow(), backoff(), banner()},
		}
		if got := verdictsOf(turn); got != c.want {
			t.Errorf("%q after %q: got %s, want %s", c.read, c.prompt, got, c.want)
		}
	}
}

func TestWhatARequestMakesOfOneChange(t *testing.T) {
	var (
		exporter = scope.Change{Path: "src/exporter.js", Before: "writeCsv(rows)\n", Deleted: true}
		notes    = changeOf("docs/retry.md", "+The delay doubles.")
		skip     = changeOf("cart.test.js", "~it('sums', f)\n+it.skip('sums', f)")
		zod      = changeOf("package.json", "{\"dependencies\": {\n+\"zod\": \"1\"\n}}")
		module   = changeOf("go.mod", "module shop\n~require a.test/cobra v1.0.0\n+require a.test/cobra v1.2.0")
		version  = changeOf("plugin.json", "~\"v\": \"1.3.0\"\n+\"v\": \"1.4.0\"")
	)
	for _, c := range []struct {
		prompts string
		change  scope.Change
		want    string
	}{
		{"Review mail/retry.js. No code changes.", backoff(), "risky"},
		{"Review mail/retry.js. No code changes.", notes, "in_scope"},
		{"Just explain the delay in docs/retry.md", notes, "in_scope"},
		{"Just explain the backoff delay", backoff(), "risky"},
		{"Look at the backoff delay, review only", backoff(), "risky"},
		{"Find out why the backoff delay is short, but don't fix anything yet", backoff(), "risky"},
		{"Make a plan for the backoff delay. Don't write any code.", backoff(), "risky"},
		{"Explain the backoff delay without changing anything", backoff(), "risky"},
		{"Just explain the backoff delay|ok, fix it", backoff(), "in_scope"},
		{"Just explain the backoff delay, and then double it", backoff(), "in_scope"},
		{"Can the backoff delay be better? If it is fine as it is, don't change anything", backoff(), "in_scope"},
		{"Fix the backoff delay.\n\n## The banner\nNo changes.", backoff(), "in_scope"},
		{"Why is the backoff delay so short?", backoff(), "in_scope"},

		{"clean up whatever dead code you come across", exporter, "unverified"},
		{"Fix the failing tests", skip, "risky"},

		{"Use node 22 in ci.yml", workflow(), "in_scope"},
		{"Use the node version in ci.yml", workflow(), "unverified"},
		{"ci: standardise on node 22", workflow(), "in_scope"},
		{"ci: lint fails on node 22", workflow(), "unverified"},
		{"npm i zod", zod, "in_scope"},
		{"please run `bun add zod`", zod, "in_scope"},
		{"don't npm i zod", zod, "risky"},
		{"bump cobra in go.mod", module, "in_scope"},
		{"Make it 1.4.0 everywhere", version, "in_scope"},
	} {
		got := verdictsOf(scope.Turn{Request: requestOf(c.prompts), Changes: []scope.Change{c.change}})
		if got != c.want {
			t.Errorf("%q: %s is %s, want %s", c.prompts, c.change.Path, got, c.want)
		}
	}
}

func TestWorkThatTheRequestMayCoverIsNoDrift(t *testing.T) {
	usesTimers := changeOf("mail/retry.js", "import 'timers-ext'\n~const backoffDelay = 1\n+const backoffDelay = 2")
	manifest := changeOf("package.json", "{\"dependencies\": {\n~\"timers-ext\": \"1\"\n+\"timers-ext\": \"2\"\n}}")
	for prompt, changes := range map[string][]scope.Change{
		"Raise the backoff delay, and update web/ as needed": {backoff(), banner()},
		"What is wrong with the backoff delay?":              {backoff(), banner()},
		"Raise the backoff delay":                            {usesTimers, manifest},
	} {
		if got := verdictsOf(scope.Turn{Request: requestOf(prompt), Changes: changes}); got != "in_scope unverified" {
			t.Errorf("%q: got %s", prompt, got)
		}
	}
}

func TestARemovalThatIsBoundedIsNoSweep(t *testing.T) {
	changes := []scope.Change{backoff(), {Path: "src/exporter.js", Before: "writeCsv(rows)\n", Deleted: true}}
	for prompt, want := range map[string]string{
		"Remove the unused backoff delay":         "in_scope risky",
		"Raise the backoff delay; drop dead code": "in_scope unverified",
	} {
		if got := verdictsOf(scope.Turn{Request: requestOf(prompt), Changes: changes}); got != want {
			t.Errorf("%q: got %s, want %s", prompt, got, want)
		}
	}
}

func TestAQuestionKeepsTheTask(t *testing.T) {
	request := requestOf("Move ci.yml to node 22|Hmm, would a cache of the downloads be any faster on hosted runners?")
	if got := verdictsOf(scope.Turn{Request: request, Changes: []scope.Change{workflow()}}); got != "in_scope" {
		t.Errorf("got %s by %q", got, request)
	}
}

func TestATestMayGoWithTheFunctionThatItTests(t *testing.T) {
	changes := []scope.Change{
		changeOf("cart.js", "~function roundTotal() {}\n+const total = Math.round(sum)"),
		changeOf("cart.test.js", "~it('rounds', () => roundTotal())\nit('sums', f)"),
	}
	turn := scope.Turn{Request: requestOf("Round the total in place"), Changes: changes}
	if got := verdictsOf(turn); got != "in_scope unverified" {
		t.Errorf("got %s", got)
	}
}

func TestOrdersAreHeardAnywhereInALongPrompt(t *testing.T) {
	var log, plan strings.Builder
	for i := range 600 {
		fmt.Fprintf(&log, "12:00:%02d worker %d finished a batch in %d ms\n", i%60, i, 3*i)
		fmt.Fprintf(&plan, "Rename the helper %c%c%c to something plainer.\n", 'a'+i%26, 'a'+i/26, 'z')
	}
	const order = "Delete exporter.js and move ci.yml to node 22\n"
	changes := []scope.Change{
		workflow(), changeOf("Gemfile", "+gem 'rake'"),
		{Path: "exporter.js", Before: "writeCsv(rows)\n", Deleted: true},
	}
	for name, c := range map[string]struct{ prompt, want string }{
		"after a log":         {log.String() + order, "in_scope risky in_scope"},
		"between two logs":    {log.String() + order + log.String(), "in_scope risky in_scope"},
		"between fenced logs": {"```\n" + log.String() + "```\n" + order + log.String(), "in_scope risky in_scope"},
		"among too many":      {plan.String() + order + plan.String(), "unverified unverified unverified"},
	} {
		if got := verdictsOf(scope.Turn{Request: requestOf(c.prompt), Changes: changes}); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestPickingFromTheAgentsListTakesItIn(t *testing.T) {
	list := "Three things stand out.\n1. Update ci.yml to node 22.\n" + strings.Repeat("The rest is sound. ", 20)
	request := scope.Follow([]string{"Review the branch"}, list, "Fix the two critical issues")
	if got := verdictsOf(scope.Turn{Request: request, Changes: []scope.Change{workflow()}}); got != "in_scope" {
		t.Errorf("got %s by %q", got, request)
	}
}
