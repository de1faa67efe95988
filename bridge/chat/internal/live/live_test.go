package live

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"beckon/bridge"
)

// slowHistory has one message from a gap, which it is slow to read, and a newer one on its socket.
type slowHistory struct{}

func (slowHistory) Connect(ctx context.Context, socket *Socket) error {
	socket.Up()
	err := errors.Join(
		socket.Contain(func() error { panic("over an odd event") }),
		socket.Receive(bridge.Inbound{Text: "two"}),
	)
	<-ctx.Done()
	return err
}

func (slowHistory) History(_ context.Context, inbox bridge.Inbox, _ bridge.Reading) (string, error) {
	time.Sleep(5 * time.Second)
	_, err := inbox.Receive(bridge.Inbound{Text: "one"})
	return "", err
}

func TestTypedTextKeepsItsOrderThoughHistoryIsSlowAndAnEventPanics(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
		defer cancel()
		var got []string
		err := New(slowHistory{}).Listen(ctx, bridge.InboxFunc(func(in bridge.Inbound) (string, error) {
			got = append(got, in.Text)
			return "", nil
		}))
		if err != nil || !slices.Equal(got, []string{"one", "two"}) {
			t.Errorf("got %q, %v", got, err)
		}
	})
}

// dropping has a sound connection that ends, and takes a while to make the next.
type dropping struct {
	gap         time.Duration
	connections int
}

func (d *dropping) Connect(ctx context.Context, socket *Socket) error {
	d.connections++
	if d.connections == 1 {
		socket.Up()
		time.Sleep(time.Hour)
		return nil
	}
	time.Sleep(d.gap)
	socket.Up()
	<-ctx.Done()
	return nil
}

func (*dropping) History(context.Context, bridge.Inbox, bridge.Reading) (string, error) {
	return "", nil
}

type outages struct {
	bridge.InboxFunc
	count atomic.Int32
}

func (o *outages) Report(problem error) {
	if problem != nil {
		o.count.Add(1)
	}
}

func TestOnlyASlowReconnectIsAnOutage(t *testing.T) {
	for gap, want := range map[time.Duration]int32{2 * time.Second: 0, 4 * time.Second: 1} {
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), 2*time.Hour)
			defer cancel()
			var got outages
			if err := New(&dropping{gap: gap}).Listen(ctx, &got); err != nil || got.count.Load() != want {
				t.Errorf("a gap of %s gave %d reports: %v", gap, got.count.Load(), err)
			}
		})
	}
}
