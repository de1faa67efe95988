package redact

import (
	"compress/gzip"
	"encoding/json"
	"flag"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"beckon/internal/test/testkit"
)

var sessionsFile = flag.String("sessions", "",
	`gzipped sessions as for "replay steps", with no real secret in them, for TestWhatIsWronglyMasked`)

// recordedTexts returns all the texts, and those of them that an agent gave to a tool.
func recordedTexts(t testing.TB) (texts, inputs []string) {
	if *sessionsFile == "" {
		t.Skip("give -sessions FILE")
	}
	file, err := os.Open(*sessionsFile)
	testkit.Check(t, err)
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	testkit.Check(t, err)
	for lines := json.NewDecoder(unzipped); lines.More(); {
		var session struct {
			Task  string
			Final string `json:"final_message"`
			Steps []struct{ Input, Output, Path string }
		}
		testkit.Check(t, lines.Decode(&session))
		texts = append(texts, session.Task, session.Final)
		for _, s := range session.Steps {
			texts = append(texts, s.Input, s.Output, s.Path)
			inputs = append(inputs, s.Input)
		}
	}
	isEmpty := func(s string) bool { return s == "" }
	return slices.DeleteFunc(texts, isEmpty), slices.DeleteFunc(inputs, isEmpty)
}

// With -v it lists each distinct thing that is masked, after the text that led up to it.
func TestWhatIsWronglyMasked(t *testing.T) {
	texts, _ := recordedTexts(t)
	masked := map[string]int{}
	readable := []struct {
		name         string
		pattern      *regexp.Regexp
		seen, spoilt int
	}{
		{name: "commit ids", pattern: regexp.MustCompile(`\b[0-9a-f]{40}\b|(?m:^[0-9a-f]{7,12} )`)},
		{name: "UUIDs", pattern: regexp.MustCompile(`\b[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}\b`)},
		{name: "paths", pattern: regexp.MustCompile(`(/[\w.-]+){2,}`)},
	}
	var size, touched, hidden int
	for _, text := range texts {
		spans := find(text, nil)
		size, touched = size+len(text), touched+min(1, len(spans))
		for _, s := range spans {
			hidden += s.end - s.start
			lead := text[max(0, s.start-30):s.start]
			masked[lead[strings.LastIndexByte(lead, '\n')+1:]+"«"+text[s.start:s.end]+"»"]++
		}
		for i := range readable {
			r := &readable[i]
			for _, at := range r.pattern.FindAllStringIndex(text, -1) {
				r.seen++
				if slices.ContainsFunc(spans, func(s span) bool { return s.start < at[1] && at[0] < s.end }) {
					r.spoilt++
					if what := text[at[0]:at[1]]; !looksRandom(what) { // Base64 has slashes too.
						t.Errorf("one of the %s is masked: %s", r.name, what)
					}
				}
			}
		}
	}
	for _, what := range slices.Sorted(maps.Keys(masked)) {
		t.Logf("%4d %.150q", masked[what], what)
	}
	t.Logf("%d of %d texts have something masked: %d of %d bytes", touched, len(texts), hidden, size)
	for _, r := range readable {
		t.Logf("%d of %d %s", r.spoilt, r.seen, r.name)
	}
}

// With -v it lists the lines that have a mask only because the text was read as a command.
func TestWhatIsWronglyMaskedInPermissions(t *testing.T) {
	_, inputs := recordedTexts(t)
	touched := 0
	for _, input := range inputs {
		command, asText := MaskCommand(input), Clean(input)
		touched += min(1, strings.Count(command, Masked))
		for line := range strings.Lines(command) {
			if strings.Contains(line, Masked) && !strings.Contains(asText, line) {
				t.Logf("%.150q", line)
			}
		}
		if strings.Count(command, "\n") != strings.Count(input, "\n") {
			t.Errorf("a line break is hidden in %q", command)
		}
	}
	t.Logf("%d of %d inputs of tools have something masked", touched, len(inputs))
}

func BenchmarkRecordedText(b *testing.B) {
	texts, _ := recordedTexts(b)
	b.SetBytes(int64(len(strings.Join(texts, ""))))
	for b.Loop() {
		for _, text := range texts {
			Mask(text)
		}
	}
}

// Each text makes some rule start again and again. The rate should not fall as the size grows.
func BenchmarkRepeatedOpenings(b *testing.B) {
	for _, opening := range []string{
		"token=", `token="`, `token=\"`, "token=$(", "key=a&", "<token>", "sk-a-", "://a:", "://a@", "$6$",
		"cookie: a=", "bearer ", "curl -u", "mysql -p$",
		"-----BEGIN PRIVATE" + " KEY-----", "-----END PRIVATE" + " KEY-----", "1:", "eyJ.", "glc_/", "/api/webhooks/",
		"echo a|", "echo '", "mysql (", "cat <<E\n", "ssh '", "sh -c ", "a@", "|\n|-", "password: |\n", `secret="""`,
		"as ",
		"a1,", "$(", "sed -i ", "auth(", "Q~", "mysql \\\n", "a1+", "echo a>b;", "a && ",
	} {
		for name, size := range map[string]int{"100kB": 1e5, "1MB": 1e6} {
			text := strings.Repeat(opening, size/len(opening))
			b.Run(opening+name, func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					MaskCommand(text)
				}
			})
		}
	}
}
