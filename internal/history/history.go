// Package history keeps what is recorded about sessions (findings, calls and the judge's opinion), and sums it up.
package history

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"beckon/config"
	"beckon/detect"
	"beckon/detect/monitor"
	"beckon/detect/scope"
	"beckon/detect/watch"
	"beckon/internal/state"
	"beckon/internal/sys/journal"
)

// The detectors, beside the modes of orientation.
const (
	Loop  = monitor.Loop
	Scope = "scope"
	Judge = "judge"
	// Work is no detector. It has an entry for each turn that has Ended.
	Work = "work"
)

// The actions beside those of the ladder. A send-back is a detect.Hint.
const (
	// Reminded is a hint that the owner's own prompt called for.
	Reminded               = watch.Remind
	Ended    detect.Action = "ended"
	Checked  detect.Action = "checked"
	Kept     detect.Action = "kept"
	Undone   detect.Action = "undone"
	// Refused and Questioned are what the guard or a rule did about a command.
	Refused    detect.Action = "refusal"
	Questioned detect.Action = "card"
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

	// Turn is when the turn began, and File is the one last edited before a hint or a card.
	Turn   time.Time `json:"turn,omitzero"`
	File   string    `json:"file,omitempty"`
	Effort Effort    `json:"effort,omitzero"`
	// Root tells repositories of one name apart.
	Root string `json:"root,omitempty"`
	// Until is the last sign of a turn whose end no hook saw.
	Until time.Time `json:"until,omitzero"`

	// These are set on Checked.
	Files      map[string]int `json:"files,omitempty"`
	Drift      []string       `json:"drift,omitempty"`
	NotChecked bool           `json:"not_checked,omitempty"`
}

// Effort is what a turn took.
type Effort struct {
	Steps  int `json:"steps"`
	Failed int `json:"failed"`
	// Words counts the turn's last message, and Tokens is an estimate of its context by then.
	Words  int `json:"words"`
	Tokens int `json:"tokens"`
}

const version = 1

func path(stateDir string) string { return state.Dir(stateDir).Verdicts() }

// Record adds an entry, at the present time.
func Record(stateDir string, e Entry) error {
	e.Version, e.Time = version, time.Now()
	return journal.Append(path(stateDir), e)
}

// since returns the entries after a moment, newest first.
func since(stateDir string, after time.Time) (entries []Entry, err error) {
	for e := range journal.Newest[Entry](path(stateDir)) {
		if err := state.CheckVersion(path(stateDir), e.Version, version); err != nil {
			return nil, err
		}
		if e.Time.Before(after) {
			break
		}
		entries = append(entries, e)
	}
	return entries, nil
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

// Tally is a file, and the number of turns in which it was at fault.
type Tally struct {
	Repo  string `json:"repo"`
	Path  string `json:"path"`
	Turns int    `json:"turns"`
}

// Summarise covers the entries after a moment.
func Summarise(stateDir string, after time.Time) (Summary, error) {
	s := Summary{Files: map[string]int{}, Actions: map[string]map[detect.Action]int{}}
	drifted := map[int64]map[Tally]bool{} // By the turn's start.
	changed := map[int64]bool{}
	entries, err := since(stateDir, after)
	for _, e := range entries {
		if e.Action == Ended {
			continue
		}
		s.Since = e.Time
		if e.Action != Checked {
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
	for _, files := range drifted {
		s.WithDrift += min(len(files), 1)
	}
	s.Often = mostOften(slices.Collect(maps.Values(drifted)))
	return s, err
}

func (s *Summary) addLastCheck(e Entry) {
	if e.NotChecked {
		s.NotChecked++
	}
	for label, n := range e.Files {
		s.Files[label] += n
	}
}

// mostOften takes the files of each turn.
func mostOften(turns []map[Tally]bool) []Tally {
	const mostListed = 5
	counts := map[Tally]int{}
	for _, files := range turns {
		for file := range files {
			counts[file]++
		}
	}
	often := []Tally{}
	for file, n := range counts {
		often = append(often, Tally{file.Repo, file.Path, n})
	}
	slices.SortFunc(often, func(a, b Tally) int {
		return cmp.Or(b.Turns-a.Turns, cmp.Compare(a.Repo+a.Path, b.Repo+b.Path))
	})
	return often[:min(len(often), mostListed)]
}
