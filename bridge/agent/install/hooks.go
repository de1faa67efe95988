package install

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"path"
	"reflect"
	"slices"
	"strings"

	"beckon/bridge/agent"
	"beckon/internal/sys/jsonedit"
	"beckon/internal/sys/self"
)

// Handler is one command in a client's hooks. Each client knows only some of the fields.
type Handler struct {
	Name    string   `json:"name,omitempty"`
	Type    string   `json:"type"`
	Command string   `json:"command"`
	Args    []string `json:"args,omitempty"`
	// Timeout is in the client's own unit.
	Timeout      int  `json:"timeout,omitempty"`
	Async        bool `json:"async,omitempty"`
	AsyncRewake  bool `json:"asyncRewake,omitempty"`
	ContextLimit int  `json:"additionalContextLimit,omitempty"`
}

func (h Handler) line() string { return strings.Join(append([]string{h.Command}, h.Args...), " ") }

// Group is what beckon registers for one event.
type Group struct {
	Event    string    `json:"-"`
	Matcher  string    `json:"matcher,omitempty"`
	Handlers []Handler `json:"hooks"`
}

// mayWait goes before the command of a hook that has the time to wait for the owner.
const mayWait = agent.MayWaitVariable + "=1 "

// Waiting tells the group's hook, which a shell must run, that its timeout leaves it that time.
func (g Group) Waiting() Group {
	g.Handlers[0].Command = mayWait + g.Handlers[0].Command
	return g
}

func (h Handler) waits() bool { return strings.HasPrefix(h.Command, mayWait) }

// Hooks edits the "hooks" member of a JSON file, which has one shape in several clients. It implements Editor.
type Hooks struct {
	Agent, Executable string
	Groups            []Group
	// Comments means that the client allows them in the file, and RefusesBOM that it cannot read one with a byte-
	// order mark.
	Comments, RefusesBOM bool
	// AddMore and RemoveMore, if set, edit the rest of the file.
	AddMore    func(*jsonedit.Document) error
	RemoveMore func(*jsonedit.Document)
}

func (h Hooks) parse(source []byte) (*jsonedit.Document, error) {
	const maxEvents = 100 // Each is looked up by itself. No client has 40.
	parse := jsonedit.Parse
	if h.Comments {
		parse = jsonedit.ParseCommented
	}
	doc, err := parse(source)
	if err == nil && len(doc.Names("hooks")) > maxEvents {
		return nil, fmt.Errorf(`"hooks" has more than %d events`, maxEvents)
	}
	return doc, err
}

func (h Hooks) edit(source []byte, change func(*jsonedit.Document) error) ([]byte, error) {
	doc, err := h.parse(source)
	if err == nil {
		err = change(doc)
	}
	if err != nil {
		return nil, fmt.Errorf("it is malformed: %w; fix it first", err)
	}
	return doc.Bytes(), nil
}

// Add implements Editor. It only appends, since Codex ties its trust in a hook to that hook's place.
func (h Hooks) Add(source []byte) ([]byte, error) {
	return h.edit(source, func(doc *jsonedit.Document) error {
		missing := slices.Clone(h.Groups)
		for _, event := range doc.Names("hooks") {
			i := slices.IndexFunc(missing, func(g Group) bool { return g.Event == event })
			if i >= 0 && reflect.DeepEqual(h.ours(doc, event), missing[i].Handlers) {
				missing = slices.Delete(missing, i, i+1)
			} else {
				h.removeFrom(doc, event)
			}
		}
		for _, g := range missing {
			if err := Append(doc, g, "hooks", g.Event); err != nil {
				return err
			}
		}
		if h.AddMore != nil {
			return h.AddMore(doc)
		}
		return nil
	})
}

// Remove implements Editor.
func (h Hooks) Remove(source []byte) ([]byte, error) {
	return h.edit(source, func(doc *jsonedit.Document) error {
		for _, event := range doc.Names("hooks") {
			h.removeFrom(doc, event)
		}
		if h.RemoveMore != nil {
			h.RemoveMore(doc)
		}
		return nil
	})
}

func (h Hooks) removeFrom(doc *jsonedit.Document, event string) {
	doc.Remove(func(raw json.RawMessage) bool {
		var handler Handler
		return json.Unmarshal(raw, &handler) == nil && h.program(handler) != ""
	}, "hooks", event, jsonedit.Each, "hooks")
}

// Holds implements Editor.
func (h Hooks) Holds(source []byte) bool {
	doc, err := h.parse(source)
	return err == nil && slices.ContainsFunc(doc.Names("hooks"), func(event string) bool {
		return len(h.ours(doc, event)) > 0
	})
}

func (h Hooks) ours(doc *jsonedit.Document, event string) (ours []Handler) {
	for _, element := range doc.Elements("hooks", event) {
		var g Group
		_ = json.Unmarshal(element, &g) // Someone else's entry can have any shape.
		ours = append(ours, slices.DeleteFunc(g.Handlers, func(handler Handler) bool {
			return h.program(handler) == ""
		})...)
	}
	return ours
}

// program returns the beckon that a handler runs, or "" if install did not write that handler.
func (h Hooks) program(handler Handler) string {
	hook := " hook " + h.Agent
	program, rest, found := strings.Cut(strings.TrimPrefix(handler.line(), mayWait), hook)
	known := rest == ""
	for _, g := range h.Groups {
		known = known || slices.ContainsFunc(g.Handlers, func(own Handler) bool {
			return strings.HasSuffix(own.line(), hook+rest)
		})
	}
	if !found || !known || !IsBeckon(program, h.Executable) {
		return ""
	}
	return program
}

// Fault implements Editor. It runs no handler: one that is not this very program could be anything.
func (h Hooks) Fault(source []byte) (string, error) {
	doc, err := h.parse(source)
	if err != nil {
		return "", err
	}
	if h.RefusesBOM && bytes.HasPrefix(source, []byte("\ufeff")) {
		return "", errors.New("it begins with a byte-order mark, and must be saved as UTF-8 without one")
	}
	var missing, hasty []string
	good := map[string]bool{h.Executable: true, agent.Quote(h.Executable): true}
	for _, g := range h.Groups {
		handlers := h.ours(doc, g.Event)
		if len(handlers) < len(g.Handlers) {
			missing = append(missing, g.Event)
		} else if own := g.Handlers[0]; own.waits() && (!handlers[0].waits() || handlers[0].Timeout < own.Timeout) {
			hasty = append(hasty, g.Event)
		}
		for _, handler := range handlers {
			program := h.program(handler)
			if good[program] {
				continue
			}
			path, err := exec.LookPath(strings.Trim(program, `'"`))
			if err != nil {
				return fmt.Sprintf("the %s hook runs %s, which is missing or cannot be run", g.Event, program), nil
			}
			good[program] = self.BuildOf(path) == self.Build()
			if !good[program] {
				return fmt.Sprintf("the %s hook runs %s, which is another version of beckon", g.Event, program), nil
			}
		}
	}
	if len(missing) > 0 {
		fault := "no hook is registered for " + strings.Join(missing, ", ")
		if slices.Contains(missing, "PreToolUse") || slices.Contains(missing, "BeforeTool") {
			fault += ", so neither the guard nor a rule can stop a command"
		}
		return fault, nil
	}
	if len(hasty) > 0 {
		return "the " + hasty[0] + " hook has no time to wait for you, so the guard cannot ask before a command", nil
	}
	return "", nil
}

// IsBeckon reports whether a program is this executable, or a beckon that has since been moved or replaced.
func IsBeckon(program, executable string) bool {
	name := path.Base(strings.ReplaceAll(strings.Trim(program, `'"`), `\`, "/"))
	return program == executable || program == agent.Quote(executable) || strings.TrimSuffix(name, ".exe") == "beckon"
}

// Append adds an element to the array at path.
func Append[T any](doc *jsonedit.Document, element T, path ...string) error {
	data, err := json.Marshal(element)
	if err != nil {
		return err
	}
	return doc.Append(data, path...)
}
