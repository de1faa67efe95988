package patch

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"beckon/detect"
)

const several = `*** Begin Patch
*** Add File: new file.go
+package shop
*** Update File: a.go
@@ func A
 keep
-old
+new
@@
-*** Update File: not a header
*** End of File
*** Update File: from.go
*** Move to: to.go
@@
-x
+y
*** Delete File: gone.go
*** End Patch
`

func describe(events []detect.Event) (lines []string) {
	for _, e := range events {
		lines = append(lines, strings.Join([]string{string(e.Tool), e.Path, e.Old, e.New}, "|"))
	}
	return lines
}

func TestAPatchIsOneEventAFile(t *testing.T) {
	want := []string{
		"edit|new file.go||package shop\n", "edit|a.go|keep\nold\n*** Update File: not a header\n|keep\nnew\n",
		"edit|from.go|x\n|", "edit|to.go||y\n", "edit|gone.go||",
	}
	for _, text := range []string{
		several, strings.ReplaceAll(several, "\n", "\r\n"), strings.TrimSuffix(several, "\n*** End Patch\n"),
	} {
		if got := describe(Events(detect.Event{Input: text})); !slices.Equal(got, want) {
			t.Errorf("got %q", got)
		}
	}
	if got := Parse(several)[1].Expected; !slices.Contains(got, "keep\nold\n") {
		t.Errorf("got %q", got)
	}
}

func TestAFailedPatchIsOneFailure(t *testing.T) {
	for _, c := range []struct{ patch, output, path string }{
		{several, "no such lines in from.go", "from.go"}, {several, "invalid", "new file.go"},
		{"garbage", "invalid", ""},
	} {
		got := Events(detect.Event{Input: c.patch, Output: c.output, Result: detect.Failed})
		if len(got) != 1 || got[0].Path != c.path || got[0].Tool != detect.Edit {
			t.Errorf("%s: got %+v", c.output, got)
		}
	}
}

func FuzzPatch(f *testing.F) {
	f.Add(several, "no such lines in a.go")
	f.Add("*** Update File: \n\n@\n*** Move to: \n+", "")
	f.Fuzz(func(t *testing.T, text, output string) {
		files := Parse(text)
		for _, file := range files {
			if strings.Join(file.Expected, "") != file.Old || !strings.Contains(text, file.Path) ||
				!strings.Contains(text, file.MovedTo) {
				t.Errorf("got %+v", file)
			}
			if alone := Parse(file.Text); len(alone) != 1 || !reflect.DeepEqual(alone[0], file) {
				t.Errorf("%+v, read again by itself, is %+v", file, alone)
			}
		}
		if windows := Parse(strings.ReplaceAll(text, "\n", "\r\n")); !reflect.DeepEqual(windows, files) {
			t.Errorf("with CRLF it is %+v, not %+v", windows, files)
		}
		if failed := Events(detect.Event{Input: text, Output: output, Result: detect.Failed}); len(failed) != 1 {
			t.Errorf("a failed patch gave %+v", failed)
		}
		if applied := Events(detect.Event{Input: text}); len(applied) < max(1, len(files)) {
			t.Errorf("%d files gave %+v", len(files), applied)
		}
	})
}
