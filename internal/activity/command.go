package activity

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"beckon/detect/shell"
	"beckon/internal/state"
	"beckon/internal/sys/journal"
)

const version = 1

// Command is a shell command that an agent waits for, or has waited for.
type Command struct {
	state.Format
	// Text is masked, and may be cut. Sum is a checksum of the whole, by which its end is recognised.
	Text  string    `json:"text"`
	Sum   uint32    `json:"sum,omitempty"`
	Since time.Time `json:"since"`
	// Took is set once it has ended.
	Took time.Duration `json:"took,omitempty"`
}

// Begin notes an agent's command, in place of any earlier one.
func Begin(files state.Session, subagent string, c Command) error {
	if err := os.MkdirAll(files.Dir(), 0o700); err != nil {
		return err
	}
	return state.SaveInPlace(files.Running(subagent), version, &c)
}

// Running returns the command that an agent waits for.
func Running(files state.Session, subagent string) (c Command, isRunning bool) {
	return load(files.Running(subagent))
}

func load(path string) (c Command, found bool) {
	err := state.Load(path, version, &c)
	return c, err == nil && !c.Since.IsZero()
}

// Finish notes that an agent's command has ended, and how long it took.
func Finish(files state.Session, subagent string, c Command, at time.Time) error {
	Forget(files, subagent)
	c.Sum, c.Took = 0, at.Sub(c.Since)
	return journal.Append(files.Durations(), c)
}

// Forget is for a command that the agent no longer waits for, though its end was not seen.
func Forget(files state.Session, subagent string) {
	_ = os.Remove(files.Running(subagent)) // There is usually none.
}

// ForgetAll is Forget for the main agent and every subagent.
func ForgetAll(files state.Session) {
	for _, path := range runningFiles(files) {
		_ = os.Remove(path) // If it stays, the next turn's end tries again.
	}
}

func runningFiles(files state.Session) (paths []string) {
	entries, _ := os.ReadDir(files.Dir()) // No hook may have run yet.
	for _, entry := range entries {
		if state.IsRunningFile(entry.Name()) {
			paths = append(paths, filepath.Join(files.Dir(), entry.Name()))
		}
	}
	return paths
}

// Oldest returns the command that any of the session's agents has waited longest for.
func Oldest(files state.Session) (oldest Command, isRunning bool) {
	for _, path := range runningFiles(files) {
		c, found := load(path)
		if found && (!isRunning || c.Since.Before(oldest.Since)) {
			oldest, isRunning = c, true
		}
	}
	return oldest, isRunning
}

// Usual returns the median time of a command's latest runs in the session. For one that is new, it returns the
// longest of those that ran the same programs, since their arguments may have asked for less. With none, it is zero.
func Usual(files state.Session, command string) time.Duration {
	const mostRead, mostCounted = 500, 9
	var (
		same    []time.Duration
		similar time.Duration
	)
	kind, read := kindOf(command), 0
	for past := range journal.Newest[Command](files.Durations()) {
		read++
		if read > mostRead || len(same) == mostCounted {
			break
		}
		if past.Text == command {
			same = append(same, past.Took)
		} else if kind != "" && past.Took > similar && kindOf(past.Text) == kind {
			similar = past.Took
		}
	}
	if len(same) == 0 {
		return similar
	}
	slices.Sort(same)
	return same[len(same)/2]
}

// kindOf names the programs that a line runs, each with its verb, such as "go test". It leaves out mere plumbing.
func kindOf(line string) string {
	var programs []string
	for _, c := range shell.Parse(line).Commands {
		c = c.Inner()
		if !c.Is("cd export echo head tail tee grep") {
			programs = append(programs, c.Program+" "+c.Verb())
		}
	}
	return strings.Join(programs, "; ")
}
