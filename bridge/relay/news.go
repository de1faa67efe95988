package relay

import (
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"beckon/bridge"
	"beckon/cards"
)

// sent is what the stream has taken on this connection.
type sent struct {
	cards map[string]sending
	// state is as of the latest news, which went at this time. confirmed is the number of the latest that the hub has.
	state     state
	at        time.Time
	confirmed int
}

type sending struct {
	revision int
	at       time.Time
}

// state is the part of the news that is always sent whole.
type state struct {
	live    []cards.Session
	typed   time.Time
	folders []string
}

// differs overlooks activity within half a minute, or each tool call would be news.
func (s state) differs(other state) bool {
	if !s.typed.Equal(other.typed) || !slices.Equal(s.folders, other.folders) {
		return true
	}
	return !slices.EqualFunc(s.live, other.live, func(a, b cards.Session) bool {
		recent := a.Active.Sub(b.Active).Abs() < 30*time.Second
		a.Active, b.Active = time.Time{}, time.Time{}
		return recent && reflect.DeepEqual(a, b)
	})
}

// sendNews puts in the stream all that the hub lacks, the most urgent first.
func (conn *connection) sendNews(ctx context.Context) error {
	for {
		var n news
		var now state
		err := view(conn.Store, func(tx Tx) error {
			n, now = conn.gather(tx)
			return nil
		})
		n.Sessions = conn.shareSessions(n.Sessions)
		now.live = n.Sessions[:len(now.live)]
		n.Receipts = slices.Collect(maps.Values(conn.receipts))
		n.Receipts = n.Receipts[:min(len(n.Receipts), mostReceipts)]
		unconfirmed := conn.sent.confirmed < conn.number && conn.seemsLost(conn.sent.at)
		stale := conn.sent.at.IsZero() || now.differs(conn.sent.state) || unconfirmed
		if err != nil || len(n.Cards)+len(n.Receipts) == 0 && !stale {
			return err
		}
		n.fit()
		if err := conn.publish(ctx, n); err != nil {
			return err
		}
		conn.sent.state, conn.sent.at = now, time.Now()
		for _, card := range n.Cards {
			conn.sent.cards[card.ID] = sending{card.Revision, conn.sent.at}
		}
		for _, receipt := range n.Receipts { // If one is lost, the order comes again.
			delete(conn.receipts, receipt.ID)
		}
	}
}

// seemsLost reports whether a hub that is there should have confirmed by now what was sent then.
func (conn *connection) seemsLost(at time.Time) bool {
	return conn.hubIsThere() && time.Since(at) > conn.timeout()
}

func (conn *connection) publish(ctx context.Context, n news) error {
	ctx, cancel := context.WithTimeout(ctx, max(conn.timeout(), 5*time.Second))
	defer cancel()
	conn.number++ // Even if this seems to fail, since the stream may have it.
	n.from, n.Number = conn.from(), conn.number
	subject := newsSubject(conn.Config.Name)
	if _, err := conn.js.Publish(ctx, subject, encode(n), jetstream.WithRetryAttempts(0)); err != nil {
		return fmt.Errorf("send to the stream: %w", err)
	}
	return nil
}

// owed returns the cards whose latest revision the hub has not confirmed. One from where beckon is off waits,
// unless the owner has asked for it.
func (s *Spoke) owed(tx Tx) []cards.Card {
	pauses, _ := s.Store.Pauses() // If that file is damaged, beckon counts as on.
	return slices.DeleteFunc(tx.Outbox(bridge.RelayChat), func(c cards.Card) bool {
		return pauses.Covers(c.Origin.Dir) && len(c.Sent)+len(c.Mail) == 0 && c.Errand == ""
	})
}

// gather returns the next cards to send. The sessions, in both results, have yet to go through shareSessions.
func (conn *connection) gather(tx Tx) (n news, now state) {
	var due []cards.Card
	conn.awaitsFile = false
	for _, card := range conn.owed(tx) {
		switch last := conn.sent.cards[card.ID]; {
		case last.revision == card.Revision && !conn.seemsLost(last.at):
		case conn.lacksFile(card):
			conn.awaitsFile = true
		default:
			due = append(due, card)
		}
	}
	slices.SortStableFunc(due, func(a, b cards.Card) int { return b.Urgency.Rank() - a.Urgency.Rank() })
	due = due[:min(len(due), mostCards)]
	for i, card := range due {
		due[i] = ShareCard(card)
	}
	for _, card := range firstBatch(due) {
		n.addCard(card)
	}

	now = state{live: tx.LiveSessions(), typed: tx.LastTyping(), folders: tx.FolderPaths("")}
	now.live = now.live[:min(len(now.live), mostSessions)]
	n.Sessions, n.Typed, n.Folders = slices.Clone(now.live), now.typed, now.folders
	for _, card := range n.Cards {
		if s, _ := tx.Session(card.Origin.Session); !s.Ended.IsZero() {
			n.Sessions = append(n.Sessions, s)
		}
	}
	return n, now
}

// lacksFile reports whether a card must wait for its file to cross, and sees to that.
func (conn *connection) lacksFile(c cards.Card) bool {
	switch {
	case c.File == nil, len(c.Sent) > 0, conn.sendsAll:
		return false
	case !conn.hubIsThere():
		return true
	}
	return conn.hubLevel >= cards.LevelFiles && !conn.ferry.across(conn.self(), *c.File)
}
