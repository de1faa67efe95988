package wire

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"beckon/bridge/agent"
	"beckon/detect/shell"
	"beckon/internal/sys/redact"
	"beckon/internal/sys/secretfile"
)

// DescribeCommand asks for a shell command. It hides the values that the shell, or a patch or an inline script
// in the command, would put in a file for secrets.
func DescribeCommand(d *agent.Dialog, dir, command string) {
	d.Commands = []string{command}
	var shown strings.Builder
	done := 0
	for _, part := range embeddedIn(command, dir) {
		start, end := int(part.Pos().Offset()), min(int(part.End().Offset()), len(command))
		if done <= start && start <= end {
			shown.WriteString(command[done:start] + part.hide(command[start:end]))
			done = end
		}
	}
	Describe(d, "Allow this command?", redact.MaskSecretFiles(shown.String()+command[done:]), command)
}

// An embedded text is a patch or a script in a command.
type embedded struct {
	*syntax.Word
	hide func(source string) string
}

func embeddedIn(command, dir string) (parts []embedded) {
	script := shell.Tree(command)
	if script == nil {
		return nil
	}
	syntax.Walk(script, func(node syntax.Node) bool {
		if statement, ok := node.(*syntax.Stmt); ok {
			parts = append(parts, embeddedInStatement(statement, dir)...)
		}
		return true
	})
	slices.SortFunc(parts, func(a, b embedded) int { return int(a.Pos().Offset()) - int(b.Pos().Offset()) })
	return parts
}

func embeddedInStatement(statement *syntax.Stmt, dir string) (parts []embedded) {
	call, ok := statement.Cmd.(*syntax.CallExpr)
	if !ok || len(call.Args) == 0 {
		return nil
	}
	program := strings.TrimRight(path.Base(call.Args[0].Lit()), "0123456789.")
	patches := program == "apply_patch" || program == "patch" ||
		program == "git" && len(call.Args) > 1 && call.Args[1].Lit() == "apply"
	interprets := slices.Contains([]string{"python", "node", "ruby", "perl", "php"}, program)

	for _, redirect := range statement.Redirs {
		switch body := redirect.Hdoc; {
		case body == nil:
		case interprets:
			parts = append(parts, embedded{body, hideInScript})
		case patches && body.Lit() != "": // A body with an expansion could run a command, which must be seen.
			parts = append(parts, embedded{body, func(source string) string {
				lines := strings.LastIndexByte(source, '\n') + 1 // The closing word follows them.
				return secretfile.HideInDiff(dir, source[:lines]) + source[lines:]
			}})
		}
	}
	for _, arg := range call.Args[1:] {
		if interprets {
			parts = append(parts, embedded{arg, hideInScript})
		}
	}
	return parts
}

func hideInScript(source string) string {
	if redact.NamesSecretFile(source) {
		return redact.MaskAssignments(source)
	}
	return source
}
