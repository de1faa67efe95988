package codex

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"beckon/internal/test/testkit"
)

// A limit is that of the window that is used up, and can be stored: one that could not would take its notice with it.
func FuzzUsageLimit(f *testing.F) {
	const rows = `{"payload":{"type":"token_count","rate_limits":{"primary":{"used_percent":100,"resets_at":%d},` +
		`"secondary":{"used_percent":40,"resets_at":1700500000}}}}` + "\n" +
		`{"payload":{"type":"task_complete","error":{"codex_error_info":"usage_limit_exceeded"}}}`
	f.Add(fmt.Sprintf(rows, 1_600_000_000), int64(1_700_000_000))
	f.Add(fmt.Sprintf(rows, 1_600_000_000), int64(0))
	f.Add("", int64(1_700_000_000_000))
	f.Fuzz(func(t *testing.T, earlier string, resets int64) {
		path := filepath.Join(t.TempDir(), "rows")
		testkit.Check(t, os.WriteFile(path, []byte(earlier+"\n"+fmt.Sprintf(rows, resets)), 0o600))
		limit := (&Client{p: payload{Transcript: rollout(path)}}).Limit()
		_, err := json.Marshal(limit)
		testkit.Check(t, err)
		isUsual := resets > 0 && resets <= 1_700_000_000
		if (isUsual || !limit.Resets.IsZero()) && limit.Resets.Unix() != resets {
			t.Errorf("it resets at %v", limit.Resets)
		}
	})
}
