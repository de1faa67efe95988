package bridge

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"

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
	if c.takesSession() {
		c = e.withID(c)
	}
	if inner, _ := splitCommand(c.args); c.name == tell && inner.name == ofClient {
		inner.named, inner.mistyped = c.named, c.mistyped
		c = inner
	}
	isLong := e.chat.maySplit(words) && !slices.Contains([]string{tell, newWord, stop, resume, ofClient}, c.name)
	switch {
	case !e.cargo.isPlain() && c.name != tell && c.name != newWord: // No other command could take the files along.
		isSure := c.slashed || c.hasID() || c.isForAll()
		return command{name: unknownWord, args: "/" + c.name, slashed: true}, isSure
	case isLong: // It is a paste that happens to start so.
		return command{}, false
	case c.slashed:
		return c, true
	case c.name == newWord:
		return c, e.mayBeStart(c.args)
	case c.name == use && plainWords(c.args) == "off":
		return c, e.picked().Session != ""
	case c.name == fileWord || c.name == diffWord:
		return c, c.args == "" || c.hasID() && isOneWord(c.args) || e.hasRealPath(c, about)
	}
	return c, c.fitsByWording()
}

// withID takes a session's id off the start of the arguments. A mistyped one stays if it may be a word for the agent.
func (e inboundTx) withID(c command) command {
	first, rest := firstWord(c.args)
	c.named = e.sessionsCalled(first)
	isPath := func() bool {
		return (c.name == fileWord || c.name == diffWord) && slices.ContainsFunc(e.tx.LiveSessions(), c.isRealIn)
	}
	switch {
	case len(c.named) > 0:
		c.args = rest
	case e.isMistypedID(c, first) && !isPath():
		c.mistyped = first
		if mayBeWords := c.name == tell || c.isOrder() && rest != ""; !mayBeWords {
			c.args = rest
		}
	}
	return c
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

// isMistypedID reports whether a word that is no session's id may have been meant as one.
// Where a command is sure and no path can follow it, the shape of an id is enough.
func (e inboundTx) isMistypedID(c command, word string) bool {
	const idLen = 4
	word = strings.ToLower(strings.Trim(word, "[]#:,.!"))
	isOther := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	if word == "" || len(word) > 2*idLen+1 || strings.ContainsFunc(word, isOther) {
		return false
	}
	isSure := c.name == tell || c.slashed && c.isOrder()
	if isSure && len(word) == idLen && strings.ContainsFunc(word, unicode.IsDigit) {
		return true
	}
	return slices.ContainsFunc(e.tx.LiveSessions(), func(s cards.Session) bool {
		return isOneSlipFrom(strings.ToLower(strings.Trim(shortID(s.Origin.Session), "[]")), word)
	})
}

// isOneSlipFrom reports whether typed has one character wrong, missing or extra, or two swapped.
func isOneSlipFrom(meant, typed string) bool {
	for i := 1; i < len(meant); i++ {
		if typed == meant[:i-1]+meant[i:i+1]+meant[i-1:i]+meant[i+1:] {
			return true
		}
	}
	return levenshtein.ComputeDistance(meant, typed) == 1
}

// hasRealPath reports whether a session that could be meant has the command's path.
// One that is out of sight is taken to have any single word, and its errand says if it has not.
func (e inboundTx) hasRealPath(c command, about string) bool {
	meant := liveOf(e.sessions())
	if session, known := e.tx.Session(e.addressee(about)); known {
		meant = []cards.Session{session}
	}
	meant = append(meant, c.named...)
	return slices.ContainsFunc(meant, c.isRealIn) || isOneWord(c.args) && slices.ContainsFunc(meant, isOutOfSight)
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
