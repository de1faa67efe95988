package claude

import (
	"encoding/json"

	"beckon/detect"
)

// Recorded translates a call from a transcript as a hook would have. It also returns the plan that the call had approved, if any.
func Recorded(tool string, input, response json.RawMessage, failed bool) (e detect.Event, plan string) {
	c := call{Name: tool, Input: input, Response: response}
	if e = c.event(); failed {
		e.Result = detect.Failed
	}
	if tool == planTool {
		plan = c.result(e).Agreed
	}
	return e, plan
}
