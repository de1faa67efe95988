package agent

import (
	"slices"

	"beckon/cards"
	"beckon/internal/sys/bell"
	"beckon/internal/sys/text"
)

// contextLimit is the most that Claude Code passes on whole.
const contextLimit = 10_000

// isMine gives a subagent only the mail about itself. Once it is gone, the main agent gets that too.
func (v *visit) isMine(l cards.Letter) bool {
	about := l.Card.Origin.Subagent
	return about == v.in.Subagent || v.in.Subagent == "" && !v.subagentRuns(about)
}

func (v *visit) unoffered() []cards.Letter {
	return slices.DeleteFunc(slices.Clone(v.mailbox), func(l cards.Letter) bool { return slices.Contains(v.state.Offered, l.ID) })
}

// offer adds as much mail to the output as fits. The rest waits for the next hook.
func (v *visit) offer() {
	const separator = "\n\n"
	for _, letter := range slices.DeleteFunc(v.unoffered(), v.mayGoAstray) {
		written := writeLetter(letter, v.Command)
		if v.state.Outage.has(letter) {
			written = writeReminder(letter, v.Command)
		}
		room := contextLimit - text.Len(v.out.Context) - len(separator)
		if text.Len(written) > room && v.out.Context != "" {
			return // The owner's words are never cut, and they fit in an output of their own.
		}
		if v.out.Context != "" {
			v.out.Context += separator
		}
		v.out.Context += written
		v.offering = append(v.offering, letter.ID)
		if fromChat := letter.Via != "" && letter.Via != cards.ViaTerminal; fromChat && (v.in.Moment == Woken || letter.Card.Kind == cards.Notice) {
			v.state.FromDM = true
		}
	}
}

func (v *visit) pickUp(tx *cards.Tx, ids []string) {
	for _, id := range ids {
		tx.PickUp(id)
	}
	v.state.Offered = slices.DeleteFunc(slices.Clone(v.state.Offered), func(id string) bool { return slices.Contains(ids, id) })
}

// confirmHalt records that the owner's Stop has taken effect. The halt is that mail's delivery.
func (v *visit) confirmHalt() error {
	return v.Store.Update(func(tx *cards.Tx) error {
		for _, letter := range tx.Mailbox(v.in.Session) {
			if option, _ := letter.Card.Option(letter.Option); option.Halts && !letter.Default {
				tx.PickUp(letter.ID)
			}
		}
		return nil
	})
}

// ringIf makes up for rings that came while the session was working.
func (v *visit) ringIf(needed bool) error {
	if !needed {
		return nil
	}
	return bell.Ring(v.Store.SessionBell(v.in.Session))
}
