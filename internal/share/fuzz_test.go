package share

import (
	"encoding/binary"
	"strings"
	"testing"
	"unicode/utf16"
	"unicode/utf8"

	"beckon/internal/test/testkit"
)

func asUTF16(words string, order binary.AppendByteOrder) (content []byte) {
	for _, unit := range utf16.Encode([]rune("\ufeff" + words)) {
		content = order.AppendUint16(content, unit)
	}
	return content
}

// A known secret leaves in no encoding, and each encoding of a text is sent alike.
func FuzzContent(f *testing.F) {
	f.Add("a 😀\r\n", "\x1b[0m b")
	f.Add("\x89PNG\r\n\x1a\n\x00", "\xff")
	f.Add("%PDF-1.7\n", "")
	f.Add("caf\xe9 ", "\n")
	f.Fuzz(func(t *testing.T, before, after string) {
		const secret = "0wn-t0ken-0f-the-b0t"
		b, words := Bounds{secrets: []string{secret}}, before+secret+after
		plain, refusal := b.masked("notes.txt", []byte(words))
		testkit.Lacks(t, string(plain.Content), secret)
		if !utf8.Valid(plain.Content) {
			t.Errorf("%q is no text", plain.Content)
		}
		if !utf8.ValidString(words) || strings.HasPrefix(words, "\ufeff") {
			return
		}
		for _, content := range [][]byte{
			[]byte("\ufeff" + words), asUTF16(words, binary.LittleEndian), asUTF16(words, binary.BigEndian),
		} {
			got, err := b.masked("notes.txt", content)
			if string(got.Content) != string(plain.Content) || (err == nil) != (refusal == nil) {
				t.Errorf("%q gives %q, %v, and not %q, %v", content, got.Content, err, plain.Content, refusal)
			}
		}
	})
}
