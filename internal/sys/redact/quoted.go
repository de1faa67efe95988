package redact

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A commandScan remembers how far the commands that stand within a text have been read.
type commandScan struct {
	at      int  // how far quotes have been followed
	quote   byte // the one that is open there
	opened  int  // and where
	started int  // where the last command began
	ended   int  // and where its line ended
	parsed  int  // bytes, in all
}

// command reads the command that may begin with a word of prose, of a log, or of a string in code.
func (s *search) command(start, end int) {
	const rereadings, allowance = 8, 64 << 10
	scan := &s.commands
	if !blank.at(s.text, end) || !s.mayHoldSecret(s.text[start:end], end) {
		return
	}
	scan.followQuotes(s.text, start)
	isRead := start < scan.ended && (scan.quote == 0 || scan.opened < scan.started)
	if isRead || scan.parsed > rereadings*len(s.text)+allowance {
		return
	}
	line := s.commandLine(start)
	script := excerpt(s.text, start, start+len(line))
	if scan.quote == '"' {
		script = script.unescaped(`"\n`)
	} else if _, operand, found := strings.Cut(line, "<<"); found && !hasPrefix(operand, "<") {
		script = s.withHereDocument(start, start+len(line), delimiter(operand))
	}
	scan.parsed += len(script.text)
	script, file := parseLeniently(script)
	scan.started, scan.ended = start, start+min(len(line), len(script.text))
	if file != nil {
		r := reader{text: s.text}
		r.walk(script, file)
		s.found = append(s.found, r.found...)
	}
}

// mayHoldSecret spares ordinary text the parser.
func (s *search) mayHoldSecret(name string, end int) bool {
	const near = 400
	switch name {
	case "echo", "printf", "yes":
		return strings.ContainsAny(firstLine(s.ahead(end, near)), "|>")
	case "cat", "tee", "kubectl", "sudo", "chpasswd", "passwd", "kinit":
		return strings.Contains(firstLine(s.ahead(end, near)), "<<")
	case "--password", "--passphrase":
		before := lastLine(s.behind(end-len(name), near))
		return strings.Contains(before, " -") && !hasPart(before, "psql pg mysql mysqldump")
	case "sed":
		return strings.Contains(firstLine(s.ahead(end, near)), " -i")
	case "config", "configure":
		return hasPrefix(s.text[end:], " set ", " --global ", " http-basic") ||
			hasExtension(s.text[end+1:dotted.skip(s.text, end+1)])
	case "-u", "-U", "--user", "--username":
		line := firstLine(s.ahead(end, near))
		return strings.Contains(line, " -p ") || strings.Contains(line, " -P ")
	}
	u, known := usageOf(name)
	if u.first != "" {
		return isListed(s.text[end+1:dashed.skip(s.text, end+1)], u.first)
	}
	if !known || u.needs == "" {
		return known
	}
	for arg := range strings.FieldsSeq(s.ahead(end, near)) {
		if isGiven(arg, u.needs) {
			return true
		}
	}
	return false
}

func (c *commandScan) followQuotes(text string, to int) {
	if lineStart := strings.LastIndexByte(text[c.at:to], '\n'); lineStart >= 0 {
		c.at, c.quote = c.at+lineStart+1, 0
	}
	for ; c.at < to; c.at++ {
		switch next := text[c.at]; {
		case c.at > 0 && text[c.at-1] == '\\':
		case next == c.quote:
			c.quote = 0
		case c.quote == 0 && strings.IndexByte("'\"`", next) >= 0 && !alnum.at(text, c.at-1): // No apostrophe.
			c.quote, c.opened = next, c.at
		}
	}
}

// commandLine returns the text up to the end of the line, or of the quotes that the command stands in.
func (s *search) commandLine(start int) string {
	const longest = 8 << 10
	text := s.ahead(start, longest)
	end := len(firstLine(text))
	for strings.HasSuffix(text[:end], `\`) && end < len(text) {
		end = until(text, end, "\n") + 1
		end = min(len(text), end)
		end += len(firstLine(text[end:]))
	}
	if quote := s.commands.quote; quote != 0 {
		end = closingQuote(text[:end], 0, quote)
	}
	return text[:end]
}

// delimiter returns the word that ends a here-document, given what follows its <<.
func delimiter(operand string) string {
	start, end := (alnum | dash).next(strings.TrimPrefix(operand, "-"), 0)
	return strings.TrimPrefix(operand, "-")[start:end]
}

func (s *search) withHereDocument(start, lineEnd int, delimiter string) word {
	end := lineEnd
	for line := range strings.Lines(s.ahead(lineEnd, maxScript/2)) {
		end += len(line)
		if strings.TrimSpace(line) == delimiter {
			break
		}
	}
	return excerpt(s.text, start, end)
}

// parseLeniently closes what a cut left open, and leaves off what is no longer shell.
func parseLeniently(script word) (word, *syntax.File) {
	const tries = 4
	for range tries {
		file, err := parse(script.text)
		if err == nil {
			return script, file
		}
		at := faultAt(err)
		switch rest := script.from(at).text; {
		case strings.Contains(err.Error(), "unclosed here-document"):
			script = join(script, unwritten("\n"+delimiter(rest)+"\n"))
		case hasPrefix(rest, "'", `"`) && len(rest) > 1 && !blank.at(rest, 1):
			script = join(script, unwritten(rest[:1]))
		default:
			script = script.slice(0, at)
		}
	}
	return script, nil
}
