// Package stats keeps the journal of verdicts, and sums it up.
package stats

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"beckon/config"
	"beckon/detect"
	"beckon/detect/scope"
	"beckon/internal/journal"
)

// The detectors.
const (
	Loop  = "loop"
	Scope = "scope"
)

// The actions of the scope check, beside detect.Hint for a send-back and detect.Block for a card.
const (
	Checked detect.Action = "checked"
	Kept    detect.Action = "kept"
	Undone  detect.Action = "undone"
)

// Entry is one thing that a detector found or did.
type Entry struct {
	Version  int           `json:"version"`
	Time     time.Time     `json:"time"`
	Session  string        `json:"session"`
	Subagent string        `json:"subagent,omitempty"`
	Repo     string        `json:"repo,omitempty"`
	Mode     config.Mode   `json:"mode"`
	Detector string        `json:"detector"`
	Action   detect.Action `json:"action"`
	Evidence string        `json:"evidence,omitempty"`

	// These are set on Checked. Turn is when it began, since one turn can be checked several times.
	Turn       time.Time      `json:"turn,omitzero"`
	Files      map[string]int `json:"files,omitempty"`
	Drift      []string       `json:"drift,omitempty"`
	NotChecked bool           `json:"not_checked,omitempty"`
}

const version = 1

func path(stateDir string) string { return filepath.Join(stateDir, "verdicts.jsonl") }

// Record adds an entry, at the present time.
func Record(stateDir string, e Entry) error {
	e.Version, e.Time = version, time.Now()
	return journal.Append(path(stateDir), e)
}

// Check returns the entry for a check of the turn that began at a given time.
func Check(began time.Time, files []scope.File, notChecked bool) Entry {
	const mostNamed = 10
	e := Entry{Detector: Scope, Action: Checked, Turn: began, Files: map[string]int{}, NotChecked: notChecked}
	for _, f := range files {
		e.Files[cmp.Or(string(f.Severity), string(f.Verdict))]++
		if f.Verdict == scope.Drift && len(e.Drift) < mostNamed {
			e.Drift = append(e.Drift, f.Path)
		}
	}
	return e
}

// Summary is the journal in figures.
type Summary struct {
	// Since is the time of the oldest entry that was counted.
	Since time.Time `json:"since,omitzero"`
	Turns int       `json:"turns"`
	// WithDrift counts the turns in which any check found some, and NotChecked those whose last check had gaps.
	WithDrift  int `json:"turns_with_drift"`
	NotChecked int `json:"turns_not_checked"`
	// Files counts those of each turn's last check, by severity for drift and otherwise by verdict.
	Files map[string]int `json:"files"`
	// Actions counts, for each detector, what it did.
	Actions map[string]map[detect.Action]int `json:"actions"`
	// Often has the files that drifted in most turns.
	Often []Tally `json:"often_drifting"`
}

// Tally is a file, and the number of turns in which it drifted.
type Tally struct {
	Repo  string `json:"repo"`
	Path  string `json:"path"`
	Turns int    `json:"turns"`
}

// Summarise covers the entries after a moment.
func Summarise(stateDir string, after time.Time) (Summary, error) {
	s := Summary{Files: map[string]int{}, Actions: map[string]map[detect.Action]int{}, Often: []Tally{}}
	drifted := map[int64]map[Tally]bool{} // By the turn's start.
	changed := map[int64]bool{}
	for e := range journal.Newest[Entry](path(stateDir)) {
		if e.Version > version {
			return s, fmt.Errorf("%s was written by a newer beckon; upgrade this one", path(stateDir))
		}
		if e.Time.Before(after) {
			break
		}
		if s.Since = e.Time; e.Action != Checked {
			if s.Actions[e.Detector] == nil {
				s.Actions[e.Detector] = map[detect.Action]int{}
			}
			s.Actions[e.Detector][e.Action]++
			continue
		}
		turn := e.Turn.UnixNano()
		if drifted[turn] == nil {
			drifted[turn] = map[Tally]bool{}
			s.addLastCheck(e)
		}
		if len(e.Files) > 0 || e.NotChecked {
			changed[turn] = true
		}
		for _, name := range e.Drift {
			drifted[turn][Tally{Repo: e.Repo, Path: name}] = true
		}
	}
	s.Turns = len(changed)
	s.addDrift(slices.Collect(maps.Values(drifted)))
	return s, nil
}

func (s *Summary) addLastCheck(e Entry) {
	if e.NotChecked {
		s.NotChecked++
	}
	for label, n := range e.Files {
		s.Files[label] += n
	}
}

func (s *Summary) addDrift(turns []map[Tally]bool) {
	const mostListed = 5
	counts := map[Tally]int{}
	for _, files := range turns {
		s.WithDrift += min(len(files), 1)
		for file := range files {
			counts[file]++
		}
	}
	for file, n := range counts {
		s.Often = append(s.Often, Tally{file.Repo, file.Path, n})
	}
	slices.SortFunc(s.Often, func(a, b Tally) int { return cmp.Or(b.Turns-a.Turns, cmp.Compare(a.Repo+a.Path, b.Repo+b.Path)) })
	s.Often = s.Often[:min(len(s.Often), mostListed)]
}
