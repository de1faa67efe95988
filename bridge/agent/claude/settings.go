package claude

import (
	"cmp"
	"encoding/json"
	"path"
	"reflect"
	"slices"
	"strings"
	"time"

	"golang.org/x/mod/semver"

	"beckon/bridge/agent"
	"beckon/config"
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
	{name: "SessionStart"},
	{name: "UserPromptSubmit"},
	{name: "PostToolBatch", since: batchSince},
	{name: "PostToolUse", before: batchSince},
	{name: "PostToolUseFailure", since: "v2.1.110", before: batchSince}, // The oldest checked; it may be older.
	{name: "PermissionRequest", since: "v2.0.45"},
	{name: "Stop"},
	{name: "SubagentStop"},
	{name: "StopFailure", since: "v2.1.78"},
	{name: "Interrupt", since: fullSince},
	{name: "FileChanged", since: "v2.1.83"},
	{name: "SessionEnd", since: "v1.0.85"},
}

type handler struct {
	Type        string   `json:"type"`
	Command     string   `json:"command"`
	Args        []string `json:"args,omitempty"`
	Timeout     int      `json:"timeout,omitempty"`
	AsyncRewake bool     `json:"asyncRewake,omitempty"`
}

type group struct {
	Hooks []handler `json:"hooks"`
}

// settings edits a settings file for one beckon binary and one client version.
type settings struct{ executable, version string }

func (s settings) has(since string) bool { return semver.Compare(s.version, since) >= 0 }

// events returns those to register with this client.
func (s settings) events() (names []string) {
	for _, e := range events {
		if s.has(e.since) && (e.before == "" || !s.has(e.before)) {
			names = append(names, e.name)
		}
	}
	return names
}

func (s settings) handler(event string) handler {
	h := handler{Type: "command", Command: s.executable, Args: []string{"hook", "claude"}, Timeout: 10}
	if !s.has(execFormSince) {
		h.Command, h.Args = agent.Quote(s.executable)+" hook claude", nil
	}
	switch event {
	case "Stop": // It may hold an unattended run.
		h.Timeout = int((config.MaxHold + time.Minute).Seconds())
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

// add leaves in place what is already right, and replaces what an earlier install left.
func (s settings) add(doc *jsonedit.Document) error {
	wanted := map[string]handler{}
	for _, event := range s.events() {
		wanted[event] = s.handler(event)
	}
	for _, event := range doc.Names("hooks") {
		if want, ok := wanted[event]; ok && reflect.DeepEqual(s.ours(doc, event), []handler{want}) {
			delete(wanted, event)
		} else {
			doc.Remove(s.isOurHandler, "hooks", event, jsonedit.Each, "hooks")
		}
	}
	var errs []error
	for _, e := range events {
		if h, missing := wanted[e.name]; missing {
			errs = append(errs, appendJSON(doc, group{Hooks: []handler{h}}, "hooks", e.name))
		}
	}

	rules := s.allowRules()
	doc.Remove(func(rule json.RawMessage) bool { return s.isOurRule(rule) && !slices.Contains(rules, asText(rule)) }, "permissions", "allow")
	for _, rule := range rules {
		if !slices.ContainsFunc(doc.Elements("permissions", "allow"), func(r json.RawMessage) bool { return asText(r) == rule }) {
			errs = append(errs, appendJSON(doc, rule, "permissions", "allow"))
		}
	}
	return cmp.Or(errs...)
}

func (s settings) remove(doc *jsonedit.Document) error {
	for _, event := range doc.Names("hooks") {
		doc.Remove(s.isOurHandler, "hooks", event, jsonedit.Each, "hooks")
	}
	doc.Remove(s.isOurRule, "permissions", "allow")
	return nil
}

// hooked reports whether a settings file has any handler of ours.
func (s settings) hooked(source []byte) bool {
	doc, err := jsonedit.Parse(source)
	return err == nil && slices.ContainsFunc(doc.Names("hooks"), func(event string) bool { return len(s.ours(doc, event)) > 0 })
}

func (s settings) ours(doc *jsonedit.Document, event string) []handler {
	var ours []handler
	for _, element := range doc.Elements("hooks", event) {
		var g group
		_ = json.Unmarshal(element, &g) // Someone else's entry can have any shape.
		ours = append(ours, slices.DeleteFunc(g.Hooks, func(h handler) bool { return !s.owns(h) })...)
	}
	return ours
}

func (s settings) isOurHandler(raw json.RawMessage) bool {
	var h handler
	return json.Unmarshal(raw, &h) == nil && s.owns(h)
}

func (s settings) owns(h handler) bool {
	program, found := strings.CutSuffix(strings.Join(append([]string{h.Command}, h.Args...), " "), " hook claude")
	return found && s.isBeckon(program)
}

func (s settings) isOurRule(raw json.RawMessage) bool {
	command, _ := strings.CutPrefix(asText(raw), "Bash(")
	program, isAsk := strings.CutSuffix(command, " ask:*)")
	program, isShow := strings.CutSuffix(program, " show:*)")
	return (isAsk || isShow) && s.isBeckon(program)
}

// isBeckon also knows a beckon that has since been moved or replaced.
func (s settings) isBeckon(program string) bool {
	name := path.Base(strings.ReplaceAll(strings.Trim(program, `'"`), `\`, "/"))
	return program == s.executable || program == agent.Quote(s.executable) || strings.TrimSuffix(name, ".exe") == "beckon"
}

func appendJSON[T any](doc *jsonedit.Document, element T, path ...string) error {
	data, err := json.Marshal(element)
	if err != nil {
		return err
	}
	return doc.Append(data, path...)
}
