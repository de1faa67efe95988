package bridge

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"beckon/cards"
	"beckon/internal/sys/gitdir"
	"beckon/internal/sys/privacy"
)

// This file decides whether words are a command, by whether what they name is real.

// readCommand reports whether the words are a command. about is the session that they were typed at, if any.
func (e inboundTx) readCommand(words, about string) (c command, isCommand bool) {
	c, found := splitCommand(words)
	if !found || e.cargo.Spoken {
		return command{}, false
	}
	if first, rest := firstWord(c.args); c.takesSession() {
		c.named = e.sessionsCalled(first)
		if len(c.named) > 0 {
			c.args = rest
		}
	}
	if inner, _ := splitCommand(c.args); c.name == tell && inner.name == ofClient {
		inner.named = c.named
		c = inner
	}
	isLong := e.chat.maySplit(words) && !slices.Contains([]string{tell, newWord, stop, resume, ofClient}, c.name)
	switch {
	case !e.cargo.isPlain() && c.name != tell: // No other command could take the files along.
		return command{name: unknownWord, args: "/" + c.name, slashed: true}, c.slashed
	case isLong: // It is a paste that happens to start so.
		return command{}, false
	case c.slashed:
		return c, true
	case c.name == newWord:
		start := e.readStart(c.args)
		return c, len(start.folders) > 0
	case c.name == use && plainWords(c.args) == "off":
		return c, e.picked().Session != ""
	case c.name == fileWord && c.args == "":
		return c, len(c.named) > 0
	case (c.name == fileWord || c.name == diffWord) && c.args != "" && len(c.named) == 0:
		return e.withRealPath(c, about)
	}
	return c, c.fitsByWording() || len(c.named) > 0 && (c.name == fileWord || c.name == diffWord) && isOneWord(c.args)
}

func isOneWord(s string) bool { return !strings.ContainsFunc(s, unicode.IsSpace) }

// sessionsCalled returns those whose short or whole id the word is. Ended ones count only if none is live.
func (e inboundTx) sessionsCalled(word string) []cards.Session {
	word = strings.Trim(word, "[]#:,.!")
	if word == "" {
		return nil
	}
	isOther := func(s cards.Session) bool {
		whole, _, _ := strings.Cut(s.Origin.Session, "@")
		return !strings.EqualFold(word, whole) && !strings.EqualFold("["+word+"]", shortID(whole))
	}
	if live := slices.DeleteFunc(liveOf(e.sessions()), isOther); len(live) > 0 {
		return live
	}
	return slices.DeleteFunc(e.tx.Sessions(), isOther)
}

// startsLikeID reports whether the first word has the shape of a session's short id, so that it may be one mistyped.
func startsLikeID(args string) bool {
	const idLen = 4
	first, _ := firstWord(args)
	word := strings.ToLower(strings.Trim(first, "[]#:,"))
	isMixed := strings.ContainsFunc(word, unicode.IsDigit) && strings.ContainsFunc(word, unicode.IsLetter)
	return isMixed && len(word) == idLen && strings.Trim(word, "0123456789abcdef") == ""
}

// withRealPath takes "file PATH" for a command if a session that could be meant has that path.
// For a session that is out of sight, the command is unsure.
func (e inboundTx) withRealPath(c command, about string) (_ command, isCommand bool) {
	meant := liveOf(e.sessions())
	if session, known := e.tx.Session(e.addressee(about)); known {
		meant = []cards.Session{session}
	}
	if slices.ContainsFunc(meant, c.isRealIn) {
		return c, true
	}
	c.unsure = true
	return c, isOneWord(c.args) && slices.ContainsFunc(meant, isOutOfSight)
}

// isOutOfSight reports whether only an errand can look at a session's files: they are on another machine, or a look
// could wait on a prompt of macOS, and hold the store meanwhile.
func isOutOfSight(s cards.Session) bool { return s.Machine() != "" || privacy.Protects(s.Origin.Dir) }

// path returns the argument without the quotes that a phone or a habit puts round it.
func (c command) path() string { return strings.Trim(c.args, "`\"'“”‘’") }

// isRealIn reports whether the command's path is there for a session on this machine. The errand judges the rest.
func (c command) isRealIn(session cards.Session) bool {
	dir := session.Origin.Dir
	if isOutOfSight(session) || dir == "" || c.path() == "" {
		return false
	}
	return slices.ContainsFunc([]string{dir, gitdir.Root(dir)}, func(from string) bool {
		path := c.path()
		if !filepath.IsAbs(path) {
			path = filepath.Join(from, path)
		}
		info, err := os.Lstat(path)
		return from != "" && err == nil && (c.name == diffWord || !info.IsDir())
	})
}
