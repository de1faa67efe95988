package opencode

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	"beckon/bridge/agent"
	"beckon/bridge/agent/internal/wire"
	"beckon/internal/sys/secretfile"
)

// properties has the fields of every event that beckon uses.
type properties struct {
	SessionID string
	// ID is a dialog's, and RequestID is the same in the event that ends it.
	ID, RequestID string

	Permission string
	Patterns   []string
	Metadata   json.RawMessage
	Reply      string
	Questions  []wire.Question
	Answers    [][]string

	Part struct {
		Tool  string
		State struct {
			Status, Error string
			Input         json.RawMessage
		}
	}
	Error struct {
		Name string
		Data struct{ Message string }
	}
}

// readEvent fills in the input from an event on OpenCode's bus, as far as it can be read.
func (p payload) readEvent(in *agent.Input) error {
	var e properties
	unreadable := json.Unmarshal(p.Event.Properties, &e)
	in.Session = cmp.Or(in.Session, e.SessionID)
	switch p.Event.Type {
	case "session.idle":
		in.Moment = agent.Stopping
	case "session.error":
		in.Moment = agent.Aborted
		if e.Error.Name != "MessageAbortedError" {
			in.Failure = cmp.Or(e.Error.Data.Message, e.Error.Name, "unknown")
		}
	case "session.compacted":
		in.Moment = agent.Compacted
	case "session.deleted":
		in.Moment = agent.Ended
	case "message.part.updated": // The only sign of a tool that failed.
		if state := e.Part.State; state.Status == "error" {
			in.Moment, in.Calls = agent.Called, thrown(e.Part.Tool, state.Input, state.Error)
			in.Results = []agent.Result{{Said: ownersWords(e.Part.Tool, state.Error)}}
		}
	case "permission.asked", "question.asked":
		in.Moment, in.Dialog = agent.Asking, e.dialog(p.Dir)
	case "permission.replied", "question.replied", "question.rejected":
		refused := e.Reply == "reject" || p.Event.Type == "question.rejected"
		p.readReply(in, agent.Result{Call: e.RequestID, Output: fmt.Sprint(e.Answers), Refused: refused})
	}
	return unreadable
}

// readReply tells a denial that the plugin gave from one at the desk.
func (p payload) readReply(in *agent.Input, result agent.Result) {
	if result.Refused && p.Decided != nil && !p.Decided.Allow {
		result.Output, result.Refused = p.Decided.Reason, false
	}
	result.MayBeRestart = p.API == 2
	result.WithAnother = result.Refused && p.AnotherDenied && p.Event.Type == "permission.replied"
	in.Moment, in.Results = agent.Replied, []agent.Result{result}
}

// A subject is what a permission is for.
type subject struct{ Command, Filepath, Diff string }

func (e properties) dialog(dir string) *agent.Dialog {
	var about subject
	_ = json.Unmarshal(e.Metadata, &about) // Any other shape is shown as it came.
	return e.describe(dir, about)
}

func (e properties) describe(dir string, about subject) *agent.Dialog {
	d, patterns := wire.ToolDialog(dir, e.Permission, e.Metadata), strings.Join(e.Patterns, "\n")
	d.Call = e.ID
	switch {
	case e.Permission == "bash" && about.Command != "":
		// The event does not say where the command would run, so it cannot be allowed for the session.
		wire.DescribeCommand(d, dir, about.Command)
	case e.Permission == "edit" && about.Diff != "":
		wire.Describe(d, "Allow this edit?", secretfile.HideInDiff(dir, about.Diff, about.Filepath), about.Diff)
		d.Files = []string{about.Filepath}
		if len(e.Patterns) == 1 && filepath.IsAbs(about.Filepath) { // A patch lists its files in another way.
			d.Writes = d.Files
		}
	case e.Permission == "external_directory":
		detail := patterns + "\n" + cmp.Or(about.Command, about.Filepath)
		wire.Describe(d, "Allow access outside the project?", detail, detail)
		if about.Command == "" {
			d.Reads = about.Filepath
		}
	case e.Permission == "doom_loop":
		d.Title = "Allow the same call of " + patterns + " again?"
	default:
		d.Detail = patterns + "\n" + d.Detail
	}
	d.Questions = wire.Questions(e.Questions)
	return d
}
