package codex

import (
	"cmp"
	"encoding/json"
	"regexp"
	"strings"
	"sync"

	"beckon/bridge/agent/internal/wire"
	"beckon/bridge/agent/transcript"
	"beckon/detect"
)

// scriptTool is the tool that runs JavaScript, which calls the other tools.
const scriptTool = "exec"

// A recordedCall is one that the model made.
type recordedCall struct {
	id, tool, input string
	// command is the line that it runs, and polls is the job that it checks on. Most calls have neither.
	command, polls string
	// workdir is the folder that it names for its command.
	workdir string
	// printed is its output so far, while it runs on.
	printed strings.Builder
	// reported means that its step has been given. For a script, any item that came after itemsBefore is its step.
	reported    bool
	itemsBefore int
}

func newCall(p rowPayload) *recordedCall {
	c := &recordedCall{id: p.CallID, tool: p.Name, input: p.Arguments + p.Input}
	if strings.HasPrefix(p.Namespace, "mcp__") {
		c.tool = strings.TrimSuffix(p.Namespace, "__") + "__" + p.Name
	}
	args, _ := transcript.Decode[struct {
		Cmd     string
		Workdir string
		Command json.RawMessage
		Process json.Number `json:"session_id"`
		Cell    string      `json:"cell_id"`
	}]([]byte(p.Arguments))
	c.workdir = args.Workdir
	switch c.tool {
	case "exec_command", "shell_command":
		c.command = cmp.Or(args.Cmd, wire.Text(args.Command))
	case "shell":
		words, _ := transcript.Decode[[]string](args.Command)
		c.command = commandLine(words)
	case "write_stdin":
		c.polls = processJob(args.Process.String())
	case "wait":
		c.polls = scriptJob(args.Cell)
	case scriptTool:
		c.readScript()
	}
	return c
}

var scriptCall = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`tools\.(?:exec_command\(\{\s*"?cmd"?:\s*("(?:[^"\\]|\\.)*")\s*[,}]|` +
		`write_stdin\(\{\s*"?session_id"?:\s*(\d+))`)
})

var scriptWorkdir = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`,\s*"?workdir"?:\s*("(?:[^"\\]|\\.)*")`)
})

// readScript is for versions that record nothing of a script's commands. Nearly every script is one call, spelt out.
func (c *recordedCall) readScript() {
	match := scriptCall().FindStringSubmatch(c.input)
	switch {
	case match == nil || strings.Count(c.input, "tools.") > 1+strings.Count(match[1], "tools."):
	case match[2] != "":
		c.polls = processJob(match[2])
	default:
		c.command, _ = transcript.Decode[string]([]byte(match[1])) // With an escape that JSON lacks, it stays a script.
		if named := scriptWorkdir().FindStringSubmatch(c.input); named != nil {
			c.workdir, _ = transcript.Decode[string]([]byte(named[1]))
		}
	}
}

// outcomeOf reads the text that went back to the model.
func (c *recordedCall) outcomeOf(text string) (o outcome, framed bool) {
	o, framed = unframe(text)
	if framed && (c.tool == scriptTool || c.tool == "wait") && o.job == "" {
		// A script prints its command's whole result, or only the output.
		o, _ = unframeObject(strings.TrimPrefix(o.output, "\n"))
	}
	return o, framed
}

// calls pairs the model's calls with their ends. A command may end long after its call has returned, and Codex may
// tell of that in an item, in the answer to a later poll, or in both. Whichever is first makes the command's one step.
type calls struct {
	// waiting have not returned to the model yet, and all is every call, by id. Running is by the name of the job.
	waiting, running, all map[string]*recordedCall
	// items counts the steps that items have made.
	items int
}

func newCalls() *calls {
	return &calls{
		waiting: map[string]*recordedCall{}, running: map[string]*recordedCall{}, all: map[string]*recordedCall{},
	}
}

func (cs *calls) begin(p rowPayload) {
	c := newCall(p)
	c.itemsBefore = cs.items
	cs.waiting[c.id], cs.all[c.id] = c, c
}

// item returns the steps of a call that an item says has ended.
func (cs *calls) item(item completedItem) []detect.Event {
	c := cs.all[item.ID]
	switch {
	case item.Source == "user_shell", c != nil && c.reported:
		return nil
	case c != nil && item.Type != "CommandExecution" && item.Status != "declined":
		return nil // Its own call has the input as the model wrote it.
	case c != nil:
		c.done()
	default:
		cs.items++
	}
	return item.events()
}

// result returns the steps that the answer to a call makes.
func (cs *calls) result(id, text string) []detect.Event {
	c := cs.waiting[id]
	delete(cs.waiting, id)
	if c == nil || wasCalledOff(text) {
		return nil // A command that runs on has an item when it ends.
	}
	o, framed := c.outcomeOf(text)
	if c.reported {
		return cs.progress(c, o)
	}
	if c.tool == patchTool {
		defer c.done()
		return commandEvents(patchTool, c.input, patchOutcome(text))
	}
	job := cs.running[c.polls]
	switch {
	case job != nil && framed:
		return cs.polled(c, job, o)
	case c.command != "" && !framed:
		defer c.done()
		return []detect.Event{wire.NotRun(shellTool, detect.Event{Input: c.command, Output: text})}
	case c.command != "" || c.tool == scriptTool:
		return cs.progress(c, o)
	}
	defer c.done()
	return events(c.tool, json.RawMessage(c.input), o)
}

// polled makes a step of waiting while the job runs on. When it has ended, the step is the job's own.
func (cs *calls) polled(poll, job *recordedCall, o outcome) []detect.Event {
	defer poll.done()
	if o.job != "" {
		cs.progress(job, o)
		return events("wait", json.RawMessage(poll.input), outcome{output: o.output})
	}
	if poll.tool == scriptTool && o.result == detect.Unknown { // It printed only the output, so the job may run on.
		job.printed.WriteString(o.output)
		return events("wait", json.RawMessage(poll.input), o)
	}
	delete(cs.running, poll.polls)
	return cs.progress(job, o)
}

// progress takes more of a command's or a script's output, and returns its step if that was the last.
func (cs *calls) progress(c *recordedCall, o outcome) []detect.Event {
	if o.job != "" {
		cs.running[o.job] = c
	}
	if c.reported {
		return nil
	}
	c.printed.WriteString(o.output)
	if o.job != "" {
		return nil
	}
	defer c.done()
	o.output, o.dir = c.printed.String(), c.workdir
	switch {
	case c.tool == scriptTool && cs.items > c.itemsBefore:
		return nil
	case c.command != "":
		return commandEvents(shellTool, c.command, o)
	}
	return events(c.tool, json.RawMessage(c.input), o)
}

// done keeps only what is needed to know a second report of the call.
func (c *recordedCall) done() { *c = recordedCall{reported: true} }
