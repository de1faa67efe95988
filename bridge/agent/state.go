package agent

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"beckon/detect"
	"beckon/detect/loop"
	"beckon/detect/orient"
)

const stateVersion = 1

// state belongs to the main agent or to one subagent. Each tool call rewrites
// it, so it is bounded and never synced: losing it loses no card and no mail.
type state struct {
	Version int    `json:"version"`
	Turn    string `json:"turn,omitempty"`
	// Began is when this run of the session did. Custom means that it is someone's own loop.
	Began  time.Time `json:"began,omitzero"`
	Custom bool      `json:"custom,omitempty"`
	// Working is false while the session is idle.
	Working bool `json:"working,omitempty"`
	// Rested is when the last turn ended.
	Rested time.Time `json:"rested,omitzero"`
	// Background means that work went on after the last turn.
	Background bool `json:"background,omitempty"`
	// FromDM means that the owner is waiting in a DM to hear how this turn ends.
	FromDM bool `json:"from_dm,omitempty"`
	// Answer is what the agent said at this turn's earlier stops, and SentBack is why the latest was turned back.
	Answer   string `json:"answer,omitempty"`
	SentBack string `json:"sent_back,omitempty"`
	// Asked means that the last turn ended on a question.
	Asked  bool   `json:"asked,omitempty"`
	Outage outage `json:"outage,omitzero"`
	// Warned means that the person knows that no bridge is running.
	Warned bool `json:"warned,omitempty"`
	// Unproven is when a turn began whose model has not yet been seen to run.
	Unproven time.Time `json:"unproven,omitzero"`
	// Woke is when a wake-up was fired that has not yet come back as a prompt.
	Woke time.Time `json:"woke,omitzero"`
	// Continued counts the stops in a row that mail or a check has turned back.
	Continued int `json:"continued,omitempty"`
	// Dropped means that a halt kept a notification from the agent.
	Dropped bool `json:"dropped,omitempty"`
	// Delegates counts the running subagents whose calls look like its own.
	Delegates int `json:"delegates,omitempty"`

	// Offered is the mail written out in this turn and not yet known to have been seen.
	// With Early, it was written out before the first prompt, and belongs to the turn to come.
	Offered []string `json:"offered,omitempty"`
	Early   bool     `json:"early,omitempty"`

	// The tool hook looks in the store only if the bell has changed, a deadline is due, or it is told to.
	Bell      string    `json:"bell,omitempty"`
	Due       time.Time `json:"due,omitzero"`
	LookAgain bool      `json:"look_again,omitempty"`

	// Seen is when its last hook ended, and so the earliest that its next calls can have run.
	Seen time.Time `json:"seen,omitzero"`
	// Wrote means that it has edited something since its last stop. Report is a scope report that is yet to be shown.
	Wrote  bool   `json:"wrote,omitempty"`
	Report string `json:"report,omitempty"`

	Tally  tally           `json:"tally,omitzero"`
	Orient orient.Detector `json:"orient,omitzero"`
	// Lost has the card of each way in which it is lost. NoMemory means that the person knows that memory cannot be used.
	Lost     map[orient.Mode]string `json:"lost,omitempty"`
	NoMemory bool                   `json:"no_memory,omitempty"`

	Loop   loop.Detector `json:"loop"`
	Ladder detect.Ladder `json:"ladder"`
	// Alert is this episode's card, and Answered means that the owner has answered it.
	Alert    string `json:"alert,omitempty"`
	Answered bool   `json:"answered,omitempty"`
	// Defied counts the findings since the agent has had that answer.
	Defied int `json:"defied,omitempty"`
}

const (
	mainState      = "main.json"
	subagentPrefix = "subagent-"
)

// statePath also tells whether a subagent is running: its file exists only that long.
func (v *visit) statePath(subagent string) string {
	name := mainState
	if subagent != "" {
		name = subagentPrefix + subagent + ".json"
	}
	return filepath.Join(v.Store.SessionDir(v.in.Session), name)
}

func (v *visit) load() error {
	path := v.statePath(v.in.Subagent)
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	err = json.Unmarshal(data, &v.state)
	if v.state.Version > stateVersion {
		return fmt.Errorf("%s was written by a newer beckon; upgrade this one", path)
	}
	if err == nil && v.in.Custom && !v.state.Custom {
		return fmt.Errorf("session %s belongs to an agent's own client; give yours another id", v.in.Session)
	}
	if err != nil { // A crash tore the write.
		v.state = state{LookAgain: true}
	}
	return nil
}

func (v *visit) save() error {
	path := v.statePath(v.in.Subagent)
	if v.finished {
		return os.RemoveAll(path)
	}
	v.state.Version, v.state.Began, v.state.Custom = stateVersion, cmp.Or(v.state.Began, v.now), v.in.Custom
	data, err := json.Marshal(v.state)
	if err != nil {
		return err
	}
	// Written in place and then cut to length: ext4 flushes a file that is emptied or renamed over.
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	return errors.Join(err, f.Truncate(int64(len(data))), f.Close())
}

func (v *visit) subagentRuns(id string) bool {
	_, err := os.Stat(v.statePath(id))
	return err == nil
}

// forgetSubagents hands their mail to the main agent, for when they ended without a stop.
func (v *visit) forgetSubagents() {
	dir := v.Store.SessionDir(v.in.Session)
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), subagentPrefix) {
			_ = os.Remove(filepath.Join(dir, entry.Name())) // If it stays, the next stop tries again.
		}
	}
}
