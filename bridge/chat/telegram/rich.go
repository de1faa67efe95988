package telegram

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"beckon/bridge"
)

// A richNode is a rich message, one of its blocks, or a piece of text. Clients send these in place of text for
// lists, tables and the like. All kinds share a few fields, so the words of a kind that is new are read too.
type richNode struct {
	Type string `json:"type"`
	// literal is set for a bare string, and parts for an array.
	literal string
	parts   []richNode

	Text       *richNode `json:"text"`
	URL        string    `json:"url"`
	Emoji      string    `json:"alternative_text"`
	Expression string    `json:"expression"`
	Language   string    `json:"language"`

	Summary *richNode    `json:"summary"`
	Blocks  []richNode   `json:"blocks"`
	Items   []richNode   `json:"items"`
	Cells   [][]richNode `json:"cells"`
	Caption *richNode    `json:"caption"`
	Credit  *richNode    `json:"credit"`

	Label       string `json:"label"`
	HasCheckbox bool   `json:"has_checkbox"`
	IsChecked   bool   `json:"is_checked"`

	media
	VoiceNote *file `json:"voice_note"`
}

// UnmarshalJSON takes a string, an array or an object.
func (n *richNode) UnmarshalJSON(data []byte) error {
	type fields richNode
	switch {
	case bytes.HasPrefix(data, []byte(`"`)):
		return json.Unmarshal(data, &n.literal)
	case bytes.HasPrefix(data, []byte(`[`)):
		return json.Unmarshal(data, &n.parts)
	}
	err := json.Unmarshal(data, (*fields)(n))
	if _, isOddField := errors.AsType[*json.UnmarshalTypeError](err); isOddField {
		return nil // A new kind may use a name in another way. The other fields have been read.
	}
	return err
}

// words writes the node as Markdown where its form bears on its meaning, and as plain text otherwise.
func (n *richNode) words() string {
	if n == nil {
		return ""
	}
	inline := n.literal + n.Text.words() + n.Emoji + n.Expression
	for _, part := range n.parts {
		inline += part.words()
	}
	lines := []string{n.Summary.words(), inline}
	for _, block := range n.Blocks {
		lines = append(lines, block.words())
	}
	for _, item := range n.Items {
		lines = append(lines, item.asItem())
	}
	for _, row := range n.Cells {
		lines = append(lines, tableRow(row))
	}
	lines = append(lines, n.Caption.words(), n.Credit.words())
	return n.marked(strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), "\n"))
}

func (n *richNode) marked(words string) string {
	switch n.Type {
	case "url":
		return words + hiddenAddress(words, n.URL)
	case "code":
		return "`" + words + "`"
	case "strikethrough":
		return "~~" + words + "~~"
	case "pre":
		return "```" + n.Language + "\n" + words + "\n```"
	case "blockquote", "pullquote":
		return "> " + strings.ReplaceAll(words, "\n", "\n> ")
	case "divider":
		return "---"
	}
	return words
}

func (n *richNode) asItem() string {
	marker := cmp.Or(n.Label, "-") + " "
	switch {
	case n.IsChecked:
		marker += "[x] "
	case n.HasCheckbox:
		marker += "[ ] "
	}
	return marker + strings.ReplaceAll(n.words(), "\n", "\n  ")
}

func tableRow(cells []richNode) string {
	row := "|"
	for _, cell := range cells {
		row += " " + cell.words() + " |"
	}
	return row
}

// files returns the pictures and recordings among the blocks.
func (n *richNode) files() []bridge.Attachment {
	if n == nil {
		return nil
	}
	own := n.media
	own.Voice = n.VoiceNote
	all := own.attachments()
	for _, child := range slices.Concat(n.Blocks, n.Items) {
		all = append(all, child.files()...)
	}
	return all
}
