package claude

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"golang.org/x/mod/semver"

	"beckon/bridge/agent"
	"beckon/bridge/agent/install"
	"beckon/bridge/agent/internal/wire"
	"beckon/internal/jsonedit"
)

// The first client versions with each feature. An event that a client does not
// know makes it open a warning at every start.
const (
	execFormSince = "v2.1.139"
	batchSince    = "v2.1.118"
	// fullSince is the first that has everything beckon uses.
	fullSince = "v2.1.335"
)

var events = []struct{ name, since, before string }{
	{name: "SessionStart", since: "v1.0.62"},
	{name: "UserPromptSubmit", since: "v1.0.54"},
	{name: "PostToolBatch", since: batchSince},
	{name: "PostToolUse", before: batchSince},
	{name: "PostToolUseFailure", since: "v2.1.110", before: batchSince}, // The oldest checked; it may be older.
	{name: "PermissionRequest", since: "v2.0.45"},
	{name: "Stop"},
	{name: "SubagentStop", since: "v1.0.41"},
	{name: "StopFailure", since: "v2.1.78"},
	{name: "Interrupt", since: fullSince},
	{name: "FileChanged", since: "v2.1.83"},
	{name: "SessionEnd", since: "v1.0.85"},
}

// settings edits a settings file for one beckon binary and one client version.
type settings struct{ executable, version string }

func (s settings) has(since string) bool { return semver.Compare(s.version, since) >= 0 }

// hooks has the events that this client knows.
func (s settings) hooks() install.Hooks {
	hooks := install.Hooks{Agent: "claude", Executable: s.executable, AddMore: s.addRules, RemoveMore: s.removeRules}
	for _, e := range events {
		if s.has(e.since) && (e.before == "" || !s.has(e.before)) {
			hooks.Groups = append(hooks.Groups, install.Group{Event: e.name, Handlers: []install.Handler{s.handler(e.name)}})
		}
	}
	return hooks
}

func (s settings) handler(event string) install.Handler {
	h := install.Handler{Type: "command", Command: s.executable, Args: []string{"hook", "claude"}, Timeout: 10}
	if !s.has(execFormSince) {
		h.Command, h.Args = agent.Quote(s.executable)+" hook claude", nil
	}
	switch event {
	case "Stop": // It may hold an unattended run.
		h.Timeout = int(agent.HoldLife.Seconds())
	case "PermissionRequest":
		h.Timeout = int(agent.DialogLife.Seconds())
	case "FileChanged":
		h.AsyncRewake = true
	}
	return h
}

// allowRules let the agent ask and check, by name or by path, and nothing else.
func (s settings) allowRules() []string {
	var rules []string
	for _, program := range []string{"beckon", agent.Quote(s.executable)} {
		rules = append(rules, "Bash("+program+" ask:*)", "Bash("+program+" show:*)")
	}
	return rules
}

func (s settings) addRules(doc *jsonedit.Document) (err error) {
	rules := s.allowRules()
	doc.Remove(func(rule json.RawMessage) bool { return s.isOurRule(rule) && !slices.Contains(rules, wire.Text(rule)) }, "permissions", "allow")
	for _, rule := range rules {
		if !slices.ContainsFunc(doc.Elements("permissions", "allow"), func(r json.RawMessage) bool { return wire.Text(r) == rule }) {
			err = cmp.Or(err, install.Append(doc, rule, "permissions", "allow"))
		}
	}
	return err
}

func (s settings) removeRules(doc *jsonedit.Document) {
	doc.Remove(s.isOurRule, "permissions", "allow")
}

func (s settings) isOurRule(raw json.RawMessage) bool {
	command, _ := strings.CutPrefix(wire.Text(raw), "Bash(")
	program, isAsk := strings.CutSuffix(command, " ask:*)")
	program, isShow := strings.CutSuffix(program, " show:*)")
	return (isAsk || isShow) && install.IsBeckon(program, s.executable)
}
