package bridge

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"beckon/cards"
	"beckon/internal/text"
)

// aim is how surely typed words were meant for a card. Only explicit ones can grant a permission.
type aim bool

const (
	explicit aim = true
	inferred aim = false
)

// text finds what a typed message is for. Where that is not certain, it asks.
func (e exchange) text() {
	words := strings.TrimSpace(e.in.Text)
	first, rest := firstWord(words)
	id, looksLikeID := cards.ParseID(first)
	named, err := e.tx.Card(id)
	isNamed := looksLikeID && err == nil
	repliedTo, replyAim, isReply := e.repliedCard()
	command, isCommand := parseCommand(words)

	switch {
	case words == "":
		e.say("", "That was not used: beckon reads only typed text.")
	case isNamed && (!isReply || repliedTo.ID == id):
		e.apply(named, rest, explicit)
	case isCommand && (!isReply || words[0] == '/' || isOrderOn(repliedTo, command)):
		e.obey(command, repliedTo.Origin.Session)
	case isReply:
		e.apply(repliedTo, words, replyAim)
	case e.in.Reply != nil || looksLikeID: // It was aimed at something, perhaps with a slip of the thumb.
		e.askWhichCard(words)
	default:
		if only, ok := e.onlyCard(); ok {
			e.apply(only, words, inferred)
		} else {
			e.askWhichCard(words)
		}
	}
}

// isOrderOn reports whether a plain reply halts or resumes the card's session, because it cannot be an answer to the card.
func isOrderOn(card cards.Card, c command) bool {
	takesWords := card.Status == cards.StatusOpen && (card.Kind == cards.Dialog || len(card.Options) == 0)
	return (c.name == stop || c.name == resume) && card.Origin.Session != "" && !takesWords && len(card.Match(c.name)) == 0
}

// typedAt allows for a platform that gives the time only to the second.
func (e exchange) typedAt() time.Time { return earliest(e.in.At.Add(time.Second), time.Now()) }

func firstWord(words string) (first, rest string) {
	if i := strings.IndexFunc(words, unicode.IsSpace); i >= 0 {
		return words[:i], strings.TrimSpace(words[i:])
	}
	return words, ""
}

func (e exchange) repliedCard() (card cards.Card, how aim, found bool) {
	quoted := e.in.Reply
	if quoted == nil || quoted.Message.ID == "" {
		return card, inferred, false
	}
	if target, known := e.tx.Resolve(e.chat.Address, messageRef(quoted.Message.ID)); known {
		card, err := e.tx.Card(target.Card)
		return card, aim(!target.Aside), err == nil
	}
	id, isCard := cardShownBy(quoted.Text)
	card, err := e.tx.Card(id)
	if err != nil || !isCard || !isCopyOf(e.tx, e.chat, id, quoted.Message) {
		return cards.Card{}, inferred, false
	}
	return card, explicit, true
}

// apply gives typed words their meaning on a card, and says so if they did not do the plain thing.
func (e exchange) apply(card cards.Card, words string, how aim) {
	var err error
	grants := card.Kind == cards.Dialog && card.Prompt.Grants && card.Status == cards.StatusOpen
	switch matches, several := card.Match(words), matchSeveral(card, words); {
	case words == "":
		err = errors.New("put your answer after the id")
	case card.Diff != "" && asksForDiff(words):
		e.showDiff(card)
	case len(matches) > 1:
		err = fmt.Errorf("it could mean %q or %q; tap the button instead", text.Clip(matches[0].Label, 60), text.Clip(matches[1].Label, 60))
	case grants && (len(matches) == 1 && matches[0].Key != cards.Deny && how != explicit || len(matches) == 0 && soundsLikeYes(words)):
		err = errors.New("to allow this, tap its card's button, or reply “allow” to that card")
	case len(matches) == 1 && matches[0].Halts && (card.Status != cards.StatusOpen || !card.Decided().IsZero()): // It is never too late to stop.
		_, err = e.tx.Halt(card.Origin.Session, e.chat.Name)
	case len(matches) == 1:
		card, err = e.tx.Choose(card.ID, matches[0].Key, e.chat.Name)
	case len(several) > 0:
		card, err = e.tx.ChooseSeveral(card.ID, several, e.chat.Name)
	default:
		card, err = e.tx.Write(card.ID, words, e.chat.Name)
	}
	switch {
	case errors.Is(err, cards.ErrClosed):
		e.say(card.ID, tooLate(card)+" To change course, reply in your own words. #"+card.ID)
	case err != nil:
		e.say(card.ID, fmt.Sprintf("That was not used: %v. #%s", err, card.ID))
	}
}

// soundsLikeYes catches what would otherwise deny a permission with the reason "yes".
func soundsLikeYes(words string) bool {
	return slices.Contains([]string{
		"y", "yes", "yes please", "yep", "yeah", "ok", "okay", "sure", "fine", "go", "go ahead", "do it", "proceed",
		"approve", "approved", "allowed", "allow it", "accept", "lgtm", "looks good", "👍", "✅",
	}, strings.ToLower(strings.TrimRight(words, ".!")))
}

// matchSeveral reads a list such as "1, 3" or "1 3" on a question that takes several choices.
func matchSeveral(card cards.Card, words string) (keys []string) {
	if card.Kind != cards.Dialog || !card.Prompt.Multiple {
		return nil
	}
	items := strings.Split(strings.ReplaceAll(words, " and ", ","), ",")
	if len(items) == 1 {
		items = strings.Fields(words)
	}
	for _, item := range items {
		matches := card.Match(item)
		if len(matches) != 1 {
			return nil
		}
		keys = append(keys, matches[0].Key)
	}
	return keys
}

// onlyCard returns the one card that was open and in the chat when the message was typed.
func (e exchange) onlyCard() (cards.Card, bool) {
	typed := e.typedAt()
	link := e.tx.Link(e.chat.Address)
	var sure []cards.Card
	for _, card := range e.tx.OpenSince(typed) {
		post := e.tx.Post(e.chat.Address, card.ID)
		before := slices.IndexFunc(post.Messages, func(m cards.Posted) bool { return m.Order < e.in.Message.Order })
		switch {
		case card.Kind == cards.Notice || card.Created.After(typed):
		case !card.Decided().IsZero() && card.Decided().Before(typed):
		case before >= 0 && link.LastNotice > post.Messages[before].Order && (link.LastNoticeAsks || link.LastNoticeSession != card.Origin.Session):
			return card, false // A question has been put since, or another session has spoken, and that may be meant.
		case before >= 0:
			sure = append(sure, card)
		case post.Tries > len(post.Messages):
			return card, false // It may have been there without our knowing.
		}
	}
	if len(sure) != 1 {
		return cards.Card{}, false
	}
	return sure[0], true
}

func asksForDiff(words string) bool {
	return slices.Contains([]string{"diff", "show diff", "show the diff"}, strings.ToLower(strings.TrimRight(words, ".!? ")))
}
