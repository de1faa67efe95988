package secretfile

import (
	"strings"
	"testing"

	"beckon/internal/test/testkit"
)

// Whatever else a change to a secret file holds, a value in it is hidden, and the next file's change stays whole.
func FuzzHideInDiff(f *testing.F) {
	f.Add("A=\"b\nc\"\n-- d", "++ e\n@@ f", uint8(0))
	f.Add("# a\nKEY: |\n  b", "*** End Patch", uint8(1))
	f.Add("diff --git a b", "*** Add File: c", uint8(2))
	f.Add(" *** Add File: c", "", uint8(2))
	f.Fuzz(func(t *testing.T, before, after string, kind uint8) {
		const value = "plum-4-orchard"
		if strings.ContainsAny(before+after, `/\`) {
			t.Skip("a path could lead out of the test's folder")
		}
		if strings.Contains(before+after, value) || strings.Contains(before, "*** Begin Patch") {
			t.Skip("the value has a place outside this file's change")
		}
		mark := "\n" + string("+- "[kind%3])
		lines := strings.ReplaceAll("\n"+before+"\nCOLOUR="+value+"\n"+after, "\n", mark)
		const other = "diff --git a/a.go b/a.go\n--- a/a.go\n+++ b/a.go\n@@ -1 +1 @@\n-a = 1\n+a = 2\n"
		diff := "diff --git a/.env b/.env\n--- a/.env\n+++ b/.env\n@@ -1 +1 @@" + lines + "\n" + other
		got := HideInDiff(t.TempDir()+"/shop", diff)
		testkit.Lacks(t, got, value)
		if !strings.HasSuffix(got, "\n"+other) || strings.Count(got, "\n") != strings.Count(diff, "\n") {
			t.Errorf("%q became %q", diff, got)
		}
	})
}
