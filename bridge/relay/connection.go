package relay

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"beckon/bridge"
)

// A connection is a spoke's work from connecting to NATS until that link ends.
type connection struct {
	*Spoke
	link      *link
	js        jetstream.JetStream
	downlinks <-chan *nats.Msg
	// began is when it connected, and heard is when the hub last said anything.
	began, heard time.Time
	// waiting has the callers of CatchUp.
	waiting []chan<- error
	sent    sent
	// hubLevel is as the hub last said.
	hubLevel int
	ferry    *ferry
	// awaitsFile means that the latest news left out a card for its file. With sendsAll, none is left out.
	awaitsFile, sendsAll bool
	readings             map[string]reading // By session.
}

func (s *Spoke) newConnection(l *link) *connection {
	return &connection{
		Spoke: s, link: l, began: time.Now(), sent: sent{cards: map[string]sending{}}, readings: map[string]reading{},
	}
}

func (conn *connection) self() peer { return peer{conn.Config.Name, conn.run} }

func (conn *connection) hubIsThere() bool { return time.Since(conn.heard) < conn.timeout() }

func (conn *connection) serve(ctx context.Context, wake <-chan struct{}, leaving bool) (err error) {
	defer func() { conn.release(errNoHub) }()
	conn.js, err = jetstream.New(conn.link.Conn)
	if err != nil {
		return err
	}
	downlinks, crates, err := conn.link.listenApart(downlinkSubject(conn.Config.Name))
	if err != nil {
		return err
	}
	conn.downlinks = downlinks
	isOurs := func(p peer) bool { return p == conn.self() }
	conn.ferry = &ferry{End: conn.End, link: conn.link, subject: beatSubject, accepts: isOurs, rations: conn.rations}
	conn.ferry.start(crates)
	defer conn.ferry.close()
	tick := time.NewTicker(conn.beat() / quickBeats)
	defer tick.Stop()
	err = conn.sendBeat(false)
	for ticks := 1; err == nil && !leaving; {
		select {
		case <-ctx.Done():
			ctx, leaving = context.WithoutCancel(ctx), true
			continue
		case err = <-conn.link.broken:
		case m := <-conn.downlinks:
			err = conn.take(m)
		case done := <-conn.catchUps():
			conn.asked, conn.waiting = conn.asked+1, append(conn.waiting, done)
			err = conn.sendBeat(false)
		case <-tick.C:
			ticks++
			if conn.hubIsThere() && ticks%quickBeats != 0 {
				continue
			}
			err = conn.pulse()
		case <-conn.ferry.landed:
		case <-wake:
		}
		if err == nil && conn.hubIsThere() {
			err = conn.sendUnmasked()
		}
		// A hub gets a moment to refuse this machine's name, before any card goes out under it.
		if err == nil && (!conn.heard.IsZero() || time.Since(conn.began) > conn.beat()/2) {
			err = conn.sendNews(ctx)
			if errors.Is(err, jetstream.ErrNoStreamResponse) || ctx.Err() != nil {
				err = nil // The hub has yet to create the stream, or leaving will send it.
			}
		}
	}
	if err != nil {
		return err
	}
	return conn.leave(ctx)
}

// quickBeats is how many times more often a spoke beats while no hub answers.
const quickBeats = 3

func (conn *connection) pulse() error {
	if !conn.hubIsThere() {
		conn.record(func(tx Tx) { setDown(tx, errNoHub) })
		conn.release(errNoHub)
	}
	return conn.sendBeat(false)
}

func (conn *connection) sendBeat(leaving bool) error {
	b := beat{from: conn.from(), Leaving: leaving}
	if len(conn.waiting) > 0 {
		b.CatchUp = conn.asked
	}
	return conn.link.Publish(beatSubject(conn.Config.Name), encode(b))
}

// sendUnmasked sends each text once. If it is lost, the owner can tap again.
func (conn *connection) sendUnmasked() error {
	var texts []unmasked
	err := update(conn.Store, func(tx Tx) error {
		for _, exact := range tx.Unmasked() {
			texts = append(texts, unmasked{Card: exact.Card, Text: exact.Text})
			tx.DropUnmasked(exact.Card)
		}
		return nil
	})
	if err != nil {
		return err
	}
	for _, text := range texts {
		b := beat{from: conn.from(), Unmasked: &text}
		if err := conn.link.Publish(beatSubject(conn.Config.Name), encode(b)); err != nil {
			return err
		}
	}
	return nil
}

func (conn *connection) release(result error) {
	for _, done := range conn.waiting {
		done <- result
	}
	conn.waiting = nil
}

// take acts on a downlink from the hub.
func (conn *connection) take(m *nats.Msg) error {
	w, err := decode[downlink](m.Data)
	switch {
	case err != nil:
		conn.record(func(tx Tx) { conn.drop(tx, "the hub", err) })
		return nil
	case w.Run == "": // A hub that has just started asks, and may have died with this machine's news in hand.
		clear(conn.sent.cards)
		return conn.sendBeat(false)
	case w.Run != conn.run:
		return nil
	case w.Refusal != "":
		return fmt.Errorf("%w: %s", bridge.ErrFatal, w.Refusal)
	}
	var receipts []Receipt
	err = update(conn.Store, func(tx Tx) error {
		conn.recordHub(tx, w)
		for _, order := range w.Orders {
			receipts = append(receipts, tx.Obey(order))
		}
		return nil
	})
	if err != nil {
		return err
	}
	conn.act, conn.hubLevel = w.Act, w.Level
	if !conn.hubIsThere() {
		conn.Log.Info("the relay is up", "hub", w.Hub, "name", conn.Config.Name)
	}
	for _, receipt := range receipts {
		conn.receipts[receipt.ID] = receipt
	}
	conn.heard, conn.sent.confirmed = time.Now(), w.News
	if w.CaughtUp >= conn.asked {
		conn.release(nil)
	}
	return nil
}

// recordHub records how the hub stands, and what it has stored.
func (conn *connection) recordHub(tx Tx, w downlink) {
	for id, revision := range w.Stored {
		if card, err := tx.Card(id); err == nil && card.Revision <= revision {
			tx.SetQueued(bridge.RelayChat, id, false)
			delete(conn.sent.cards, id)
		}
	}
	// It is another hub, or one that has lost its store.
	if known := tx.Relay().Epoch; known != w.Epoch && known != "" {
		conn.sent = sent{cards: map[string]sending{}}
		for _, card := range tx.OwnOpenCards() {
			tx.SetQueued(bridge.RelayChat, card.ID, true)
		}
	}
	tx.EditRelay(func(s *bridge.RelayState) { s.Up, s.Problem, s.Hub, s.Epoch = true, "", w.Hub, w.Epoch })
	tx.EditLink(bridge.RelayChat, func(l *bridge.Link) { l.Receiving, l.Problem, l.SendProblem = true, "", w.Problem })
	// An act is taken once. Dated anew from each downlink, it could drift past a prompt that followed it.
	if !w.Act.At.IsZero() && !w.Act.Equal(conn.act) {
		tx.RecordAct(bridge.Act{At: time.Now().Add(-w.ActAge), Back: w.Act.Back})
	}
	// Hooks must not stall a run for a card that the hub would hold back.
	if held := max(time.Until(tx.MutedUntil()), 0); (held - w.HeldFor).Abs() > 5*time.Second {
		tx.Mute(time.Now().Add(w.HeldFor))
	}
}
