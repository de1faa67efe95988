package opencode

import (
	"encoding/json"

	"beckon/detect"
)

// Recorded translates a call that did not throw, from a stored session, as a hook would have.
func Recorded(tool string, input json.RawMessage, output string, metadata json.RawMessage) []detect.Event {
	return Events(tool, input, output, resultOf(tool, metadata))
}
