package agent

import (
	"slices"

	"beckon/bridge/agent/internal/letter"
	"beckon/bridge/agent/internal/phase"
	"beckon/cards"
	"beckon/internal/sys/bell"
	"beckon/internal/sys/text"
)

type mailState struct {
	// Offered is the mail that was written out for this turn, and is not yet known to have been read.
	// While the agent is idle, it is for the turn to come.
	Offered []string `json:"offered,omitempty"`
	// Stuck is the latest mail of which the owner has been told that it could not wake the agent,
	// and StuckNotice is the card that said so.
	Stuck       string `json:"stuck,omitempty"`
	StuckNotice string `json:"stuck_notice,omitempty"`
	// Dropped means that a halt kept a notification from the agent.
	Dropped bool `json:"dropped,omitempty"`
	// Delegates counts the running subagents whose calls look like this agent's own.
	Delegates int `json:"delegates,omitempty"`
}

// The mailer delivers the owner's mail: it offers each letter, and picks it up once the model must have read it.
type mailer struct {
	*hookRun
	state *mailState
	phase *phase.Machine
	// isInContext reports whether a failed turn has left a letter where the model will read it.
	isInContext func(cards.Letter) bool
	// offering is what this hook's response carries.
	offering []string
}

func (m *mailer) offered() []string { return m.state.Offered }

// forgetOffer lets the mail be offered again.
func (m *mailer) forgetOffer() { m.state.Offered = nil }

// confirmOffer follows a response that got out. It reports whether that carried mail.
func (m *mailer) confirmOffer() bool {
	m.state.Offered = append(m.state.Offered, m.offering...)
	return len(m.offering) > 0
}

func (m *mailer) unoffered() []cards.Letter {
	isOffered := func(l cards.Letter) bool { return slices.Contains(m.state.Offered, l.ID) }
	return slices.DeleteFunc(slices.Clone(m.store.mailbox), isOffered)
}

// offer adds as much mail to the response as fits, and returns that. The rest waits for the next hook.
func (m *mailer) offer() (added []cards.Letter) {
	const separator = "\n\n"
	writer := letter.Writer{Command: m.Command, Instruction: instruction, LastEnded: m.phase.LastEnded()}
	before := len(m.out.Context)
	for _, l := range slices.DeleteFunc(m.unoffered(), m.mayReachSubagent) {
		written := writer.Write(l)
		if m.isInContext(l) {
			written = writer.Reminder(l)
		}
		if m.out.Context != "" {
			written = m.out.Context + separator + written
			if text.Len(written) > letter.ContextLimit {
				break // The owner's words are never cut, and they fit in a response of their own.
			}
		}
		m.out.Context = written
		m.offering = append(m.offering, l.ID)
		added = append(added, l)
	}
	m.out.Mail = m.out.Context[before:]
	return added
}

// noteStuck follows a wake-up that has failed. It raises the notice, unless it has for the same mail.
func (m *mailer) noteStuck(notice cards.Card) {
	if len(m.store.mailbox) == 0 {
		return
	}
	latest := m.store.mailbox[len(m.store.mailbox)-1].ID
	if latest == m.state.Stuck {
		return
	}
	m.update(func(tx *cards.Tx) error {
		raised, err := tx.Raise(notice)
		if err == nil {
			m.endStuck(tx, "A later notice takes this one's place.")
			m.state.Stuck, m.state.StuckNotice = latest, raised.ID
		}
		return err
	})
}

func (m *mailer) endStuck(tx *cards.Tx, outcome string) {
	if m.state.StuckNotice != "" {
		tx.SetOutcome(m.state.StuckNotice, outcome)
	}
	m.state.Stuck, m.state.StuckNotice = "", ""
}

func (m *mailer) pickUp(tx *cards.Tx, read []string) {
	for _, id := range read {
		tx.PickUp(id)
	}
	if slices.Contains(read, m.state.Stuck) {
		m.endStuck(tx, "The agent has got it since.")
	}
	isRead := func(id string) bool { return slices.Contains(read, id) }
	m.state.Offered = slices.DeleteFunc(slices.Clone(m.state.Offered), isRead)
}

// confirmHalt records that the owner's Stop has taken effect. The halt is that mail's delivery.
func (m *mailer) confirmHalt() {
	m.update(func(tx *cards.Tx) error {
		for _, l := range tx.Mailbox(m.in.Session) {
			if option, _ := l.Card.Option(l.Option); option.Halts && !l.Default {
				tx.PickUp(l.ID)
			}
		}
		return nil
	})
}

// ringIfWaiting makes up for rings that came while the session was working.
func (m *mailer) ringIfWaiting() {
	if len(m.unoffered()) > 0 {
		m.fail(bell.Ring(m.files.Bell()))
	}
}

func (m *mailer) noteDropped() { m.state.Dropped = true }

func (m *mailer) mentionDropped() {
	if m.state.Dropped {
		m.addContext(droppedNotice)
		m.state.Dropped = false
	}
}

// countDelegates starts again at each turn's edge, since a call that is refused has no end.
func (m *mailer) countDelegates() {
	m.state.Delegates = max(0, m.state.Delegates+m.in.Delegates)
	if m.in.Moment == Prompted || m.in.Moment == Stopping {
		m.state.Delegates = 0
	}
}

// mayReachSubagent reports whether this hook could be a subagent's, and the mail is not about the trouble it is in.
func (m *mailer) mayReachSubagent(l cards.Letter) bool {
	return m.state.Delegates > 0 && (l.Card.Kind != cards.Alert || l.Card.Topic == cards.TopicScope)
}
