package loop

import "testing"

func TestAFailureAfterEachChangeIsNoRepeat(t *testing.T) {
	for _, form := range []string{
		"sed -E -i s/a/%s/ x.go", "sed -Ei s/a/%s/ x.go", "sed -ri s/a/%s/ x.go", "sed -ni /%s/p x.go",
		"perl -0pi -e s/a/%s/ x.go", "truncate -s0 %s.go", "gofmt -w %s.go", "npm i %s", "find . -name %s -delete",
		"ls | xargs sed -i s/a/%s/", "ruby -pi -e %s x.go", "gawk -i inplace %s x.go", "sd a %s x.go",
		"sort -o x.go %s", "cat %s | sponge x.go", "ast-grep -p a -r %s -U",
	} {
		calls, v := firstTrouble(func(i int) events {
			return events{pass(f(form, word(i)), ""), fail("go test ./mail", "retry.go:4: undefined: jitter\nFAIL")}
		})
		// Edits that never move the failure are a loop too, but a slower one.
		if calls > 0 && calls < 2*times[uselessEdits] {
			t.Errorf("%s: after %d calls: %s", form, calls, v.Evidence)
		}
	}
}

func TestARunnersFailureShowsThroughAPipe(t *testing.T) {
	for _, output := range []string{
		"not ok 1 - adds", "not ok 1 - adds\nok 2 - subtracts", "Tests: 2 failed, 30 passed", "3 examples, 1 failure",
	} {
		calls, v := firstTrouble(func(int) events { return events{pass("npm test | tail", output)} })
		if calls != times[sameFailure] || v.Title != "same failure 3 times" {
			t.Errorf("%q: after %d calls: %s", output, calls, v.Title)
		}
	}
}
