package bridge

import (
	"cmp"
	"time"

	"beckon/cards"
	"beckon/config"
)

// Quiet decides when the owner may be disturbed. It is good for one transaction.
type Quiet struct {
	tx     Tx
	notify config.Notify
	pauses cards.Pauses
	now    time.Time
}

// NewQuiet reads the state that the decisions depend on.
func NewQuiet(store *cards.Store, base *cards.Tx, notify config.Notify) Quiet {
	tx := Extend(base)
	pauses, _ := store.Pauses() // If that file is damaged, the hooks say so, and beckon counts as on.
	return Quiet{tx: tx, notify: notify, pauses: pauses, now: store.Now().In(cmp.Or(notify.Zone, time.Local))}
}

// OwnerAway reports whether the owner has acted in a DM since their last prompt, or has typed none for long enough.
func (q Quiet) OwnerAway() bool { return !q.typedWithin(q.notify.Away) }

// OwnerAtDesk reports whether the owner has typed a prompt within the grace, and has not acted in a DM since.
func (q Quiet) OwnerAtDesk() bool { return q.typedWithin(q.notify.Grace) }

func (q Quiet) typedWithin(span time.Duration) bool {
	typed := q.tx.LastTyping()
	return q.now.Sub(typed) < span && !q.tx.LastAct().AwaySince(typed)
}

// HeldFor returns how much longer a mute or quiet hours keep an ordinary card back.
func (q Quiet) HeldFor() time.Duration {
	return latest(latest(q.notify.Quiet.End(q.now), q.tx.MutedUntil()), q.now).Sub(q.now)
}

func (q Quiet) isOff(s cards.Session) bool {
	return s.Off || s.Machine() == "" && q.pauses.Covers(s.Origin.Dir)
}

// Hold is how a card's push is delayed or silenced. Neither drops the card.
type Hold struct {
	// Why is set if it must wait. Until is then when that ends, if known.
	Why   string
	Until time.Time
	// Silent means that it may go, but with no sound.
	Silent bool
	// passes means that it goes by its session's pass through quiet hours.
	passes bool
}

// MakesSound reports whether a card is urgent enough for a push.
func MakesSound(card cards.Card, notify config.Notify) bool {
	return card.Urgency != cards.Low && card.Urgency.Rank() >= cards.Urgency(notify.MinUrgency).Rank()
}

// Hold says what would happen to the card's push now.
func (q Quiet) Hold(card cards.Card) Hold {
	session, _ := q.tx.Session(card.Origin.Session)
	return q.hold(card, session, true)
}

func (q Quiet) hold(card cards.Card, session cards.Session, mayPass bool) Hold {
	const passEvery = time.Hour // The agent picks the urgency, so it gets only so much say.
	waitFor := func(why string, until time.Time) Hold {
		return Hold{Why: why + " until " + clock(until, q.now), Until: until}
	}
	hold := Hold{Silent: !MakesSound(card, q.notify)}
	if card.Kind == cards.Notice && card.Outcome != "" { // What it tells of was over before it could be sent.
		hold.Silent = true
	}
	if card.File != nil { // It is neither a decision nor a finished turn.
		hold.Silent = true
	}
	quietUntil, mutedUntil := q.notify.Quiet.End(q.now), q.tx.MutedUntil()
	isReceipt := card.Solicited && (len(card.Mail) > 0 || card.Remote != nil && card.Remote.ID == "")
	switch {
	case isReceipt || card.Errand != "": // For a command, so the owner is looking for it.
		return Hold{Silent: true}
	case card.Solicited && card.Kind == cards.Decision: // Setup's test card, likewise.
		return Hold{}
	case card.Remote == nil && q.pauses.Covers(card.Origin.Dir): // Another machine holds back its own.
		return Hold{Why: "beckon is off there, until `beckon on`"}
	case mutedUntil.After(q.now):
		return waitFor("muted", mutedUntil)
	case card.Solicited:
		return Hold{Silent: card.Urgency == cards.Low || !quietUntil.IsZero()}
	case !quietUntil.IsZero() && (card.Urgency != cards.Critical || !mayPass):
		return waitFor("quiet hours", quietUntil)
	case !quietUntil.IsZero():
		pass := q.tx.LastPass(card.Origin.Session)
		if next := pass.At.Add(passEvery); pass.Card != card.ID && next.After(q.now) {
			return waitFor("quiet hours, which this session has already broken once,", earliest(next, quietUntil))
		}
		return Hold{passes: true}
	case session.Unattended || card.Urgency == cards.Critical || blocksDesk(card) || card.File != nil:
		return hold
	}
	// The owner may settle it at the desk, unless waiting for that would use up the card's time.
	typed := q.tx.LastTyping()
	if card.Remote != nil { // Only that machine's desk will do.
		machine, _ := q.tx.Machine(card.Remote.Machine)
		typed = machine.Typed
	}
	if q.tx.LastAct().AwaySince(typed) {
		return hold
	}
	until := earliest(card.Created, typed.Add(time.Nanosecond)).Add(q.notify.Grace)
	if until.After(q.now) && (card.Deadline.IsZero() || card.Deadline.After(until.Add(q.notify.Grace))) {
		return waitFor("you are at the desk, so it waits", until)
	}
	return hold
}

// blocksDesk reports whether the card's hook keeps the client from showing its own prompt.
func blocksDesk(card cards.Card) bool {
	return card.Kind == cards.Dialog && !card.Prompt.Until.IsZero()
}
