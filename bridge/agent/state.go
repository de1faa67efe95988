package agent

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"beckon/bridge/agent/internal/phase"
	"beckon/detect/monitor"
	"beckon/internal/activity"
	"beckon/internal/state"
)

const stateVersion = 1

// agentState is the file of the main agent or of one subagent. Each tool call rewrites
// it, so it is bounded and never synced: losing it loses no card and no mail.
type agentState struct {
	state.Format
	// Began is when this run of the session did. Custom means that it is someone's own loop.
	Began  time.Time `json:"began,omitzero"`
	Custom bool      `json:"custom,omitempty"`
	// Background means that work went on after the last turn.
	Background bool `json:"background,omitempty"`

	// AskedFor is the last line of the last stop, if that speaks of a secret.
	AskedFor string `json:"asked_for,omitempty"`

	// Each of these belongs to one part.
	phase.Stored
	monitor.Monitor
	syncState
	mailState
	episodeState
	scopeState
	reportState
	warningState
	activity.Source
	Outage outage `json:"outage,omitzero"`
	Tally  tally  `json:"tally,omitzero"`
}

func loadState(path string, in Input) (*agentState, error) {
	s := new(agentState)
	err := state.Load(path, stateVersion, s)
	switch {
	case errors.Is(err, state.ErrDamaged): // A crash tore the write.
		return &agentState{syncState: syncState{SyncAgain: true}}, nil
	case err != nil:
		return nil, err
	case s.Version > 0 && in.Custom && !s.Custom:
		return nil, fmt.Errorf("session %s belongs to an agent's own client; give yours another id", in.Session)
	}
	if s.migrateEpisodes() {
		s.SyncAgain = true // The cards say how far each answer has got.
	}
	return s, nil
}

// forgetSubagents hands their mail to the main agent, for when they ended without a stop.
func forgetSubagents(files state.Session) {
	entries, _ := os.ReadDir(files.Dir())
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), state.SubagentPrefix) {
			_ = os.Remove(filepath.Join(files.Dir(), entry.Name())) // If it stays, the next stop tries again.
		}
	}
}
