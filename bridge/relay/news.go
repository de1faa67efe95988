package relay

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"beckon/bridge"
	"beckon/cards"
	"beckon/internal/sys/text"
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
	live  []cards.Session
	typed time.Time
}

// differs overlooks activity within half a minute, or each tool call would be news.
func (s state) differs(other state) bool {
	return !s.typed.Equal(other.typed) || !slices.EqualFunc(s.live, other.live, func(a, b cards.Session) bool {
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
		n.Receipts = slices.Collect(maps.Values(conn.receipts))
		n.Receipts = n.Receipts[:min(len(n.Receipts), mostReceipts)]
		unconfirmed := conn.sent.confirmed < conn.number && conn.seemsLost(conn.sent.at)
		stale := conn.sent.at.IsZero() || now.differs(conn.sent.state) || unconfirmed
		if err != nil || len(n.Cards)+len(n.Receipts) == 0 && !stale {
			return err
		}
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

// owed returns the cards whose latest revision the hub has not confirmed. One from where beckon is off waits.
func (s *Spoke) owed(tx Tx) []cards.Card {
	pauses, _ := s.Store.Pauses() // If that file is damaged, beckon counts as on.
	return slices.DeleteFunc(tx.Outbox(bridge.RelayChat), func(c cards.Card) bool {
		return pauses.Covers(c.Origin.Dir) && len(c.Sent)+len(c.Mail) == 0
	})
}

func (conn *connection) gather(tx Tx) (n news, now state) {
	pauses, _ := conn.Store.Pauses() // As above.
	share := func(s cards.Session) cards.Session {
		s.Active, s.Off = conn.Store.LastActivity(s.Origin.Session), pauses.Covers(s.Origin.Dir)
		return shareSession(s)
	}
	for _, card := range conn.owed(tx) {
		if last := conn.sent.cards[card.ID]; last.revision != card.Revision || conn.seemsLost(last.at) {
			n.Cards = append(n.Cards, card)
		}
	}
	slices.SortStableFunc(n.Cards, func(a, b cards.Card) int { return b.Urgency.Rank() - a.Urgency.Rank() })
	n.Cards = n.Cards[:min(len(n.Cards), mostCards)]
	for i, card := range n.Cards {
		n.Cards[i] = fit(ShareCard(card))
	}
	n.Cards = firstBatch(n.Cards)

	now.typed = tx.LastTyping()
	live := tx.LiveSessions()
	for _, s := range live[:min(len(live), mostSessions)] {
		now.live = append(now.live, share(s))
	}
	n.Sessions, n.Typed = slices.Clone(now.live), now.typed
	for _, card := range n.Cards {
		if s, _ := tx.Session(card.Origin.Session); !s.Ended.IsZero() {
			n.Sessions = append(n.Sessions, share(s))
		}
	}
	return n, now
}

// fit shortens a card that is near the limit on its text or on a message. What a dialog would allow stays whole.
func fit(c cards.Card) cards.Card {
	const most, each = 10_000, 200
	if len(encode(c)) <= batchBytes {
		return c
	}
	c.Title, c.Outcome = text.Clip(c.Title, most), text.Clip(c.Outcome, most)
	c.Summary = text.ClipMiddle(c.Summary, most) + "\n(Shortened for the relay. " +
		"The machine that raised it has all of it.)"
	for i := range c.Facts {
		c.Facts[i] = text.Clip(c.Facts[i], each)
	}
	for i := range c.Options {
		c.Options[i].Label = text.Clip(c.Options[i].Label, most/10)
		c.Options[i].Consequence = text.Clip(c.Options[i].Consequence, most/10)
	}
	for i := range c.Mail {
		c.Mail[i].Text = text.Clip(c.Mail[i].Text, each)
	}
	return c
}

// leave delivers what is pending and says goodbye.
func (conn *connection) leave(ctx context.Context) error {
	timeout := lastCall
	if conn.Ephemeral {
		timeout = ephemeralLastCall
		if err := update(conn.Store, conn.closeAll); err != nil {
			return err
		}
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	err := conn.sendNews(ctx)
	if err == nil && conn.Ephemeral {
		if err = conn.awaitHub(ctx); err == nil {
			err = conn.publish(ctx, news{Gone: true})
		}
	}
	conn.left = err == nil
	return errors.Join(err, conn.sendBeat(true), conn.link.FlushTimeout(time.Second))
}

func (conn *connection) closeAll(tx Tx) error {
	for _, s := range tx.LiveSessions() {
		tx.EndSession(s.Origin.Session)
	}
	for _, card := range tx.OwnOpenCards() {
		if _, err := tx.Cancel(card.ID, cards.JobEnded, ""); err != nil {
			return err
		}
	}
	return nil
}

// awaitHub waits a little for the hub to confirm all. If it does not, the stream keeps the cards for it.
func (conn *connection) awaitHub(ctx context.Context) error {
	for giveUp := time.After(conn.beat()); conn.sent.confirmed < conn.number; {
		select {
		case m := <-conn.downlinks:
			if err := conn.take(m); err != nil {
				return err
			}
			if err := conn.sendNews(ctx); err != nil {
				return err
			}
		case err := <-conn.link.broken:
			return err
		case <-giveUp:
			conn.Log.Warn("the hub has not confirmed the last cards; NATS keeps them for it")
			return nil
		}
	}
	return nil
}
