package redact

import (
	"slices"
	"strings"
)

// MaskSecretFiles masks only the values that a command writes to files meant for secrets.
func MaskSecretFiles(command string) string {
	r := reader{text: command, layout: make(layout, len(command))}
	r.script(excerpt(command, 0, len(command)))
	return replace(command, merge(r.layout.trim(command, r.inFiles)))
}

// noteInFiles records that all that was found since a count goes to a file meant for secrets.
func (r *reader) noteInFiles(since int) { r.inFiles = append(r.inFiles, r.found[since:]...) }

// write masks the values in what is written to a file that is meant for secrets.
func (r *reader) write(file string, content word) {
	if content.text == "" {
		return
	}
	isScript := strings.HasSuffix(file, ".sh") || hasPrefix(content.text, "#!/bin/", "#!/usr/bin/env bash")
	if isScript && !IsSecretFile(file, "") {
		r.inner(content)
		return
	}
	if !IsSecretFile(file, content.text) {
		return
	}
	defer r.noteInFiles(len(r.found))
	masked := strings.Split(MaskValues(content.text), "\n")
	for i, line := range content.lines() {
		before, _, isMasked := strings.Cut(masked[i], Masked)
		if !isMasked {
			continue
		}
		value := trimmed(line.from(len(before)))
		if before == "# " {
			value = trimmed(line.after("#"))
		}
		if strings.Trim(strings.ReplaceAll(value.text, expansion, ""), `"'`) != "" {
			r.hide(value)
		}
	}
}

func trimmed(w word) word {
	return w.slice(blank.skip(w.text, 0), len(strings.TrimRight(w.text, " \t\r")))
}

// edit masks the values in a substitution that sed makes in a file that is meant for secrets.
func (r *reader) edit(args []word) {
	if !slices.ContainsFunc(args, func(arg word) bool { return IsSecretFile(arg.text, "") && !blank.some(arg.text) }) {
		return
	}
	defer r.noteInFiles(len(r.found))
	for _, arg := range args {
		if len(arg.text) < 4 || arg.text[0] == '-' || IsSecretFile(arg.text, "") && !strings.Contains(arg.text, "=") {
			continue
		}
		if arg.text[0] != 's' || alnum.at(arg.text, 1) { // Such as "$a NAME=value".
			r.hideValue(arg.after("="))
			continue
		}
		for rest := arg.from(2); rest.text != ""; {
			end := closingDelimiter(rest.text, arg.text[1])
			r.hideEdited(rest.slice(0, end))
			rest = rest.from(end + 1)
		}
	}
}

func closingDelimiter(text string, delimiter byte) (i int) {
	for ; i < len(text) && text[i] != delimiter; i++ {
		if text[i] == '\\' {
			i++
		}
	}
	return i
}

// hideEdited takes the pattern or the replacement, and leaves the key's name and any wildcard.
func (r *reader) hideEdited(part word) {
	if strings.ContainsAny(part.text, "=:") {
		part = trimmed(part.after("=:"))
	} else if name := strings.Trim(part.text, "^# "); isVariable(name) && (upper | dash).all(name) {
		return
	}
	if alnum.some(part.text) && !hasPrefix(part.text, ".*", "g;", ";") {
		r.hideValue(part)
	}
}
