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
		r.hideValue(lines[0])
		r.feedProgram(args, input.after("\n"))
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
	case runs(args, shells) || runs(args, "ssh at batch crontab"):
		r.inner(input)
	default:
		r.write("", input)
	}
}

func (r *reader) hideLikelyLogin(line word) {
	if strings.Contains(line.text, ":") && !blank.some(strings.TrimSpace(line.text)) && !strings.Contains(line.text, "/") {
		r.hideValue(line.after(":"))
	} else if looksLikePassword(strings.TrimSpace(line.text)) {
		r.hide(line)
	}
}

func sudoReadsInput(args []word) bool {
	return slices.ContainsFunc(args, func(arg word) bool {
		return arg.text == "--stdin" || hasPrefix(arg.text, "-") && len(arg.text) <= 4 && strings.Contains(arg.text, "S")
	})
}

// passwordReaders are programs and subcommands that read a secret from their input.
const passwordReaders = "passwd smbpasswd vncpasswd htpasswd kpasswd kinit cryptsetup ssh-add openconnect secret-tool " +
	"keyring gopass login signin secret secrets encrypt_string unlock unseal hash-password argon2 mkpasswd"

func readsSecret(args []word) bool {
	if len(args) == 0 || isListed(args[0].base(), "grep egrep rg awk sed jq yq cat") || runs(args, "tee") {
		return false
	}
	isSwitch := func(arg word) bool {
		return hasPrefix(arg.text, "-") && hasPart(arg.text, "password passwd passphrase pass token secret key") &&
			hasPart(arg.text, "stdin fd with")
	}
	return runs(args, passwordReaders) || slices.ContainsFunc(args, isSwitch) || args[0].text == "su" ||
		mentions(args, "env") && mentions(args, "add") || mentions(args, "pass") && mentions(args, "insert") ||
		runs(args, "openssl") && mentions(args, "stdin -stdin") || runs(args, "wg") && mentions(args, "pubkey")
}

// write masks the values in what is written to a file that is meant for secrets.
func (r *reader) write(file string, content word) {
	if content.text == "" {
		return
	}
	if !IsSecretFile(file, content.text) {
		if strings.HasSuffix(file, ".sh") || hasPrefix(content.text, "#!/bin/") {
			r.inner(content)
		}
		return
	}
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
