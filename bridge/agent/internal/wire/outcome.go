package wire

import "beckon/detect"

// NotRun describes a command that a rule, a hook or the client refused to start. The agent can loop on that,
// so it is a failed call, but it is no command: it tested and changed nothing.
func NotRun(tool string, e detect.Event) detect.Event {
	return detect.Event{Tool: detect.Other, Input: tool + " " + e.Input, Output: e.Output, Result: detect.Failed}
}
