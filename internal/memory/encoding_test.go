package memory

import (
	"bytes"
	"testing"
)

func TestTheFirstReleasesRecordsAreJudgedAsTheyAreRead(t *testing.T) {
	for _, c := range []struct {
		Record
		inForce bool
	}{
		{Record{Source: Card, Intent: "Which database?", Decision: "Postgres", Rejected: []string{"SQLite"}}, true},
		{Record{Source: Prompt, Decision: "never touch migrations/"}, true},
		{Record{Source: Prompt, Decision: "we deploy on Fridays"}, true},
		{Record{Source: Prompt, Decision: "amounts are in cents"}, true},
		{Record{Source: Note, Decision: "don't retry these"}, true},
		{Record{Source: Card, Intent: "Push it?", Decision: "Yes"}, false},
		{Record{Source: Prompt, Intent: "What next?", Decision: "Proceed to phase 4"}, false},
		{Record{Source: Prompt, Decision: "don't retry these"}, false},
		{Record{Source: Prompt, Decision: "use mt-4 instead of mt-2"}, false},
		{Record{Source: Plan, Intent: "Header", Decision: "Move the logo."}, false},
	} {
		var read Record
		err := decode(bytes.Replace(encode(c.Record), []byte(lastingMark), []byte(noMark), 1), &read)
		if err != nil || read.InForce() != c.inForce || read.Text() != c.Text() {
			t.Errorf("%q is read as %+v, %v", c.Text(), read, err)
		}
	}
}
