package claude

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"os"
	"slices"
	"time"

	"beckon/bridge/agent"
	"beckon/cards"
	"beckon/internal/state"
	"beckon/internal/sys/lockfile"
)

const claimsVersion = 1

// claims are a session's latest events that one hook has taken, and that no twin has come for.
type claims struct {
	Version int     `json:"version"`
	Open    []claim `json:"open"`
}

type claim struct {
	Event  uint64 `json:"event"`
	Plugin bool   `json:"plugin,omitempty"`
	At     int64  `json:"at"`
}

// isTwin reports whether another hook has already taken this event. With both the plugin and installed
// hooks, the client runs two at once with the same payload. Whichever is first takes it, so neither
// needs to know whether the other is enabled, and either can be removed in mid-session.
func (c *Client) isTwin(session string, moment agent.Moment, payload []byte) (twin bool) {
	if c.StateDir == "" || cards.CheckSessionID(session) != nil {
		return false
	}
	files := state.Dir(c.StateDir).Session(session)
	// The tool hooks are the hot path, so they pay for a claim only in a session where the plugin has run.
	pluginRan := files.Plugin()
	if _, err := os.Stat(pluginRan); err != nil && viaPlugin() {
		// If the session's folder is there, installed hooks made it, and they may have taken this call without a claim.
		if os.Mkdir(pluginRan, 0o700) == nil && moment == agent.Called {
			return true
		}
		_ = os.MkdirAll(pluginRan, 0o700)
	} else if err != nil && (moment == agent.Called || moment == agent.Calling) {
		return false
	}
	sum := sha256.New()
	sum.Write(payload)
	sum.Write([]byte(os.Getenv("CLAUDE_PID"))) // Each resume starts with the same payload.
	mine := claim{Event: binary.BigEndian.Uint64(sum.Sum(nil)), Plugin: viaPlugin(), At: time.Now().Unix()}

	return claimIn(files.Claims(), mine)
}

// claimIn reports no twin on any fault: handling an event twice is better than never.
func claimIn(path string, mine claim) (twin bool) {
	const lockTimeout = 300 * time.Millisecond // A holder needs microseconds, and the engine still has its work to do.
	release, err := lockfile.Acquire(path, lockTimeout)
	if err != nil {
		return false
	}
	defer release()
	var all claims
	stored, _ := os.ReadFile(path)
	_ = json.Unmarshal(stored, &all) // A new or torn file has none.
	if all.Version > claimsVersion {
		return false
	}
	twin = all.settle(mine)
	if data, err := json.Marshal(all); err == nil {
		_ = os.WriteFile(path, data, 0o600) // The engine reports a folder that it cannot write.
	}
	return twin
}

// settle pairs claims one to one, since some events, such as a ring of the bell, repeat byte for byte.
func (c *claims) settle(mine claim) (twin bool) {
	const lifeSeconds, most = 30, 32
	c.Version = claimsVersion
	c.Open = slices.DeleteFunc(c.Open, func(other claim) bool { return mine.At-other.At > lifeSeconds })
	isPair := func(other claim) bool { return other.Event == mine.Event && other.Plugin != mine.Plugin }
	if i := slices.IndexFunc(c.Open, isPair); i >= 0 {
		c.Open = slices.Delete(c.Open, i, i+1)
		return true
	}
	c.Open = append(c.Open[max(0, len(c.Open)+1-most):], mine)
	return false
}
