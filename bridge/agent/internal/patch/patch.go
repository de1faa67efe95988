// Package patch reads the format of apply_patch, the edit tool of OpenAI's models, which Codex and OpenCode both offer.
package patch

import (
	"strings"

	"beckon/detect"
)

// File is one file's part of a patch.
type File struct {
	// MovedTo is set if the file is also renamed.
	Path, MovedTo string
	// Text is the part as written. Old and New are its lines before and after, with their context.
	Text, Old, New string
	// Updates means that the file must exist, and hold each of Expected.
	Updates  bool
	Expected []string
}

// Parse returns the files in the order of the patch. It skips what it does not understand.
func Parse(text string) (files []File) {
	var section []string
	for line := range strings.Lines(text) {
		_, _, opens := header(line)
		if (opens || strings.HasPrefix(line, "*** End Patch")) && section != nil {
			files, section = append(files, parseFile(section)), nil
		}
		if opens || section != nil {
			section = append(section, strings.TrimRight(line, "\r\n")+"\n")
		}
	}
	if section != nil {
		files = append(files, parseFile(section))
	}
	return files
}

func header(line string) (verb, path string, ok bool) {
	rest, marked := strings.CutPrefix(line, "*** ")
	verb, path, ok = strings.Cut(rest, " File: ")
	return verb, strings.TrimSpace(path), marked && ok
}

func parseFile(lines []string) File {
	verb, path, _ := header(lines[0])
	f := File{Path: path, Text: strings.Join(lines, ""), Updates: verb == "Update"}
	var before, after strings.Builder
	hunk := 0
	endHunk := func() { f.Expected, hunk = append(f.Expected, before.String()[hunk:]), before.Len() }
	for _, line := range lines[1:] {
		switch target, moves := strings.CutPrefix(line, "*** Move to: "); {
		case moves:
			f.MovedTo = strings.TrimSpace(target)
		case line[0] == '@':
			endHunk()
		case line[0] == '-':
			before.WriteString(line[1:])
		case line[0] == '+':
			after.WriteString(line[1:])
		case line[0] == ' ' || line == "\n":
			before.WriteString(strings.TrimPrefix(line, " "))
			after.WriteString(strings.TrimPrefix(line, " "))
		}
	}
	endHunk()
	f.Old, f.New = before.String(), after.String()
	return f
}

// Events makes one event for each file of the patch in call.Input, and one more for a file's new name.
// A patch fails as a whole, and that is one failure: it goes to the file that the error names, or the first.
func Events(call detect.Event) (events []detect.Event) {
	call.Tool = detect.Edit
	for _, f := range Parse(call.Input) {
		e := call
		e.Input, e.Path, e.Old, e.New = f.Text, f.Path, f.Old, f.New
		if call.Result == detect.Failed && strings.Contains(call.Output, f.Path) {
			return []detect.Event{e}
		}
		events = append(events, e)
		if f.MovedTo != "" {
			events[len(events)-1].New, e.Path, e.Old = "", f.MovedTo, ""
			events = append(events, e)
		}
	}
	switch {
	case len(events) == 0:
		return []detect.Event{call}
	case call.Result == detect.Failed:
		return events[:1]
	}
	return events
}
