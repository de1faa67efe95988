package prose

import "testing"

func TestAYesGrantsOnlyIfWhatFollowsIsUnderstood(t *testing.T) {
	for answer, grants := range map[string]bool{
		"Yes": true, "Add it": true, "Yes, add left-pad": true, "yes, but pin it": true, "Sure, go ahead": true,
		"Sure, use the stdlib": false, "OK, write it by hand": false, "Yes, if Bob agrees": false,
	} {
		if got := Grants("Add the left-pad dependency?", answer); got != grants {
			t.Errorf("%q: %v", answer, got)
		}
	}
}
