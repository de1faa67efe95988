// Package markup keeps text from passing for the tags in which clients wrap their own words to the model.
package markup

import (
	"regexp"
	"strings"
	"sync"
)

// ClientTags are the names in which the clients wrap their own words to the model.
const ClientTags = `system-reminder|task-notification|task-id|task_result|teammate-message|` +
	`tool-use-id|tool_use_error|tool_result|function_calls|function_results|antml:\w+|` +
	`command-(?:name|message|args)|local-command-(?:stdout|stderr|caveat)|bash-(?:input|stdout|stderr)|` +
	`user-prompt-submit-hook|user_instructions|user_shell_command|hook_context|hook_prompt|` +
	`untrusted_context|session_context|environment_context|turn_aborted|state_snapshot`

// tagFamilies are how those names start, and so perhaps others that we have not seen.
const tagFamilies = `system|task-|tool[_-]|function_|antml|command-|local-command|user-|hook|untrusted_|environment_`

var (
	knownTag = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)<(\s*/?\s*(?:` + ClientTags + `)(?:[\s/>]|$))`)
	})
	likelyTag = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)<(\s*/?\s*(?:` + tagFamilies + `|` + ClientTags + `))`)
	})
)

// Escape keeps text from an agent or a tool from opening or closing anything like the client's own markup.
func Escape(s string) string { return escapeTags(s, likelyTag) }

// EscapeKnown is Escape for the owner's words, in which any other tag stays as they typed it.
func EscapeKnown(s string) string { return escapeTags(s, knownTag) }

func escapeTags(s string, tag func() *regexp.Regexp) string {
	if !strings.Contains(s, "<") {
		return s
	}
	return tag().ReplaceAllString(s, "&lt;$1")
}
