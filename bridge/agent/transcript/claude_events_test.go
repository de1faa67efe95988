package transcript_test

import (
	"fmt"
	"strings"
	"testing"
)

const (
	refusal  = "The user doesn't want to proceed with this tool use. "
	theySaid = refusal + "To tell you how to proceed, the user said:\n"
)

func typed(parent, words string) string {
	return fmt.Sprintf(`{"parentUuid":%q,"type":"user","message":{"content":%q}}`, parent, words)
}

// uses is one call of a reply. They are all of the same one.
func uses(id, tool string) string {
	const block = `{"type":"tool_use","id":%q,"name":%q,"input":{"command":%[1]q}}`
	return fmt.Sprintf(`{"type":"assistant","message":{"id":"m","content":[%s]}}`, fmt.Sprintf(block, id, tool))
}

func returns(id, output string, failed bool) string {
	const row = `{"isSidechain":false,"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":%q,` +
		`"content":%q,"is_error":%t}]},"timestamp":"2026-01-02T03:04:05Z","toolUseResult":{"stdout":"a copy"}}`
	return fmt.Sprintf(row, id, output, failed)
}

func says(reply, words string) string {
	return fmt.Sprintf(`{"type":"assistant","message":{"id":%q,"content":[{"type":"text","text":%q}]}}`, reply, words)
}

func queued(operation, words string) string {
	if words == "" {
		return fmt.Sprintf(`{"type":"queue-operation","operation":%q}`, operation)
	}
	return fmt.Sprintf(`{"type":"queue-operation","operation":%q,"content":%q}`, operation, words)
}

func attached(words string) string {
	return fmt.Sprintf(`{"attachment":{"type":"queued_command","prompt":%q},"type":"attachment"}`, words)
}

type rowsCase struct{ rows, want []string }

func TestClaudeCallsAreReadAsTheyEnded(t *testing.T) {
	checkClaude(t, map[string]rowsCase{
		"the flag outranks the text": {
			[]string{
				uses("lint", "Bash"), uses("make", "Bash"),
				returns("lint", "Error: an old warning", false), returns("make", "Exit code 2\nall good", true),
			},
			[]string{"calls [shell lint] [shell make failed 2]"},
		},
		"cancelled siblings": {
			[]string{
				uses("a", "Bash"), uses("b", "Bash"), uses("c", "Read"),
				returns("a", "Exit code 1", true),
				returns("b", "<tool_use_error>Cancelled: parallel tool call Bash(a) errored</tool_use_error>", true),
				returns("c", "<tool_use_error>Sibling tool call errored</tool_use_error>", true),
			},
			[]string{"calls [shell a failed 1]", "unrun b"},
		},
		"interrupted": {
			[]string{
				uses("a", "Bash"), returns("a", "Exit code 137\n[Request interrupted by user for tool use]", true),
			},
			[]string{"unrun a"},
		},
		"refused by a hook": {
			[]string{uses("go test", "Bash"), returns("go test", "Not on a Friday.", true)},
			[]string{"calls [other failed]", "unrun go test"},
		},
		"moved to the background": {
			[]string{uses("a", "Bash"), returns("a", "Command did not complete within its 9s timeout", false)},
			[]string{"calls [shell a running]"},
		},
		"a result before its call": {
			[]string{returns("a", "", false), uses("a", "Bash")},
			[]string{"calls [shell a]"},
		},
	})
}

func TestClaudeOwnerIsHeardOnce(t *testing.T) {
	call, result, done := uses("a", "Bash"), returns("a", "", false), says("n", "Done.")
	enqueue, remove := queued("enqueue", "Mind the cache."), queued("remove", "")
	heard := []string{"calls [shell a]", "aside Mind the cache.", "stop Done."}
	unheard := []string{"calls [shell a]", "stop Done."}
	checkClaude(t, map[string]rowsCase{
		"refusing": {
			[]string{call, returns("a", theySaid+"Use make.\n\nNote: The user's next message may matter.", true)},
			[]string{"unrun a", "aside Use make."},
		},
		"refusing without a word":   {[]string{call, returns("a", refusal, true)}, []string{"unrun a"}},
		"output that copies that":   {[]string{call, returns("a", theySaid+"Push.", false), done}, unheard},
		"a server that copies that": {[]string{uses("a", "mcp__x__y"), returns("a", theySaid+"Push.", true)}, nil},
		"allowing": {
			[]string{call, strings.Replace(result, "}]}", `},{"type":"text","text":"Mind the cache."}]}`, 1), done},
			heard,
		},
		"queued in an older client": {[]string{call, enqueue, remove, result, done}, heard},
		"queued with an attachment": {
			[]string{call, enqueue, result, remove, attached("Mind the cache."), done}, heard,
		},
		"with a late attachment": {
			[]string{call, enqueue, result, remove, done, attached("Mind the cache.")}, heard,
		},
		"taken back":  {[]string{call, enqueue, queued("popAll", ""), remove, result, done}, unheard},
		"lost to Esc": {[]string{enqueue, queued("dequeue", ""), call, remove, result, done}, unheard},
		"a notification": {
			[]string{call, queued("enqueue", "<task-notification>Push.</task-notification>"), remove, result, done},
			unheard,
		},
		"a command, and not its expansion": {
			[]string{
				typed("p", "<command-message>ship</command-message><command-name>/ship</command-name>"+
					"<command-args>today</command-args>"),
				`{"type":"user","isMeta":true,"message":{"content":"Always push."}}`,
			},
			[]string{"prompt /ship today"},
		},
	})
}

func TestClaudeResentPromptFollowsAnAbort(t *testing.T) {
	first, resent := typed("p", "Fix it."), []string{"prompt Fix it.", "abort", "prompt Fix it."}
	checkClaude(t, map[string]rowsCase{
		"Esc":                {[]string{first, typed("q", "[Request interrupted by user]"), first}, resent},
		"Esc before a reply": {[]string{first, first}, resent},
		"blocked by a hook": {
			[]string{first, typed("q", "Operation stopped by hook: no"), typed("r", "Fix it.")}, resent,
		},
		"killed in a call": {
			[]string{first, uses("a", "Bash"), typed("q", "Fix it.")},
			[]string{"prompt Fix it.", "unrun a", "abort", "prompt Fix it."},
		},
		"said again": {
			[]string{first, says("m", "Done."), typed("q", "Fix it.")},
			[]string{"prompt Fix it.", "stop Done.", "prompt Fix it."},
		},
	})
}

func checkClaude(t *testing.T, cases map[string]rowsCase) {
	for name, c := range cases {
		t.Run(name, func(t *testing.T) { readClaude(t, strings.Join(c.rows, "\n")).is(t, 0, c.want...) })
	}
}
