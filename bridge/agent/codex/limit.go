package codex

import (
	"beckon/bridge/agent/internal/wire"
	"beckon/bridge/agent/transcript"
	"beckon/cards"
)

type limitRow struct {
	Payload struct {
		Type  string `json:"type"`
		Error struct {
			Kind string `json:"codex_error_info"`
		} `json:"error"`
		Limits struct{ Primary, Secondary usageWindow } `json:"rate_limits"`
	} `json:"payload"`
}

type usageWindow struct {
	UsedPercent float64 `json:"used_percent"`
	ResetsAt    int64   `json:"resets_at"`
}

// Limit implements agent.Waker. Codex never goes on by itself.
func (c *Client) Limit() cards.Limit {
	last := func(kind string) limitRow {
		isOfKind := func(row limitRow) bool { return row.Payload.Type == kind }
		row, _ := transcript.Last(string(c.p.Transcript), `"`+kind+`"`, isOfKind)
		return row
	}
	if last("task_complete").Payload.Error.Kind != "usage_limit_exceeded" {
		return cards.Limit{}
	}
	var resets int64
	limits := last("token_count").Payload.Limits
	for _, window := range []usageWindow{limits.Primary, limits.Secondary} {
		if window.UsedPercent >= 100 {
			resets = max(resets, window.ResetsAt)
		}
	}
	return cards.Limit{Resets: wire.ResetTime(resets)}
}
