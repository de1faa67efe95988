package history

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"time"

	"github.com/natefinch/atomic"

	"beckon/cards"
)

const opinionVersion = 1

// Opinion is the optional judge's latest on one session.
type Opinion struct {
	Version int `json:"version"`
	// Turn is when the judged turn began, Last is the time of the last step that was shown, and Steps is its number in the turn.
	Turn  time.Time `json:"turn"`
	Last  time.Time `json:"last"`
	Steps int       `json:"steps"`
	// These are probabilities.
	Stalled  float64 `json:"stalled"`
	Drifting float64 `json:"drifting"`
	Done     float64 `json:"done"`
}

func opinionPath(stateDir, session string) string {
	return filepath.Join(cards.Open(stateDir).SessionDir(session), "opinion.json")
}

// RecordOpinion replaces the session's last one.
func RecordOpinion(stateDir, session string, o Opinion) error {
	o.Version = opinionVersion
	data, err := json.Marshal(o)
	if err != nil {
		return err
	}
	return atomic.WriteFile(opinionPath(stateDir, session), bytes.NewReader(data))
}

// LatestOpinion returns the zero value if there is none that can be read.
func LatestOpinion(stateDir, session string) (o Opinion) {
	data, _ := os.ReadFile(opinionPath(stateDir, session))
	if json.Unmarshal(data, &o) != nil || o.Version != opinionVersion {
		return Opinion{}
	}
	return o
}
