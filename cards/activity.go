package cards

import (
	"time"

	"beckon/internal/sys/text"
)

// Activity is what a session is doing. Any part may be unknown.
type Activity struct {
	// Command is the shell command that has been running since Since. Usual is how long such commands have taken.
	Command string        `json:"command,omitempty"`
	Since   time.Time     `json:"since,omitzero"`
	Usual   time.Duration `json:"usual,omitempty"`
	// LastWords are the start of what the agent last said.
	LastWords string `json:"last_words,omitempty"`
	// Tokens is the size of its context, and Window the most that fits.
	Tokens int `json:"context_tokens,omitempty"`
	Window int `json:"context_window,omitempty"`
}

// Percent is how full the context is. It reports false if that is not known.
func (a Activity) Percent() (percent int, known bool) {
	if a.Tokens <= 0 || a.Window <= 0 {
		return 0, false
	}
	return int(min(100, 100*float64(a.Tokens)/float64(a.Window))), true
}

// CleanActivity masks its texts, and makes a short line of each.
func (s *Store) CleanActivity(a Activity) Activity {
	// A secret that the first cut splits lies far beyond the second.
	const commandLen, wordsLen, masked = 200, 300, 16_000
	a.Command = text.Clip(s.file.Line(text.Clip(a.Command, masked)), commandLen)
	a.LastWords = text.Clip(s.file.Line(text.Clip(a.LastWords, masked)), wordsLen)
	return a
}
