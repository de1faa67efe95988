package tomldepth

import (
	"strings"
	"testing"

	"github.com/BurntSushi/toml"
)

// Whatever passes has no key deeper than a table's header and the key itself can be.
func FuzzCheck(f *testing.F) {
	deep := strings.Repeat("{a=", 3*most) + "1" + strings.Repeat("}", 3*most)
	for _, before := range []string{
		"", `s="\""`, `s='\'`, `s="""a"b""""`, `s='''it's'''`, `s=""`, "# it's", `s=["]",'}']`,
	} {
		f.Add(before + "\nx=" + deep)
		f.Add(before + "\n" + strings.Repeat("a.", 3*most) + "a=1")
	}
	f.Fuzz(func(t *testing.T, source string) {
		if Check(source) != nil {
			return
		}
		meta, _ := toml.Decode(source, &struct{}{}) // What is malformed has no keys.
		for _, key := range meta.Keys() {
			if len(key) > 2*most+1 {
				t.Fatalf("%q passed", source)
			}
		}
	})
}

func TestCheckSize(t *testing.T) {
	keys := strings.Repeat("k = 1\n", 5000)
	for source, fits := range map[string]bool{
		"[short]\n" + keys: true,
		"[" + strings.Repeat("a", 1000) + "]\n" + keys: false,
		strings.Repeat("\n", 256<<10):                  true,
		strings.Repeat("\n", 256<<10+1):                false,
	} {
		if err := CheckSize(source); (err == nil) != fits {
			t.Errorf("%.10q, of %d bytes: %v", source, len(source), err)
		}
	}
}

func TestWhatOnlyLooksDeepPasses(t *testing.T) {
	marks := strings.Repeat("[{.", 2*most)
	source := "# " + marks + "\na = '" + marks + "'\nb = \"\"\"\n\"" + marks + "\"\"\"\nc = [" +
		strings.Repeat("1.5, ", 2*most) + "]\n" + strings.Repeat("[[d.e]]\nf.g = {h = [1]}\n", 2*most)
	if err := Check(source); err != nil {
		t.Error(err)
	}
}
