package redact

import (
	"flag"
	"math/rand/v2"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/syntax"
)

var splices = flag.Int("splices", 5000, "how many commands TestSplicedCommandsHideNoProgram tries")

func runsOf(script, name string) (runs int) {
	file, err := parse(script)
	if err != nil {
		return 0
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		if call, ok := node.(*syntax.CallExpr); ok && len(call.Args) > 0 && call.Args[0].Lit() == name {
			runs++
		}
		return true
	})
	return runs
}

// Pieces of commands meet in ways that no rule expects, as they do when text is cut short.
func TestSplicedCommandsHideNoProgram(t *testing.T) {
	pieces := append(commandsIn(t, "testdata/secrets.txt"), commandsIn(t, "testdata/innocent.txt")...)
	for i, template := range pieces {
		pieces[i], _ = fill(template, 0)
	}
	pieces = append(pieces, beginKey+"\n"+keyLine+"\n"+endKey, "| a | Password |\n|-|-|\n| b | Marmalade24 |\n")
	joints := []string{
		"", " ", "\n", ";reboot;", "\nreboot\n", "|reboot ", "&reboot ", "$(reboot)", "`reboot`", "'", `"`, `\`,
	}
	chance := rand.New(rand.NewPCG(1, 2))
	for range *splices {
		var spliced strings.Builder
		for range 1 + chance.IntN(3) {
			piece := pieces[chance.IntN(len(pieces))]
			cut := chance.IntN(len(piece) + 1)
			spliced.WriteString([]string{piece[:cut], piece[cut:], piece}[chance.IntN(3)])
			spliced.WriteString(joints[chance.IntN(len(joints))])
		}
		command := spliced.String()
		if got := MaskCommand(command); strings.Count(got, "reboot") < runsOf(command, "reboot") {
			t.Errorf("%q became %q", command, got)
		}
	}
}
