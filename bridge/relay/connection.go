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
	link  *link
	js    jetstream.JetStream
	words <-chan *nats.Msg
	// began is when it connected, and heard is the hub's latest word.
	began, heard time.Time
	// waiting has the callers of CatchUp.
	waiting []chan<- error
	sent    sent
}

func (s *Spoke) newConnection(l *link) *connection {
	return &connection{Spoke: s, link: l, began: time.Now(), sent: sent{cards: map[string]sending{}}}
}

func (v *connection) hubIsThere() bool { return time.Since(v.heard) < v.timeout() }

func (v *connection) serve(ctx context.Context, wake <-chan struct{}, leaving bool) (err error) {
	defer func() { v.release(errNoHub) }()
	if v.js, err = jetstream.New(v.link.Conn); err != nil {
		return err
	}
	if v.words, err = v.link.listen(wordSubject(v.Config.Name)); err != nil {
		return err
	}
	tick := time.NewTicker(v.beat() / quickBeats)
	defer tick.Stop()
	err = v.sendBeat(false)
	for ticks := 1; err == nil && !leaving; {
		select {
		case <-ctx.Done():
			ctx, leaving = context.WithoutCancel(ctx), true
			continue
		case err = <-v.link.broken:
		case m := <-v.words:
			err = v.take(m)
		case done := <-v.catchUps():
			v.asked, v.waiting = v.asked+1, append(v.waiting, done)
			err = v.sendBeat(false)
		case <-tick.C:
			ticks++
			if v.hubIsThere() && ticks%quickBeats != 0 {
				continue
			}
			err = v.pulse()
		case <-wake:
		}
		if err == nil && v.hubIsThere() {
			err = v.sendUnmasked()
		}
		// A hub gets a moment to refuse this machine's name, before any card goes out under it.
		if err == nil && (!v.heard.IsZero() || time.Since(v.began) > v.beat()/2) {
			err = v.sendNews(ctx)
			if errors.Is(err, jetstream.ErrNoStreamResponse) || ctx.Err() != nil {
				err = nil // The hub has yet to create the stream, or leaving will send it.
			}
		}
	}
	if err != nil {
		return err
	}
	return v.leave(ctx)
}

// quickBeats is how many times more often a spoke beats while no hub answers.
const quickBeats = 3

func (v *connection) pulse() error {
	if !v.hubIsThere() {
		v.record(func(tx Tx) { setDown(tx, errNoHub) })
		v.release(errNoHub)
	}
	return v.sendBeat(false)
}

func (v *connection) sendBeat(leaving bool) error {
	b := beat{from: v.from(), Leaving: leaving}
	if len(v.waiting) > 0 {
		b.CatchUp = v.asked
	}
	return v.link.Publish(beatSubject(v.Config.Name), encode(b))
}

// sendUnmasked sends each text once. If it is lost, the owner can tap again.
func (v *connection) sendUnmasked() error {
	var texts []unmasked
	err := update(v.Store, func(tx Tx) error {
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
		b := beat{from: v.from(), Unmasked: &text}
		if err := v.link.Publish(beatSubject(v.Config.Name), encode(b)); err != nil {
			return err
		}
	}
	return nil
}

func (v *connection) release(result error) {
	for _, done := range v.waiting {
		done <- result
	}
	v.waiting = nil
}

// take acts on a word from the hub.
func (v *connection) take(m *nats.Msg) error {
	w, err := decode[word](m.Data)
	switch {
	case err != nil:
		v.record(func(tx Tx) { v.drop(tx, "the hub", err) })
		return nil
	case w.Run == "": // A hub that has just started asks, and may have died with this machine's news in hand.
		clear(v.sent.cards)
		return v.sendBeat(false)
	case w.Run != v.run:
		return nil
	case w.Refusal != "":
		return fmt.Errorf("%w: %s", bridge.ErrFatal, w.Refusal)
	}
	var receipts []Receipt
	err = update(v.Store, func(tx Tx) error {
		v.noteHub(tx, w)
		for _, order := range w.Orders {
			receipts = append(receipts, tx.Obey(order))
		}
		return nil
	})
	if err != nil {
		return err
	}
	v.act = w.Act
	if !v.hubIsThere() {
		v.Log.Info("the relay is up", "hub", w.Hub, "name", v.Config.Name)
	}
	for _, receipt := range receipts {
		v.receipts[receipt.ID] = receipt
	}
	v.heard, v.sent.confirmed = time.Now(), w.News
	if w.CaughtUp >= v.asked {
		v.release(nil)
	}
	return nil
}

// noteHub records how the hub stands, and what it has stored.
func (v *connection) noteHub(tx Tx, w word) {
	for id, revision := range w.Stored {
		if card, err := tx.Card(id); err == nil && card.Revision <= revision {
			tx.SetQueued(bridge.RelayChat, id, false)
			delete(v.sent.cards, id)
		}
	}
	if known := tx.Relay().Epoch; known != w.Epoch && known != "" { // It is another hub, or one that has lost its store.
		v.sent = sent{cards: map[string]sending{}}
		for _, card := range tx.OwnOpenCards() {
			tx.SetQueued(bridge.RelayChat, card.ID, true)
		}
	}
	tx.EditRelay(func(s *bridge.RelayState) { s.Up, s.Problem, s.Hub, s.Epoch = true, "", w.Hub, w.Epoch })
	tx.EditLink(bridge.RelayChat, func(l *bridge.Link) { l.Receiving, l.Problem, l.SendProblem = true, "", w.Problem })
	// An act is taken once. Dated anew from each word, it could drift past a prompt that followed it.
	if !w.Act.At.IsZero() && !w.Act.Equal(v.act) {
		tx.NoteAct(bridge.Act{At: time.Now().Add(-w.ActAge), Back: w.Act.Back})
	}
	// Hooks must not stall a run for a card that the hub would hold back.
	if held := max(time.Until(tx.MutedUntil()), 0); (held - w.HeldFor).Abs() > 5*time.Second {
		tx.Mute(time.Now().Add(w.HeldFor))
	}
}
