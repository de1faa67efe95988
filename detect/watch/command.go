package watch

import (
	"strings"
	"unicode"
)

// Command splits a prompt that is a slash command into its name, such as "/review", and the words typed after it.
// What the command asks for is written elsewhere, and is not the owner's typed words. For any other entry name is "".
func (e Entry) Command() (name, arguments string) {
	if e.Kind != Prompt && e.Kind != Aside {
		return "", ""
	}
	name = e.Text
	if end := strings.IndexFunc(e.Text, unicode.IsSpace); end >= 0 {
		name = e.Text[:end]
	}
	word, isSlashed := strings.CutPrefix(name, "/")
	if !isSlashed || word == "" || strings.Contains(word, "/") { // A path is no command.
		return "", ""
	}
	return name, strings.TrimSpace(e.Text[len(name):])
}
