package prose

import "testing"

func TestARuleIsCitedAtItsOwnLine(t *testing.T) {
	got := Instructions("# Shop\n\nRun `make test` before\nevery commit. It is **fast**.\nUse pnpm, not npm.\n")
	if len(got) != 2 || got[0].Line != 3 || got[1].Line != 5 {
		t.Errorf("got %+v", got)
	}
}
