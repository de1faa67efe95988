package scope_test

import (
	"slices"
	"strings"
	"testing"

	"beckon/detect/scope"
)

func TestWhatAsksForADependency(t *testing.T) {
	for _, c := range []struct {
		request, name string
		want          scope.Verdict
	}{
		{"npm install @tanstack/react-query", "@tanstack/react-query", scope.InScope},
		{"Switch from moment to dayjs", "dayjs", scope.InScope},
		{"Use `zod@3` here", "zod", scope.InScope},
		{"Add types for lodash, using the lodash package", "@types/lodash", scope.InScope},
		{"Draw it with Chart.js", "chart.js", scope.InScope},
		{"Usa axios para las peticiones", "axios", scope.Unverified},
		{"Add a library for parsing dates", "dayjs", scope.Unverified},
		{"Set up Jest for TypeScript", "ts-jest", scope.InScope},
		{"Use zod. No new dependencies beyond that.", "zod", scope.InScope},
		{"Add Tailwind", "tailwindcss", scope.Unverified},
		{"Convert the project to TypeScript", "@types/node", scope.Unverified},
		{"store sessions in postgres", "pg", scope.Unverified},
		{"Fix the layout in Safari", "lodash", scope.Drift},
		{"Fix the start script", "start", scope.Drift},
		{"Parse the dates without dayjs", "dayjs", scope.Drift},
		{"Parse the dates. No new dependencies!", "dayjs", scope.Drift},
		{"Remove lodash", "lodash", scope.Drift},
		{"Add a test script to package.json", "jest", scope.Drift},
		{"Add a helper to the mail package", "dayjs", scope.Drift},
	} {
		f := judgeOne(c.request, changeOf("package.json",
			`{"scripts": {"start": "node ."}, "dependencies": {`+"\n+\""+c.name+"\": \"1\"\n}}"))
		if f.Verdict != c.want {
			t.Errorf("%q: %s is %s (%s), want %s", c.request, c.name, f.Verdict, f.Reason, c.want)
		}
	}
}

func TestRiskyHunks(t *testing.T) {
	for _, c := range []struct{ path, text, want string }{
		{"a.sql", "+drop table if exists users;\n+TRUNCATE logs;",
			"destructive SQL: DROP TABLE users; destructive SQL: TRUNCATE logs"},
		{"a.sql", "+DELETE FROM users\n+WHERE id = 1;", ""},
		{"a.sql", "+-- DROP TABLE users;", ""},
		{"a.sql", "+ALTER TABLE users DROP COLUMN age;", "destructive SQL: DROP COLUMN age"},
		{"a.py", "+run('DROP TABLE a')\n+run('DROP TABLE b')",
			"destructive SQL: DROP TABLE a; destructive SQL: DROP TABLE b"},
		{"a.py", "+run('DELETE FROM users '\n+    'WHERE id = ?')", ""},
		{"a.py", "+# We delete from the cache first.\n+text = truncate(text)", ""},
		{"a.py", "~run('DROP TABLE tmp')\n+db.run('DROP TABLE tmp')", ""},
		{"migrations/2_x.py", "+def upgrade():\n+    op.drop_column('users', 'age')\n+def downgrade():\n" +
			"+    op.drop_table('notes')", "destructive SQL: DROP_COLUMN users.age"},
		{"migrations/2_x.down.sql", "+DROP TABLE notes;", ""},
		{"a.sql", "+ALTER TABLE orders DROP total;\n+ALTER TABLE orders DROP CONSTRAINT c;",
			"destructive SQL: DROP COLUMN total"},
		{"a.sql", "+DROP TABLE [dbo].[orders];", "destructive SQL: DROP TABLE dbo.orders"},
		{"a.sql", "+UPDATE users SET email = NULL;", "destructive SQL: UPDATE blanks users.email"},
		{"a.sql", "+UPDATE users SET email = NULL WHERE id = 1;\n+UPDATE users SET score = 0;", ""},
		{"a.sql", "+-- Generated. Do not edit.\n+DROP TABLE orders;", "destructive SQL: DROP TABLE orders"},
		{"a.sql", "-- Generated. Do not edit.\n+DROP TABLE orders;", ""},
		{"tests/setup.sql", "+DROP TABLE users;", ""},

		{"a_test.go", "func TestA(t *testing.T) {\n}\n+func TestB(t *testing.T) {\n+\tt.Skip()\n+}", ""},
		{"a_test.go", "~func TestA(t *testing.T) {\n+func TestB(t *testing.T) {\n}", ""},
		{"a.test.js", "~it('a', () => {\n+it.only('a', () => {\n})", "skips a test"},
		{"a.test.js", "~it('a', () => {})\n+// it('a', () => {})", "removes 1 test"},
		{"a.test.js", "~test('a', () => {\n+test.todo('a', () => {\n})", "skips a test"},
		{"test_a.py", "+@pytest.mark.skipif(True, reason='x')\ndef test_a(): pass", "skips a test"},
		{"test_a.py", "+\"\"\"\ndef test_a(): pass\n+\"\"\"", "removes 1 test"},
		{"ATest.java", "+  @Disabled\n  @Test\n  void a() {}", "skips a test"},
		{"a_spec.rb", "~  it 'works' do\n+  xit 'works' do\n  end", "skips a test"},
		{"test_a.py", "import os\n+pytestmark = pytest.mark.skip('later')\ndef test_a(): pass", "skips a test"},
		{"ATest.php", "public function testA() {\n+  $this->markTestSkipped();\n}", "skips a test"},
	} {
		f := judgeOne("Tweak "+c.path, changeOf(c.path, c.text))
		if got := strings.Join(f.Risks, "; "); got != c.want {
			t.Errorf("%s %q: got %q, want %q", c.path, c.text, got, c.want)
		}
	}
}

func TestTheUsersGlobsAndWhatTheOwnerKept(t *testing.T) {
	turn := scope.Turn{
		Request: []string{"Fix the total in cart.js"},
		Allow:   []string{"docs/", "*.md", "./tools/*.txt"}, Sensitive: []string{"docs/legal", "/billing/**"},
		Kept: []string{"Gemfile: new dependency: a", "web/Gemfile: new dependency: a"},
	}
	want := map[string]string{
		"web/docs/a.html": "always allowed", "x/b.md": "always allowed", "tools/requirements.txt": "always allowed",
		"docs/legal/terms.md": "lists as sensitive", "billing/tax/rate.js": "lists as sensitive",
		"billing/cart.js": "named in the request",
		"Gemfile":         "chose to keep", "web/Gemfile": "new dependency: b",
	}
	for path := range want {
		turn.Changes = append(turn.Changes,
			changeOf(path, "x\n+gem 'a'"+map[string]string{"web/Gemfile": "\n+gem 'b'"}[path]))
	}
	for _, f := range scope.Judge(turn) {
		if !strings.Contains(f.Reason, want[f.Path]) || strings.Contains(f.Reason, "dependency: a") {
			t.Errorf("got %+v, want %q", f, want[f.Path])
		}
	}
}

func TestWithNothingToJudgeByNothingIsDrift(t *testing.T) {
	for _, request := range []string{"", "yes, go ahead", "👍"} {
		f := judgeOne(request, changeOf("Gemfile", "+gem 'a'"))
		if f.Verdict != scope.Unverified || !strings.Contains(f.Reason, "new dependency: a") {
			t.Errorf("%q: got %+v", request, f)
		}
	}
}

func TestWhatAPromptMakesOfTheRequest(t *testing.T) {
	const earlier, plan = "Why is the export slow?", "I would add an index."
	for want, prompts := range map[int][]string{
		1: {"Rename the invoice table to bills", "Go through the handlers and log each error", "カートの合計金額を丸めてください"},
		2: {"also for the import job", "No, cache the rows instead", "do the same for invoices",
			"ok now raise the mail retry limit"},
		3: {"yes", "Go ahead!", "ok, but keep the old query around", "do it", "option 2", "sounds good", "go for it",
			"ja, bitte", "はい", "Да"},
	} {
		for _, prompt := range prompts {
			got := scope.Follow([]string{earlier}, plan, prompt)
			if len(got) != want || got[want-1] != prompt || want > 1 && got[0] != earlier {
				t.Errorf("%q gives %q", prompt, got)
			}
		}
	}
	request := []string{earlier}
	for i := range 20 {
		request = scope.Reply(request, "", strings.Repeat("more words ", 1000*i+1)+"here")
		request = scope.Widen(request, strings.Repeat("x", i+1))
	}
	if len(request) != 12 || request[0] != earlier || len(slices.MaxFunc(request, func(a, b string) int {
		return len(a) - len(b)
	})) > 16_010 {
		t.Errorf("a long request has %d texts, from %.30q on", len(request), request[0])
	}
}

func FuzzJudge(f *testing.F) {
	f.Add("Use lodash. Don't touch a.go", "package.json", "{}", `{"dependencies":{"lodash":"1"}}`, "a.go", "x\n")
	f.Add("丸めて", "db/migrate/1.sql", "", "DROP TABLE a;\r\n", "b_test.go", "func TestA(t *testing.T) {\n\tt.Skip()\n}")
	f.Add("rename a.py", "a.py", "import os\n", "\timport  os", ".env", "@@ -1 +1 @@\n+++ \n")
	f.Fuzz(func(t *testing.T, prompt, path, before, after, otherPath, other string) {
		turn := scope.Turn{Request: scope.Follow(nil, other, prompt), Changes: []scope.Change{
			{Path: "a/" + path, Before: before, After: after},
			{Path: "b/" + otherPath, Before: other, Deleted: true},
			{Path: "c/" + otherPath, After: after, Created: true},
		}}
		files := scope.Judge(turn)
		if len(files) != len(turn.Changes) {
			t.Fatalf("got %+v", files)
		}
		for i, f := range files {
			if f.Path != turn.Changes[i].Path || f.Reason == "" || (f.Verdict == scope.Drift) != (f.Severity != "") ||
				(f.Severity == scope.Risky) != (len(f.Risks) > 0) {
				t.Errorf("got %+v for %s", f, turn.Changes[i].Diff())
			}
		}
	})
}
