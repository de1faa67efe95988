package claude

import (
	"encoding/json"
	"os"
	"strings"
	"time"

	"beckon/bridge/agent/internal/wire"
	"beckon/bridge/agent/transcript"
	"beckon/cards"
)

// limitReset starts the prompt with which the client goes on by itself.
const limitReset = "Your claude.ai usage limit has reset."

type limitRow struct {
	Type    string                    `json:"type"`
	Message struct{ Content content } `json:"message"`
	Quota   struct {
		ResetsAt int64 `json:"resetsAt"`
	} `json:"quotaLimits"`
}

// usageLimit returns the limit that has just ended a turn, if it was one. Only the transcript has its time.
func usageLimit(transcriptPath, lastWords string, isUnattended bool) cards.Limit {
	const longestWait = 24 * time.Hour // The client's own.
	resets := wire.ResetTime(awaitRow(transcriptPath, lastWords).Quota.ResetsAt)
	if resets.IsZero() {
		return cards.Limit{}
	}
	inTerminal := !isUnattended && os.Getenv("CLAUDE_JOB_DIR") == "" && os.Getenv("CLAUDE_CODE_ENTRYPOINT") == "cli"
	return cards.Limit{Resets: resets, GoesOn: inTerminal && time.Until(resets) < longestWait && continuesAtLimit()}
}

// awaitRow returns the row that has a turn's last words. The client may write it a moment after it runs the hook.
func awaitRow(path, lastWords string) limitRow {
	const tries, pause = 20, 50 * time.Millisecond
	for range tries {
		row, found := transcript.Last(path, `"assistant"`, func(row limitRow) bool { return row.Type == "assistant" })
		if found && strings.TrimSpace(row.Message.Content.text()) == strings.TrimSpace(lastWords) {
			return row
		}
		time.Sleep(pause)
	}
	return limitRow{}
}

func continuesAtLimit() bool {
	settings := struct{ AutoContinueAtUsageLimit bool }{true}
	path, _ := userSettings() // Settings that cannot be read leave the default, as in the client.
	source, _ := os.ReadFile(path)
	_ = json.Unmarshal([]byte(strings.TrimPrefix(string(source), "\ufeff")), &settings)
	return settings.AutoContinueAtUsageLimit
}
