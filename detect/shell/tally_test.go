package shell

import "testing"

func TestFailuresAreCountedFromASummary(t *testing.T) {
	for output, want := range map[string]int{
		"=== 3 failed, 8 passed, 1 xfailed, 2 errors in 0.3s ===": 5,
		"Ran 9 tests\n\nFAILED (failures=2, errors=1)":            3,
		"OK (expected failures=4)":                                0,
		"test result: ok. 9 passed; 0 failed; 0 ignored":          0,
		"  12 passing (40ms)\r\n  4 failing\r\n":                  4,
		"7 failed\nretrying\nall\ngood":                           0,
	} {
		if got := closingFailures(output); got != want {
			t.Errorf("%q: got %d, want %d", output, got, want)
		}
	}
}
