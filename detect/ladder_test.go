package detect

import (
	"encoding/json"
	"strings"
	"testing"
	"time"
)

// play takes a letter as trouble with that key, "." as no news, "+" as recovery, "*" as a fix
// and "!" as the owner's Keep going. It returns the first letter of each action.
func play(ladder *Ladder, p Policy, verdicts string) string {
	var got strings.Builder
	for _, r := range verdicts {
		v := Verdict{Kind: Trouble, Key: uint32(r)}
		switch r {
		case '!':
			ladder.Mute(p)
			continue
		case '.':
			v = Verdict{}
		case '+', '*':
			v = Verdict{Kind: Recovered, Fixed: r == '*'}
		}
		got.WriteByte((ladder.Climb(v, time.Time{}, p) + "-")[0])
	}
	return got.String()
}

func TestLadder(t *testing.T) {
	for policy, cases := range map[Policy]map[string]string{
		{}: {
			"aaaaaa":       "h-h-bp",
			"a.a.a.a.a+":   "h---h---bc",
			"aaaaa+a":      "h-h-bch",
			"aa+aaa":       "h--h-b",
			"aaa+bb":       "h-h-h-",
			"abcde":        "h-h-b",
			"aaaaa!aaaaab": "h-h-b-----h",
		},
		{OneHint: true}:     {"aaa": "hbp", "ab": "hb", "a+a": "h-b", "a+bb": "h-hb", "aa+a": "hbch"},
		{HintEachKey: true}: {"abc": "hhh", "aaabbbbb": "h-hh-h-b", "aaaaabb": "h-h-bhp"},
		{UntilFixed: true}:  {"aaaaa+a": "h-h-bcp", "aaaaa*a": "h-h-bch"},
		{Memory: 2}:         {"abc!bca": "h-h--h"},
	} {
		for verdicts, want := range cases {
			if got := play(new(Ladder), policy, verdicts); got != want {
				t.Errorf("%+v, %s: got %s, want %s", policy, verdicts, got, want)
			}
		}
	}
}

func TestAStoredLadderGoesOnWhereItWas(t *testing.T) {
	const stored = `{"hints":2,"began":"2026-01-02T03:04:05Z","ignored":1,"paused":true,"keys":[97],"muted":[98]}`
	var ladder Ladder
	if err := json.Unmarshal([]byte(stored), &ladder); err != nil {
		t.Fatal(err)
	}
	if got := play(&ladder, Policy{}, "baa"); got != "-bp" {
		t.Errorf("got %s", got)
	}
}
