package agent

import (
	"slices"

	"beckon/cards"
	"beckon/internal/memory/learn"
)

// look runs first, if given, and then reads all that the store holds for this agent.
func (v *visit) look(first func(*cards.Tx)) error {
	v.state.LookAgain = true // Until this look has succeeded.
	var (
		session cards.Session
		mailbox []cards.Letter
		alert   cards.Card
		dialogs bool
		news    bool
	)
	err := v.Store.Update(func(tx *cards.Tx) error {
		if _, known := tx.Session(v.in.Session); !known {
			v.attend(tx, "") // The hooks were installed in mid-session.
		}
		v.leaveDesk(tx)
		if first != nil {
			first(tx)
		}
		tx.Settle()
		session, _ = tx.Session(v.in.Session)
		mailbox, v.open = tx.Mailbox(v.in.Session), tx.OpenCardsOf(v.in.Session)
		alert, _ = tx.Card(v.state.Alert)
		dialogs, news = len(tx.Dialogs(v.in.Session)) > 0, len(tx.Unlearned()) > 0
		v.heedLost(tx)
		return nil
	})
	if err != nil {
		return err
	}
	if news && v.repo.Fault == nil {
		v.repo.Note(learn.Cards(v.StateDir, v.Config))
	}
	if v.off {
		session.Halted, mailbox, v.open = false, nil, nil
	}
	v.session, v.mailbox = session, slices.DeleteFunc(mailbox, func(l cards.Letter) bool { return !v.isMine(l) })
	v.state.Bell, v.state.Due = v.bell, cards.FirstDeadline(v.open)
	v.state.LookAgain = v.session.Halted || len(v.mailbox) > 0 || dialogs || session.WaitsAtDesk()
	v.heedLoop(alert)
	return nil
}

// publish tells other processes whether the session is in a turn. It comes after
// the state is saved, since that file's age is the session's last activity.
func (v *visit) publish() error {
	s, looked := v.session, v.session.Origin.Session != ""
	if !looked || v.in.Subagent != "" || s.Working == v.state.Working && s.Background == v.state.Background && s.NoWake == v.in.NoWake {
		return nil
	}
	return v.Store.Update(func(tx *cards.Tx) error {
		tx.EditSession(v.in.Session, func(s *cards.Session) {
			if s.Working, s.Background, s.NoWake = v.state.Working, v.state.Background, v.in.NoWake; s.Working {
				s.Question, s.Untold = "", cards.Untold{}
			}
		})
		return nil
	})
}
