package bridge

import (
	"strings"
	"unicode"
)

const forTheTest = "That was taken as part of beckon's test. No agent gets it."

// probeMeant returns the test message that the event is aimed at.
func (e inboundTx) probeMeant() (p Probe, found bool) {
	chat := e.chat.Address
	if e.in.Tap {
		tag, _, _ := strings.Cut(e.in.Token, "-")
		return e.tx.Probe(chat, tag)
	}
	p, found = e.tx.probeAt(chat, messageRef(e.in.Message.ID))
	if quoted := e.in.Reply; !found && quoted != nil {
		p, found = e.tx.probeAt(chat, messageRef(quoted.Message.ID))
		if !found {
			p, found = e.tx.Probe(chat, quoted.Text[strings.LastIndexByte(quoted.Text, ' ')+1:])
		}
	}
	if !found && e.in.Topic != "" {
		return e.tx.probeAt(chat, topicRef(e.in.Topic))
	}
	return p, found
}

// takeForProbe takes an event only if it is just what a test message asked for. Any other goes the usual way.
func (e inboundTx) takeForProbe() (toast string, taken bool) {
	p, found := e.probeMeant()
	if !found {
		return "", false
	}
	_, wasTaken := e.tx.probeAt(e.chat.Address, messageRef(e.in.Message.ID))
	switch {
	case e.in.Tap:
		p.Got = &ProbeAct{On: e.in.Message.ID, Token: e.in.Token}
		toast = "That was a test button."
	case e.in.Edited && wasTaken:
		e.takeProbeEdit(&p)
	case !e.in.Edited && p.isAnsweredBy(e.in):
		p.Got = actOf(e.in)
		putProbeRecord(e.tx, e.chat.Address, messageRef(e.in.Message.ID), p.Tag)
		e.say("", forTheTest)
	default:
		e.missProbe(p, "a message came, but it was not what the test asked for")
		return "", false
	}
	e.tx.saveProbe(e.chat.Address, p)
	return toast, true
}

func (e inboundTx) takeProbeEdit(p *Probe) {
	switch {
	case p.isAnsweredBy(e.in): // A platform also reports edits that the owner did not make.
	case isWord(e.in.Text, ProbeEdit):
		p.Edited = true
	default:
		p.Miss = "an edit came, but it was not what the test asked for"
		e.say("", "That edit was not used, since the message was part of beckon's test."+anew)
	}
}

func (p Probe) isAnsweredBy(in Inbound) bool {
	if p.Wants == WantFile {
		return len(in.Files) > 0
	}
	return (p.Wants == WantReply || p.Wants == WantTopic) && len(in.Files) == 0 && isWord(in.Text, ProbeWord)
}

// isWord allows for the capital and the full stop that a phone adds.
func isWord(typed, word string) bool {
	isAround := func(r rune) bool { return unicode.IsSpace(r) || unicode.IsPunct(r) }
	return strings.EqualFold(strings.TrimFunc(typed, isAround), word)
}

func actOf(in Inbound) *ProbeAct {
	act := &ProbeAct{Topic: in.Topic}
	if in.Reply != nil {
		act.On, act.Quoted = in.Reply.Message.ID, in.Reply.Text != ""
	}
	if len(in.Files) > 0 {
		act.File = Attachment{Ref: in.Files[0].Ref, Size: in.Files[0].Size}
	}
	return act
}

func (e inboundTx) missProbe(p Probe, why string) {
	p.Miss = why
	e.tx.saveProbe(e.chat.Address, p)
}

// refuseForProbe tells a test why the owner's own act did not count. Nobody else's leaves a mark.
func (e inboundTx) refuseForProbe(why denial) {
	if e.in.Sender != e.chat.Owner {
		return
	}
	if p, found := e.probeMeant(); found {
		e.missProbe(p, "something came from you, but was refused as "+string(why))
	}
}

// mayBeForProbe reports whether words that name no card could be a try at answering a test.
func (e inboundTx) mayBeForProbe() bool {
	if _, isAimed := e.probeMeant(); isAimed {
		return true
	}
	t := e.tx.trialIn(e.chat.Address)
	return e.in.Message.Order > t.After && e.typedAt().Before(t.Until)
}

// askBesideProbe keeps such words, since they could as well be a real answer.
func (e inboundTx) askBesideProbe(words string) {
	_, isAimed := e.probeMeant()
	latest, found := e.tx.Probe(e.chat.Address, e.tx.trialIn(e.chat.Address).Tag)
	if found && !isAimed {
		e.missProbe(latest, "a message came, but not as a reply to the test message")
	}
	e.askWhere("That may have been meant for beckon's test. ", words)
}
