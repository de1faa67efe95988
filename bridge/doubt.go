package bridge

import (
	"slices"
	"strings"

	"beckon/cards"
)

// This file tells a command from an answer, where words could be either.

// commandOrAnswer runs a command that is not a reply, unless its words could as well be meant for an agent.
func (e inboundTx) commandOrAnswer(c command, words string) {
	s := e.chatState()
	if session := e.topicSession(); session != "" {
		s = s.within(session)
	}
	couldAnswer := func(card cards.Card) bool {
		if matches := card.Match(words); len(matches) > 0 {
			return !matches[0].Halts // Then both mean the same.
		}
		wantsWords := takesAnyWords(card) || card.Asks
		mayBeWords := c.name == unknownWord || c.name == ofClient || c.isSentence()
		return c.isDoubtful() || wantsWords && mayBeWords
	}
	questions := slices.DeleteFunc(s.waiting, func(card cards.Card) bool { return !couldAnswer(card) })
	isPlainDiff := c.name == diffWord && !c.slashed && c.args == "" && !c.hasID()
	switch {
	case c.name == unknownWord:
		e.askAboutUnknown(c, questions)
	case slices.ContainsFunc(questions, func(card cards.Card) bool { return c.mayAnswer(card, words) }):
		e.askCommandOrAnswer(c, words, questions)
	case c.slashed || c.isForAll():
		e.obey(c, "")
	case isPlainDiff && s.last.Status == cards.StatusOpen && s.last.HasWholeDiff():
		e.apply(s.last, words, inferred)
	case len(questions) > 0 || c.isDoubtful():
		e.askCommandOrAnswer(c, words, questions)
	default:
		e.obey(c, "")
		e.offerAsAnswer(s.last, words)
	}
}

func (e inboundTx) isClientCommand(words string) bool {
	c, isCommand := e.readCommand(words, "")
	return isCommand && c.name == ofClient
}

func (e inboundTx) obeyOn(card cards.Card, c command) {
	switch {
	case c.name == unknownWord:
		e.askAboutUnknown(c, []cards.Card{card})
	case c.mayAnswer(card, e.words):
		e.askCommandOrAnswer(c, e.words, []cards.Card{card})
	default:
		e.obey(c, card.Origin.Session)
		e.offerAsAnswer(card, e.words)
	}
}

// mayAnswer reports whether a client's command could as well answer an open card, as "/login" does "Which route?".
func (c command) mayAnswer(card cards.Card, words string) bool {
	isOption := card.Status == cards.StatusOpen && len(card.Match(words)) > 0
	isAlone := c.name == ofClient && strings.EqualFold(words, c.args) // Not after "tell".
	return isAlone && (takesAnyWords(card) || isOption)
}

// isOrderOn reports whether a reply to a card is a command, because it has a slash or cannot be an answer to the card.
func isOrderOn(card cards.Card, c command, words string) bool {
	isOption := len(card.Match(words)) > 0
	switch {
	case c.name == unknownWord: // It may be a route or a folder that the card asks for.
		return !takesAnyWords(card) && !isOption
	case c.slashed || c.isForAll():
		return true
	case c.isDoubtful() || isOption || takesAnyWords(card):
		return false
	case c.hasID():
		return true
	case card.Origin.Session == "":
		return false
	case card.Asks && c.isSentence() && !isPathShaped(c.args): // As in "file it".
		return false
	case c.name == diffWord || c.name == fileWord: // A card that has a diff shows its own.
		return c.args != "" || !card.HasWholeDiff()
	}
	return c.name == revoke || c.isOrder() && !isPendingGrant(card) && len(card.Match(c.name)) == 0
}
