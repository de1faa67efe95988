package detect

import (
	"path/filepath"
	"strings"
)

// Step is one finished tool call, as someone's own agent loop reports it, and as `beckon replay steps` reads it.
type Step struct {
	// Tool is the kind of call: "shell", "edit", "read", "search", "wait" (for background work) or "other".
	Tool Tool `json:"tool"`
	// Input is a shell's command. For any other call it is the tool's name and all its arguments.
	Input  string `json:"input"`
	Output string `json:"output"`
	// Failed is nil if you cannot tell. beckon then goes by the output.
	Failed *bool `json:"failed"`
	// Path is the file of an edit or a read. Old and New are the text that an edit replaced and wrote.
	Path string `json:"path"`
	Old  string `json:"old"`
	New  string `json:"new"`
}

// Event returns the call as detectors read it. A relative path is from dir, if that is known.
func (s Step) Event(dir string) Event {
	e := Event{Tool: s.Tool, Input: s.Input, Output: s.Output, Path: s.Path, Old: s.Old, New: s.New}
	e.MayWrite = s.Tool == Other
	if s.Input == "" && (s.Tool == Edit || s.Tool == Read) { // Or different calls would look like one repeated.
		e.Input = strings.Join([]string{s.Path, s.Old, s.New}, "\n")
	}
	if dir != "" && s.Path != "" && !filepath.IsAbs(s.Path) {
		e.Path = filepath.Join(dir, s.Path)
	}
	switch {
	case s.Failed == nil:
	case *s.Failed:
		e.Result = Failed
	default:
		e.Result = Succeeded
	}
	return e
}
