package opencode

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	"beckon/bridge/agent"
	"beckon/bridge/agent/internal/wire"
	"beckon/cards"
	"beckon/internal/sys/proc"
)

// v2Event has the fields of every event of OpenCode 2 that beckon uses.
type v2Event struct {
	// ID is a dialog's. RequestID is the same in the event that ends a permission's.
	ID, RequestID string

	Action    string
	Resources []string
	Metadata  json.RawMessage
	Reply     string

	Form struct {
		ID, Title string
		Metadata  struct{ Kind string }
		Fields    []struct {
			Description, Type string
			Options           []struct{ Label, Description string }
		}
	}
	Answer map[string]any // Each is a text or a list.

	Error v2Error
}

// readV2 fills in the input from a hook of OpenCode 2.
func (c *Client) readV2(p payload, in *agent.Input) error {
	if p.Prompt != "" || p.Hook == "terminals" {
		c.sender = senderOf(p, proc.Named(name))
	}
	in.Unattended = p.Unattended || c.sender.run != 0
	in.FinalStop, in.MirrorsQuestions = false, p.AnswersForms && !in.Unattended

	var call v2Part
	if len(p.Call) > 0 {
		if err := json.Unmarshal(p.Call, &call); err != nil {
			return err
		}
	}
	switch old := call.asV1(); p.Hook {
	case "prompt":
		in.Moment, in.Prompt = agent.Prompted, unquote(p.Prompt)
	case "notified":
		in.Moment = agent.Notified
	case "execute.before":
		p.readCommand(in, old.Tool, old.State.Input)
	case "execute.after":
		in.Moment, in.Calls, in.Results = agent.Called, old.events(), []agent.Result{old.result()}
	case "idle":
		in.Moment, in.Background = agent.Stopping, p.Background
	case "event":
		return p.readV2Event(in, old)
	}
	return nil
}

// readV2Event is given the call that a dialog is about, if that is known.
func (p payload) readV2Event(in *agent.Input, call messagePart) (unreadable error) {
	var e v2Event
	if len(p.Event.Data) > 0 {
		unreadable = json.Unmarshal(p.Event.Data, &e)
	}
	switch p.Event.Type {
	case "session.execution.interrupted":
		in.Moment = agent.Aborted
	case "session.execution.failed":
		in.Moment, in.Failure = agent.Aborted, e.Error.failure()
	case "session.compaction.ended":
		in.Moment = agent.Compacted
	case "permission.asked":
		in.Moment, in.Dialog = agent.Asking, e.permission(p.Dir, call)
	case "form.created":
		in.Moment, in.Dialog = agent.Asking, e.questions()
		isQuestion := e.Form.Metadata.Kind == "question"
		if !isQuestion { // It is an MCP server's, say.
			in.Dialog = &agent.Dialog{Call: e.Form.ID, Title: e.Form.Title}
		}
		if !isQuestion || !p.AnswersForms {
			in.Dialogs = agent.DeskOnly
		}
	case "permission.replied":
		p.readReply(in, agent.Result{Call: e.RequestID, Refused: e.Reply == "reject"})
	case "form.replied":
		p.readReply(in, agent.Result{Call: e.ID, Output: fmt.Sprint(e.Answer)})
	case "form.cancelled":
		p.readReply(in, agent.Result{Call: e.ID, Refused: true})
	}
	return unreadable
}

// permission takes a command or a path from the call, since the event has only the parts that its rules match.
func (e v2Event) permission(dir string, call messagePart) *agent.Dialog {
	var args struct{ Command, Path string }
	_ = json.Unmarshal(call.State.Input, &args) // Without them, the event is shown as it came.
	asked := properties{ID: e.ID, Permission: e.Action, Patterns: e.Resources, Metadata: e.Metadata}
	if len(asked.Metadata) == 0 {
		asked.Metadata = call.State.Input
	}
	var about subject
	if call.Tool == "bash" {
		about.Command = args.Command
	}
	switch e.Action {
	case "shell":
		asked.Permission = "bash"
	case "edit":
		about = e.edit(dir, args.Path)
	case "external_directory":
		about.Filepath = args.Path
	}
	d := asked.describe(dir, about)
	if call.Tool != "read" || !filepath.IsAbs(d.Reads) {
		d.Reads = ""
	}
	return d
}

// edit names a file by its full path only if the call and the event agree on it, since a grant goes by that.
func (e v2Event) edit(dir, path string) (about subject) {
	var change struct {
		Files []struct{ File, Patch string }
	}
	_ = json.Unmarshal(e.Metadata, &change) // An edit that will fail has none.
	var names []string
	for _, f := range change.Files {
		names, about.Diff = append(names, f.File), about.Diff+f.Patch
	}
	about.Filepath = strings.Join(names, ", ")
	if len(names) == 1 && wire.Within(dir, names[0]) == wire.Within(dir, path) {
		about.Filepath = wire.Within(dir, path)
	}
	return about
}

func (e v2Event) questions() *agent.Dialog {
	d := &agent.Dialog{Call: e.Form.ID}
	for _, field := range e.Form.Fields {
		question := agent.Question{Text: field.Description, Multiple: field.Type == "multiselect"}
		for _, o := range field.Options {
			question.Options = append(question.Options, cards.Option{Label: o.Label, Consequence: o.Description})
		}
		d.Questions = append(d.Questions, question)
	}
	return d
}
