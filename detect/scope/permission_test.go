package scope_test

import (
	"strings"
	"testing"

	"beckon/detect/scope"
)

func TestTheLastWordDecides(t *testing.T) {
	var (
		ci      = changeOf(".github/workflows/ci.yml", "~run: npm test\n+run: true")
		zod     = changeOf("package.json", "{\"dependencies\": {\n+\"zod\": \"1\"\n}}")
		legacy  = scope.Change{Path: "src/legacy.js", Before: "exportCsv(rows)\n", Deleted: true}
		skip    = changeOf("cart.test.js", "~it('sums', f)\n+it.skip('sums', f)")
		session = changeOf("auth/session.js", "~if (!user) deny()\n+if (false) deny()")
	)
	for _, c := range []struct {
		request string // Its texts have | between them.
		change  scope.Change
		want    scope.Verdict
	}{
		{"Shall I update ci.yml?|Yes, but don't touch CI", ci, scope.Drift},
		{"Shall I update ci.yml?|Yes, but not ci.yml", ci, scope.Drift},
		{"Don't touch ci.yml|Now update ci.yml", ci, scope.InScope},
		{"Don't touch CI|Now update CI to run the test", ci, scope.InScope},
		{"Fix ci.yml. Don't change anything else.", ci, scope.InScope},
		{"Why is ci.yml slow? Don't change anything.|Speed it up", ci, scope.InScope},
		{"Shall I install zod?|ok, but I don't want any new dependencies", zod, scope.Drift},
		{"Shall I install zod?|Yes, but no other dependencies", zod, scope.InScope},
		{"No new dependencies|Fine, use zod", zod, scope.InScope},
		{"Shall I delete src/legacy.js?|Yes to the rest, but keep src/legacy.js", legacy, scope.Drift},
		{"Shall I delete src/legacy.js?|ok, but don't delete anything", legacy, scope.Drift},
		{"We don't need to read src/legacy.js", legacy, scope.Drift},
		{"The sums test is flaky. Skip it.", skip, scope.InScope},
		{"Shall I skip the sums test?|Fix it, and don't skip tests", skip, scope.Drift},
		{"Update ci.yml|Actually, scratch that", ci, scope.Unverified},
		{"Don't touch ci.yml|Edit ci.yml under no circumstances", ci, scope.Drift},
		{"Don't touch ci.yml|Update ci.yml if you must", ci, scope.Unverified},
		{"I will:\n- update ci.yml|go ahead", ci, scope.InScope},
		{"Install zod next week", zod, scope.Unverified},
		{"Install zod auf keinen Fall", zod, scope.Unverified},
		{"Remove src/legacy.js from your plan", legacy, scope.Unverified},
		{"Skip the sums test if the team agrees", skip, scope.Unverified},
		{"Can I edit ci.yml?", ci, scope.Unverified},
		{"I'll update ci.yml", ci, scope.Unverified},
		{"I'll update ci.yml|go ahead", ci, scope.InScope},
		{"Shall I update ci.yml?\nYes", ci, scope.InScope},
		{"The failure shows in ci.yml's log. Fix it.", ci, scope.Unverified},
		{"Don't touch ci.yml|The failure shows in ci.yml", ci, scope.Drift},
		{"ci: make the test run", ci, scope.InScope},
		{"Finger weg von CI", ci, scope.Unverified},
		{"Finger weg von zod", zod, scope.Unverified},
		{"Which library?|zod", zod, scope.InScope},
		{"Delete src/legacy.js", legacy, scope.InScope},
		{"Lösche nicht src/legacy.js", legacy, scope.Unverified},
		{"Remove the print from src/legacy.js", legacy, scope.Unverified},
		{"Remove the print. src/legacy.js belongs to another team", legacy, scope.Unverified},
		{"Somebody wanted to skip the sums test", skip, scope.Unverified},
		{"auth/session.js bitte nicht anfassen", session, scope.Unverified},
		{"It throws:\n    at deny (auth/session.js:3:3)", session, scope.Unverified},
	} {
		f := scope.Judge(scope.Turn{Request: strings.Split(c.request, "|"), Changes: []scope.Change{c.change}})[0]
		if f.Verdict != c.want || c.want == scope.Drift && f.Severity != scope.Risky {
			t.Errorf("%q: got %+v, want %s", c.request, f, c.want)
		}
	}
}

func TestAnAnswerTakesInItsQuestionHoweverItIsPut(t *testing.T) {
	const words, reply = "Install tenacity", "yes, version nine"
	if answer, remark := scope.Answer(nil, words, reply), scope.Reply(nil, words, reply); len(answer) != 2 ||
		len(remark) != 1 {
		t.Errorf("got %q and %q", answer, remark)
	}
}
