package bridge

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"beckon/cards"
	"beckon/internal/sys/text"
)

// aim is how surely typed words were meant for a card. Only explicit ones can grant a permission.
type aim bool

const (
	explicit aim = true
	inferred aim = false
)

// text finds what a message is for. Where that is not certain, it asks.
func (e inboundTx) text() {
	words := e.words
	first, rest := firstWord(words)
	id, looksLikeID := cards.ParseID(first)
	looksLikeID = looksLikeID && !e.cargo.Spoken
	named, err := e.tx.Card(id)
	isNamed := looksLikeID && err == nil
	repliedTo, replyAim, isReply := e.repliedCard()
	command, isCommand := e.readCommand(words, repliedTo.Origin.Session)

	switch {
	case words == "" && len(e.cargo.Files) == 0:
		e.say("", "That was not used: beckon reads text, photos, files and voice notes.")
	case e.cargo.isPlain() && len(command.named) == 0 && e.chooseByTyping(words):
	case isNamed && !isReply && e.isClientCommand(rest) && !takesAnyWords(named):
		command, _ = e.readCommand(rest, "")
		e.obey(command, named.Origin.Session)
	case isNamed && (!isReply || repliedTo.ID == id):
		e.apply(named, rest, explicit)
	case isReply && isCommand && isOrderOn(repliedTo, command, words):
		e.obeyOn(repliedTo, command)
	case isReply && (!isCommand || !takesNoReply(repliedTo)):
		e.apply(repliedTo, words, replyAim)
	case isCommand:
		e.commandOrAnswer(command, words)
	case e.isSessionsID(first) && rest != "":
		command, _ = e.readCommand(tell+" "+words, "")
		e.obey(command, "")
	case looksLikeID && len(e.tx.OpenCards()) > 0: // It was aimed at a card, with a slip of the thumb.
		e.askWhichCard(words)
	case e.startsWithAnothersID(first):
		e.askWhichCard(words)
	default:
		e.route(words)
	}
}

// isSessionsID reports whether a word is a session's id, and could be neither a word nor a number.
func (e inboundTx) isSessionsID(word string) bool {
	isMixed := strings.ContainsFunc(word, unicode.IsLetter) && strings.ContainsFunc(word, unicode.IsDigit)
	return isMixed && !e.cargo.Spoken && len(e.sessionsCalled(word)) > 0
}

// startsWithAnothersID reports whether the first word is the id of a live session that may not be the one to get it.
func (e inboundTx) startsWithAnothersID(first string) bool {
	addressee := e.addressee("")
	if addressee == "" {
		return false
	}
	named := e.sessionsCalled(first)
	return !isAmong(named, addressee) && named[0].Ended.IsZero()
}

// takesNoReply reports whether nobody waits for words on the card: it is a notice, and from no session.
func takesNoReply(card cards.Card) bool {
	return card.Kind == cards.Notice && card.Origin.Session == ""
}

// takesAnyWords reports whether the card is an open question that any text would answer.
func takesAnyWords(card cards.Card) bool {
	if card.Status != cards.StatusOpen {
		return false
	}
	if card.Kind == cards.Dialog {
		return !card.Prompt.Grants
	}
	return len(card.Options) == 0
}

func firstWord(words string) (first, rest string) {
	if i := strings.IndexFunc(words, unicode.IsSpace); i >= 0 {
		return words[:i], strings.TrimSpace(words[i:])
	}
	return words, ""
}

func (e inboundTx) repliedCard() (card cards.Card, how aim, found bool) {
	quoted := e.in.Reply
	if quoted == nil || quoted.Message.ID == "" {
		return card, inferred, false
	}
	recogniseAside(e.tx, e.chat, *quoted)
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

// apply gives typed words their meaning on a card. It reports whether they changed it; if not, it has said why.
func (e inboundTx) apply(card cards.Card, words string, how aim) (used bool) {
	if takesNoReply(card) {
		e.askWhere("No session takes a reply to that. ", words)
		return false
	}
	if card.Origin.Session == "" { // A program reads its answer as a value.
		e.cargo.Selected = ""
	}
	if e.needsParcel(words) {
		return e.applyParcel(card, words)
	}
	var err error
	matches, several := card.Match(words), matchSeveral(card, words)
	isOver := card.Status != cards.StatusOpen || !card.Decided().IsZero()
	switch {
	case words == "":
		err = errors.New("put your answer after the id")
	case card.Diff != "" && slices.Contains([]string{"diff", "show diff", "show the diff"}, plainWords(words)):
		e.fate.Ran = true
		e.showWholeDiff(card)
		return false
	case len(matches) > 1:
		first, second := text.Clip(matches[0].Label, labelLen), text.Clip(matches[1].Label, labelLen)
		err = fmt.Errorf("it could mean %q or %q; tap the button instead", first, second)
	case isPendingGrant(card) && !settlesGrant(card, words, how):
		e.askAllowOrDeny(card, words)
		return false
	case len(matches) == 1 && matches[0].Halts && isOver: // It is never too late to stop.
		_, err = e.tx.Halt(card.Origin.Session, e.chat.Name)
	case len(matches) == 1 && takesBackAllow(card, matches[0].Key):
		card, err = e.tx.Write(card.ID, matches[0].Label, e.chat.Name)
	case isPendingGrant(card) && plainWords(words) == stop:
		card, err = e.denyAndHalt(card, words)
	case len(matches) == 1:
		card, err = e.tx.Choose(card.ID, matches[0].Key, e.chat.Name)
	case len(several) > 0:
		card, err = e.tx.ChooseSeveral(card.ID, several, e.chat.Name)
	case card.Steered() && plainWords(words) == dismiss:
		card, err = e.tx.Cancel(card.ID, cards.ClosedAfterWords, e.chat.Name)
	default:
		card, err = e.tx.Write(card.ID, tickedOn(card)+e.cargo.withSelected(words), e.chat.Name)
	}
	if err == nil {
		e.passOnUndecided(card)
		e.wentTo(card, words)
		if len(matches) != 1 || !matches[0].Halts {
			e.offerRevival(card)
		}
	}
	e.explain(card, err)
	return err == nil
}

// showWholeDiff goes to the work tree for a diff that the card has only the start of.
func (e inboundTx) showWholeDiff(card cards.Card) {
	if card.HasWholeDiff() || card.Origin.Session == "" {
		e.showDiff(card)
		return
	}
	e.order(command{name: diffWord}, card.Origin.Session)
}

// tickedOn lists the choices that are ticked on an open question, to go before the owner's own words.
func tickedOn(card cards.Card) (labels string) {
	if card.Kind != cards.Dialog || card.Status != cards.StatusOpen {
		return ""
	}
	for _, key := range card.Prompt.Picked {
		option, _ := card.Option(key)
		labels += option.Label + ", "
	}
	return labels
}

// explain says why the owner's words on a card did nothing, if they did not.
func (e inboundTx) explain(card cards.Card, err error) {
	switch {
	case errors.Is(err, cards.ErrClosed):
		e.sayAbout(card, tooLate(card)+" To change course, reply in your own words.")
	case err != nil:
		e.sayAbout(card, notUsedBecause(err))
	}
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
