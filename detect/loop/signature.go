package loop

import (
	"cmp"
	"strings"

	"beckon/detect"
	"beckon/detect/shell"
)

// A signature tells one check that is run again from one check that is run over many files.
type signature struct {
	// A word after a flag may be its value or an operand, so words has both.
	programs, operands, words []string
	// values are what a script is given, apart from bare flags.
	values []string
	// file is the script that is run, or else the file that is written.
	file string
}

func signatureOf(c shell.Call) signature {
	switch {
	case c.Unread:
		return signature{programs: []string{c.Input}}
	case c.Tool != detect.Shell:
		sig := signature{programs: []string{string(c.Tool)}, operands: []string{cmp.Or(c.Path, c.Input)}}
		if c.Tool == detect.Edit {
			sig.file = c.Path
		}
		return sig
	}
	var sig signature
	for _, a := range c.Actions {
		sig.add(a)
	}
	return sig
}

func (sig *signature) add(a shell.Action) {
	if a.Program != "cd" {
		sig.programs = append(sig.programs, a.Program)
	}
	for i, arg := range a.Args {
		if !shell.IsOperand(arg, false) {
			continue
		}
		sig.words = append(sig.words, arg)
		if shell.IsOperand(arg, i > 0 && strings.HasPrefix(a.Args[i-1], "-")) {
			sig.operands = append(sig.operands, arg)
		}
	}
	switch {
	case a.Does.Any(shell.RunsScript):
		sig.file = a.Args[0]
		for _, arg := range a.Args[1:] {
			if !strings.HasPrefix(arg, "-") || strings.Contains(arg, "=") {
				sig.values = append(sig.values, arg)
			}
		}
	case a.Does.Any(shell.Changes) && len(a.Edits) > 0:
		sig.file = cmp.Or(sig.file, a.Edits[len(a.Edits)-1].Path)
	}
}
