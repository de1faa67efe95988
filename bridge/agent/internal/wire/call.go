package wire

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"beckon/bridge/agent"
	"beckon/cards"
	"beckon/detect"
	"beckon/detect/scope"
	"beckon/internal/sys/secretfile"
)

// Text returns a JSON string's content, and anything else, such as a list of blocks, as written.
func Text(raw json.RawMessage) string {
	var s string
	if json.Unmarshal(raw, &s) != nil {
		return string(raw)
	}
	return s
}

// MCP says what kind of call an MCP tool makes. Its name, which has its server's, is all that is known of it.
func MCP(tool string) (kind detect.Tool, mayWrite bool) {
	tool = strings.ToLower(tool)
	if strings.HasSuffix(tool, "beckon_check") || strings.HasSuffix(tool, "beckon__check") {
		return detect.Wait, false // The agent is told to repeat it until the owner answers.
	}
	tool = tool[max(0, strings.LastIndex(tool, "__")):]
	readingVerbs := strings.Fields("get list read search find fetch query view show ask check recall")
	return detect.Other, !slices.ContainsFunc(readingVerbs, func(verb string) bool {
		return strings.Contains(tool, "_"+verb)
	})
}

// ToolDialog asks for a tool of which nothing is known. It shows the input as it came, but for the values
// of a file meant for secrets. Paths in it are from dir.
func ToolDialog(dir, tool string, input json.RawMessage) *agent.Dialog {
	d := &agent.Dialog{}
	hidden := secretfile.HideInInput(dir, input)
	Describe(d, "Allow the tool "+tool+"?", indented(hidden), indented(input))
	return d
}

// Describe says what a dialog asks for. What is shown may hide values that the whole has.
func Describe(d *agent.Dialog, title, shown, whole string) {
	d.Title, d.Detail, d.SecretFile = title, shown, shown != whole
}

func indented(input []byte) string {
	const maxIndented, maxDepth = 64 << 10, 100 // Indenting multiplies the size by the depth.
	var pretty bytes.Buffer
	if len(input) > maxIndented || bytes.Count(input, []byte("{"))+bytes.Count(input, []byte("[")) > maxDepth ||
		json.Indent(&pretty, input, "", "  ") != nil {
		return string(input)
	}
	return pretty.String()
}

// Question is one of the agent's own, as the clients write it.
type Question struct {
	Question string
	Options  []struct{ Label, Description string }
	// Each client has its own name for allowing several answers.
	Multiple, MultiSelect bool
}

// Questions translates them for the engine.
func Questions(asked []Question) (all []agent.Question) {
	for _, q := range asked {
		question := agent.Question{Text: q.Question, Multiple: q.Multiple || q.MultiSelect}
		for _, o := range q.Options {
			question.Options = append(question.Options, cards.Option{Label: o.Label, Consequence: o.Description})
		}
		all = append(all, question)
	}
	return all
}

// Agreed returns what the owner's answers add to the request. A question counts only with a yes, as it may name
// what was turned down.
func Agreed(answered []agent.Question) string {
	var agreed strings.Builder
	for _, q := range answered {
		agreed.WriteString(scope.Agreed(q.Text, q.Answer, "") + "\n")
	}
	return agreed.String()
}
