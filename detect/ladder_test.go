package detect

import (
	"strings"
	"testing"
	"time"
)

// Each letter is trouble with that key, "." is no news, "+" is recovery and "!" is the owner's Keep going.
func TestLadder(t *testing.T) {
	for verdicts, want := range map[string]string{
		"aaaaaa":       "h-h-bp",
		"a.a.a.a.a+":   "h---h---bc",
		"aaaaa+a":      "h-h-bch",
		"aa+aaa":       "h--h-b",
		"aaa+bb":       "h-h-h-",
		"abcde":        "h-h-b",
		"aaaaa!aaaaab": "h-h-b-----h",
	} {
		var (
			ladder Ladder
			got    strings.Builder
		)
		for _, r := range verdicts {
			v := Verdict{Finding: Trouble, Key: uint32(r)}
			switch r {
			case '!':
				ladder.Mute()
				continue
			case '.':
				v = Verdict{}
			case '+':
				v = Verdict{Finding: Recovered}
			}
			got.WriteByte((ladder.Climb(v, time.Time{}) + "-")[0])
		}
		if got.String() != want {
			t.Errorf("%s: got %s, want %s", verdicts, got.String(), want)
		}
	}
}
