package bridge

import (
	"cmp"
	"fmt"
	"strings"
)

// obey runs a command. about is the session whose card it replies to, if any.
func (e inboundTx) obey(c command, about string) {
	e.fate.Ran = c.name != tell
	about = cmp.Or(about, e.aimedAt())
	if len(c.named) == 1 {
		e.fate.About = Subject{Session: c.named[0].Origin.Session}
	}
	if c.name == stop {
		e.tx.RecordStop()
	}
	switch {
	case c.name == "status":
		e.status(c.named)
	case c.name == digestWord:
		e.digest(c.named, "")
	case c.name == "cards":
		e.cards()
	case c.name == away:
		e.say("", "You count as away, so each turn's end is reported here, until you type a prompt or send “back”.")
	case c.name == back:
		e.back()
	case c.isForAll():
		e.orderAll(c.name)
	case c.isTellAll():
		e.tellAll(c)
	case c.name == "mute":
		e.mute(c.args)
	case c.name == "help":
		e.say("", help())
	case c.name == newWord:
		e.start(c)
	case c.name == use && plainWords(c.args) == "off":
		e.unpick()
		e.say("", "No session is picked now, so beckon asks when several could be meant.")
	case c.name == tell && c.args == "" && e.cargo.isPlain():
		e.say("", "Put the message after that, as in: "+c.String()+" run the tests again")
	case c.name == fileWord && c.args == "":
		e.say("", "Put a path after the word, as in: file docs/plan.md")
	case (c.name == recall || c.name == brief) && e.isElsewhere(about):
		e.say("", "That session's memory stays on its own machine, and cannot be read from here.")
	case c.name == recall || c.name == brief:
		e.lookUp(c, about)
	default:
		e.orderWhich(c, about)
	}
}

func (e inboundTx) tellAll(c command) {
	_, words := firstWord(c.args)
	sessions := e.reachable()
	if len(sessions) == 0 {
		e.say("", nobodyFor(tell))
	}
	for _, s := range sessions {
		e.order(command{name: tell, args: words}, s.Origin.Session)
	}
	e.fate.Ran, e.fate.Card, e.fate.About = true, "", Subject{Several: true} // No one of them gets an edit or a reply.
}

func (e inboundTx) isElsewhere(session string) bool {
	s, _ := e.tx.Session(session)
	return s.Machine() != ""
}

func help() string {
	lines := []string{
		"beckon writes here when an agent needs you. " +
			"Tap a card's button, or reply to it with words, photos, files or a voice note.",
		"",
	}
	for _, c := range Commands() {
		lines = append(lines, strings.TrimSpace(c.Name+" "+c.Takes)+": "+c.Help)
	}
	return strings.Join(append(lines, "", "Leave the ID out when only one session can be meant. "+
		"status, digest, diff and file take one too, and tell and revoke take “all”. “use off” ends a pick. "+
		"/compact and /exit go to the agent's client."), "\n")
}

func (e inboundTx) back() {
	// First, since it starts from when the owner was last at the desk.
	e.digest(nil, "You count as being at the desk. ")
	e.tx.RecordAct(Act{At: e.typedAt(), Back: true})
}

func (e inboundTx) mute(args string) {
	d, valid := parseMute(args)
	if !valid {
		e.say("", "Say for how long, up to 30 days, as in: mute 2h, mute 45m, or mute off")
		return
	}
	until := e.quiet.now.Add(d)
	e.tx.Mute(until)
	if d == 0 {
		e.say("", "The mute is lifted.")
		return
	}
	e.say("", "Muted until "+clock(until, e.quiet.now)+". "+
		"Cards wait until then, but their deadlines still pass. Send “cards” to see them, or “mute off”.")
}

// cards lists the open cards, and sends all that this chat has not had, notices too.
func (e inboundTx) cards() {
	if open := e.tx.OpenCards(); len(open) == 0 {
		e.say("", "No card is open.")
	} else {
		e.say("", fmt.Sprintf("Open cards: %d\n%s", len(open), listCards(open)))
	}
	if gap := OutOfReach(e.tx.Tx); gap != "" {
		e.say("", gap)
	}
	for _, card := range e.tx.Outbox(e.chat.Address) {
		if post := e.tx.Post(e.chat.Address, card.ID); len(post.Messages) == 0 {
			post.Wanted = true
			e.tx.SavePost(e.chat.Address, card.ID, post)
		}
	}
}
