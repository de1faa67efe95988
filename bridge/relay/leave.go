package relay

import (
	"context"
	"errors"
	"time"

	"beckon/cards"
)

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
		err = conn.deliverFiles(ctx)
	}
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

// deliverFiles gives files most of the time that is left, if a hub is there to take them. The stream keeps none,
// so the cards of the rest go without, and the hub says so.
func (conn *connection) deliverFiles(ctx context.Context) (err error) {
	tick := time.NewTicker(conn.beat())
	defer tick.Stop()
	giveUp := time.Now().Add(ephemeralLastCall * 2 / 3)
	for err == nil && conn.awaitsFile {
		select {
		case m := <-conn.downlinks:
			err = conn.take(m)
		case <-tick.C:
			err = conn.sendBeat(false)
		case err = <-conn.link.broken:
		case <-conn.ferry.landed:
		}
		conn.sendsAll = !conn.hubIsThere() || time.Now().After(giveUp)
		if err == nil {
			err = conn.sendNews(ctx)
		}
	}
	return err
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
