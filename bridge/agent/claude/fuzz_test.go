package claude

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"beckon/internal/test/testkit"
)

// A limit is that of the last row alone, and can be stored: one that could not would take its notice with it.
func FuzzUsageLimit(f *testing.F) {
	const row = `{"type":"assistant","message":{"content":[{"type":"text","text":"Limit"}]},` +
		`"quotaLimits":{"resetsAt":%d}}`
	f.Add(fmt.Sprintf(row, 1_600_000_000), int64(1_700_000_000))
	f.Add(fmt.Sprintf(row, 1_600_000_000), int64(0))
	f.Add("", int64(1_700_000_000_000))
	f.Add("", int64(-1<<62))
	f.Fuzz(func(t *testing.T, earlier string, resets int64) {
		path := filepath.Join(t.TempDir(), "rows")
		testkit.Check(t, os.WriteFile(path, []byte(earlier+"\n"+fmt.Sprintf(row, resets)), 0o600))
		limit := usageLimit(path, "Limit", true)
		_, err := json.Marshal(limit)
		testkit.Check(t, err)
		isUsual := resets > 0 && resets <= 1_700_000_000
		if (isUsual || !limit.Resets.IsZero()) && limit.Resets.Unix() != resets {
			t.Errorf("it resets at %v", limit.Resets)
		}
	})
}

// A prompt gains only backslashes, and keeps no @ that would attach a file.
func FuzzMentions(f *testing.F) {
	f.Add("Mail a@b.example about @notes.md, @/etc, @\"a b\" and é@~/x")
	attaches := regexp.MustCompile(`(^|\s)@([/~."]|notes\.md(\s|$))`)
	dir := f.TempDir()
	testkit.Check(f, os.WriteFile(filepath.Join(dir, "notes.md"), nil, 0o600))
	f.Fuzz(func(t *testing.T, prompt string) {
		prompt = strings.ToValidUTF8(prompt, "")
		got := withoutAttachments(prompt, dir)
		if got != prompt {
			got = strings.TrimSuffix(got, escapedNote)
		}
		if attaches.MatchString(got) || strings.ReplaceAll(got, `\`, "") != strings.ReplaceAll(prompt, `\`, "") {
			t.Errorf("got %q", got)
		}
	})
}
