package bridge

import "strings"

// A denial is why an event may not answer. It is counted under this name.
type denial string

const (
	allowed      denial = ""
	noOwner      denial = "no owner"
	stranger     denial = "not the owner"
	outsideDM    denial = "outside the DM"
	notFirstHand denial = "forwarded"
)

// authorize is the one place that decides who may answer. An edit that it allows can only correct: see edit.
func authorize(owner string, in Inbound) denial {
	switch {
	case owner == "":
		return noOwner
	case in.Sender != owner:
		return stranger
	case !in.Direct:
		return outsideDM
	case in.Relayed:
		return notFirstHand
	}
	return allowed
}

// Pairs reports whether the event may make its sender the owner: it must be
// the secret phrase, typed by that person in their own DM with the bot.
func Pairs(in Inbound, phrase string) bool {
	isTyped := !in.Tap && !in.Edited
	return isTyped && strings.EqualFold(strings.TrimSpace(in.Text), phrase) && IsPrivate(in)
}

// IsPrivate reports whether the event is its sender's own, in their DM with the bot. Others may have read any other.
func IsPrivate(in Inbound) bool { return authorize(in.Sender, in) == allowed }

// WhyNotPaired says why an event that has the pairing code in it does not pair.
func WhyNotPaired(in Inbound, phrase string) string {
	switch denied := authorize(in.Sender, in); {
	case denied == noOwner:
		return "it names no sender, as when it is sent in the name of a group"
	case denied == outsideDM:
		return "it was not in a one-to-one chat in which the bot can answer, or came from another workspace"
	case denied == notFirstHand:
		return "it was forwarded, scheduled or sent by a program. Type it yourself"
	case in.Edited:
		return "it was an edit. Send it as a new message"
	}
	return "it must be exactly this, with nothing around it: " + phrase
}
