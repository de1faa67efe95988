package start

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"beckon/bridge/agent/adapter"
	"beckon/cards"
)

// Command carries out one of the client's own commands, such as "/compact keep the plan".
func (s Starter) Command(ctx context.Context, session cards.Session, line string) (cards.Card, error) {
	name, args, _ := strings.Cut(line, " ")
	client, driver, err := s.driver(session.Origin.Agent)
	switch {
	case err != nil:
		return cards.Card{}, err
	case !session.Ended.IsZero():
		return cards.Card{}, errors.New("that session has ended")
	case name == "/compact":
		return s.compact(ctx, driver, session, args)
	case (name == "/exit" || name == "/quit") && args == "":
		return s.end(ctx, driver, session)
	}
	return cards.Card{}, fmt.Errorf("%s takes %s only from its keyboard. %s", client.Title, name, instead(name))
}

func instead(name string) string {
	switch name {
	case "/clear":
		return "For a fresh session, send “new”"
	case "/context":
		return "“status” says how full its context is"
	}
	return "From here, /compact and /exit work, each on its own"
}

func (s Starter) compact(
	ctx context.Context, driver adapter.Driver, session cards.Session, instructions string,
) (cards.Card, error) {
	// patience is short, since other errands wait behind this one.
	const patience = time.Minute
	if session.Working || session.Background {
		return cards.Card{}, adapter.ErrBusy
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	notice := cards.Card{Title: "The context is compacted"}
	err := driver.Compact(ctx, s.forDriver(session), instructions)
	if errors.Is(err, adapter.ErrUnfinished) {
		notice.Title, err = "Compacting has been asked for, and is not finished yet", nil
		notice.Facts = []string{"“status” says how full the context is."}
	}
	if len(session.Grants)+len(session.Allowed) > 0 && s.await(ctx, 0, hasNoGrants(session)) {
		notice.Facts = append(notice.Facts, "The session was restarted for that, so its grants have ended.")
	}
	return notice, err
}

func hasNoGrants(session cards.Session) func(*cards.Tx) bool {
	return func(tx *cards.Tx) bool {
		now, _ := tx.Session(session.Origin.Session)
		return len(now.Grants)+len(now.Allowed) == 0
	}
}

func (s Starter) end(ctx context.Context, driver adapter.Driver, session cards.Session) (cards.Card, error) {
	if err := driver.End(ctx, s.forDriver(session)); err != nil {
		return cards.Card{}, err
	}
	err := s.Store.Update(func(tx *cards.Tx) error { // Its last hook may be late, and that would pass for a death.
		tx.EndSession(session.Origin.Session)
		tx.CancelContinuing(session.Origin.Session)
		return nil
	})
	return cards.Card{Title: "The session has ended", Facts: []string{"Reply here to resume it."}}, err
}
