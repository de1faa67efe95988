package markdown

import (
	"strings"
	"testing"
)

func TestATableTooWideForAPhoneBecomesRecords(t *testing.T) {
	long := strings.Repeat("x", 70)
	got := Parse("| File | Problem |\n|-|-|\n| a.go | " + long + " |\n| b.go | none | extra |").Text
	if want := "File: a.go\nProblem: " + long + "\n\nFile: b.go\nProblem: none\nextra"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
