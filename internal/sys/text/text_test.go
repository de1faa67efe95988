package text

import "testing"

func TestClipCountsUTF16AndKeepsCharactersWhole(t *testing.T) {
	for _, c := range []struct {
		s     string
		limit int
		want  string
	}{
		{"abc", 3, "abc"},
		{"abcd", 3, "ab…"},
		{"😀😀", 4, "😀😀"},
		{"😀😀😀", 4, "😀…"},
		{"😀😀😀", 5, "😀😀…"},
		{"ab cd", 4, "ab…"},
	} {
		if got := Clip(c.s, c.limit); got != c.want {
			t.Errorf("Clip(%q, %d) = %q, want %q", c.s, c.limit, got, c.want)
		}
	}
}

func TestCleanDropsWhatCouldActOnADisplay(t *testing.T) {
	if got := Clean("\x1b[1;31mred\x1b[0m\r\n\ta\u202eb\x00\xff 👩‍💻"); got != "red\n\tab\ufffd 👩‍💻" {
		t.Errorf("got %q", got)
	}
}
