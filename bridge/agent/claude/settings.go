package claude

import (
	"encoding/json"
	"slices"
	"strings"

	"golang.org/x/mod/semver"

	"beckon/bridge/agent"
	"beckon/bridge/agent/install"
	"beckon/bridge/agent/internal/wire"
	"beckon/internal/sys/jsonedit"
)

const (
	// oldestSupported is the first client whose prompts have ids, and whose stop takes context.
	oldestSupported = "v2.1.196"
	// fullSince is the first that has the Interrupt event. An unknown event makes a client warn at every start.
	fullSince = "v2.1.335"
)

// beforeCall is registered only for the shells, so that no other call pays for it.
const beforeCall, shells = "PreToolUse", "Bash|PowerShell"

var events = []string{
	"SessionStart", "UserPromptSubmit", beforeCall, "PostToolBatch", "PermissionRequest", "Stop", "SubagentStop",
	"StopFailure", "Interrupt", "FileChanged", "SessionEnd",
}

// settings edits a settings file for one beckon binary and one client version.
type settings struct{ executable, version string }

func (s settings) has(since string) bool { return semver.Compare(s.version, since) >= 0 }

// hooks has the events that this client knows.
func (s settings) hooks() install.Hooks {
	hooks := install.Hooks{Agent: "claude", Executable: s.executable, AddMore: s.addRules, RemoveMore: s.removeRules}
	for _, event := range events {
		if event != "Interrupt" || s.has(fullSince) {
			group := install.Group{Event: event, Handlers: []install.Handler{s.handler(event)}}
			if event == beforeCall {
				group.Matcher = shells
			}
			hooks.Groups = append(hooks.Groups, group)
		}
	}
	return hooks
}

func (s settings) handler(event string) install.Handler {
	h := install.Handler{Type: "command", Command: s.executable, Args: []string{"hook", "claude"}, Timeout: 10}
	switch event {
	case "Stop", beforeCall: // They may hold an unattended run.
		h.Timeout = int(agent.HoldLife.Seconds())
	case "PermissionRequest":
		h.Timeout = int(agent.DialogLife.Seconds())
	case "FileChanged":
		h.AsyncRewake = true
	}
	return h
}

// allowRules let the agent run the commands that it is offered, by name or by path, and nothing else.
func (s settings) allowRules() []string {
	var rules []string
	for _, program := range []string{"beckon", agent.Quote(s.executable)} {
		for _, command := range agent.OfferedCommands() {
			rules = append(rules, "Bash("+program+" "+command+":*)")
		}
	}
	return rules
}

func (s settings) addRules(doc *jsonedit.Document) error {
	rules := s.allowRules()
	isStale := func(rule json.RawMessage) bool { return s.isOurRule(rule) && !slices.Contains(rules, wire.Text(rule)) }
	doc.Remove(isStale, "permissions", "allow")
	for _, rule := range rules {
		isThis := func(other json.RawMessage) bool { return wire.Text(other) == rule }
		if slices.ContainsFunc(doc.Elements("permissions", "allow"), isThis) {
			continue
		}
		if err := install.Append(doc, rule, "permissions", "allow"); err != nil {
			return err
		}
	}
	return nil
}

func (s settings) removeRules(doc *jsonedit.Document) {
	doc.Remove(s.isOurRule, "permissions", "allow")
}

func (s settings) isOurRule(raw json.RawMessage) bool {
	rule, _ := strings.CutPrefix(wire.Text(raw), "Bash(")
	return slices.ContainsFunc(agent.OfferedCommands(), func(command string) bool {
		program, isFor := strings.CutSuffix(rule, " "+command+":*)")
		return isFor && install.IsBeckon(program, s.executable)
	})
}
