package redact

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// maxStages is how far text is followed through pipes and groups.
const maxStages = 4

func isPipe(cmd *syntax.BinaryCmd) bool { return cmd.Op == syntax.Pipe || cmd.Op == syntax.PipeAll }

// printed returns the text that a statement writes out, as far as the script spells it.
func printed(script word, stmt *syntax.Stmt, stages int) word {
	var group []*syntax.Stmt
	switch cmd := stmt.Cmd.(type) {
	case *syntax.CallExpr:
		args := arguments(script, stmt)
		if len(args) > 0 && isListed(args[0].base(), "echo printf yes") {
			return echoed(args)
		}
		return givenInput(script, stmt)
	case *syntax.BinaryCmd:
		group = []*syntax.Stmt{cmd.X, cmd.Y}
	case *syntax.Block:
		group = cmd.Stmts
	case *syntax.Subshell:
		group = cmd.Stmts
	}
	var all []word
	if stages > 0 {
		for _, member := range group {
			all = append(all, printed(script, member, stages-1))
		}
	}
	return join(all...)
}

func echoed(args []word) word {
	isPrintf := args[0].base() == "printf"
	args = args[1:]
	for len(args) > 0 && isListed(args[0].text, "-n -e -E -ne -en --") {
		args = args[1:]
	}
	var pieces []word
	if isPrintf && len(args) > 0 {
		format := args[0].unescaped("n")
		for args = args[1:]; len(args) > 0 && strings.Contains(format.text, "%s"); args = args[1:] {
			verb := strings.Index(format.text, "%s")
			pieces = append(pieces, format.slice(0, verb), args[0])
			format = format.from(verb + len("%s"))
		}
		pieces = append(pieces, format)
	}
	for _, arg := range args {
		pieces = append(pieces, arg.unescaped("n"), unwritten(" "))
	}
	return join(append(pieces, unwritten("\n"))...)
}

// givenInput returns a statement's here-document or here-string.
func givenInput(script word, stmt *syntax.Stmt) word {
	for _, redirect := range stmt.Redirs {
		switch redirect.Op {
		case syntax.Hdoc, syntax.DashHdoc:
			return script.hereDocument(redirect.Hdoc)
		case syntax.WordHdoc:
			return script.value(redirect.Word)
		}
	}
	return word{}
}

// feed masks what a statement's input gives away, by what the statement does with it.
func (r *reader) feed(script word, stmt *syntax.Stmt, input word) {
	if input.text == "" {
		return
	}
	args, lines := arguments(script, stmt), input.lines()
	switch {
	case runs(args, "sudo") && sudoReadsInput(args):
		// If sudo needs no password, its first line too goes to the program.
		first := strings.TrimSpace(lines[0].text)
		if !runsInput(args) || looksLikePassword(first) || len(lines) > 1 && alnum.all(first) {
			r.hideValue(lines[0])
			input = input.after("\n")
		}
		r.feedProgram(args, input)
	case runsInput(args):
		r.inner(input)
	case runs(args, "chpasswd"):
		for _, line := range lines {
			r.hideValue(line.after(":"))
		}
	case readsSecret(args):
		for _, line := range lines {
			r.hideValue(line)
		}
	case runs(args, "base64") && !mentions(args, "-d -D --decode"):
		r.hideLikelyLogin(lines[0])
	default:
		r.feedProgram(args, input)
	}
	for _, redirect := range stmt.Redirs {
		if redirect.Op == syntax.RdrOut || redirect.Op == syntax.AppOut {
			r.write(script.value(redirect.Word).text, input)
			break
		}
	}
}

func (r *reader) feedProgram(args []word, input word) {
	switch {
	case runs(args, "tee sponge"):
		for _, arg := range args[1:min(len(args), maxArguments)] {
			r.write(arg.text, input)
		}
	case runs(args, "kubectl k oc kubeseal"):
		r.write("", input)
	case runsInput(args):
		r.inner(input)
	}
	for _, script := range scriptsIn(args) { // As in sh -c 'cat > .env'.
		if _, file, found := strings.Cut(script.text, "cat >"); found {
			r.write(strings.Trim(file, "> "), input)
		} else {
			r.feedQuoted(script, input)
		}
	}
}

func (r *reader) feedQuoted(script, input word) {
	if strings.Contains(script.text, "sudo -S") || strings.Contains(script.text, "-stdin") {
		r.hideValue(input.slice(0, until(input.text, 0, "\n")))
	}
}

// runsInput is true of a shell or an interpreter that is given no other script.
func runsInput(args []word) bool {
	const others = "at batch crontab xargs python python3 node ruby perl"
	isBareSSH := runs(args, "ssh") && !runs(args, "kubectl tee cat docker chpasswd")
	isInterpreter := runs(args, shells) || runs(args, others) || isBareSSH
	return isInterpreter && !mentions(args, "-c -m") && len(scriptsIn(args)) == 0
}

func (r *reader) hideLikelyLogin(line word) {
	if strings.Contains(line.text, ":") && !blank.some(strings.TrimSpace(line.text)) &&
		!strings.Contains(line.text, "/") {
		r.hideValue(line.after(":"))
	} else if looksLikePassword(strings.TrimSpace(line.text)) {
		r.hide(line)
	}
}

func sudoReadsInput(args []word) bool {
	return slices.ContainsFunc(args, func(arg word) bool {
		return arg.text == "--stdin" ||
			hasPrefix(arg.text, "-") && len(arg.text) <= 4 && strings.Contains(arg.text, "S")
	})
}

// passwordReaders are programs and subcommands that read a secret from their input.
const passwordReaders = "passwd smbpasswd vncpasswd htpasswd kpasswd kinit cryptsetup ssh-add openconnect " +
	"secret-tool keyring gopass login signin secret secrets encrypt_string unlock unseal hash-password argon2 mkpasswd"

func readsSecret(args []word) bool {
	if len(args) == 0 || isListed(args[0].base(), "grep egrep rg awk sed jq yq cat logger") || runs(args, "tee") {
		return false
	}
	isSwitch := func(arg word) bool {
		return hasPrefix(arg.text, "-") && hasPart(arg.text, "password passwd passphrase pass token secret key") &&
			hasPart(arg.text, "stdin fd with")
	}
	asksForOne := runs(args, passwordReaders) || slices.ContainsFunc(args, isSwitch) || args[0].text == "su"
	storesOne := mentions(args, "env") && mentions(args, "add") || mentions(args, "pass") && mentions(args, "insert")
	usesOne := runs(args, "openssl") && mentions(args, "stdin -stdin") || runs(args, "wg") && mentions(args, "pubkey")
	return asksForOne || storesOne || usesOne
}
