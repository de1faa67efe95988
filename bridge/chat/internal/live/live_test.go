package live

import (
	"context"
	"errors"
	"slices"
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
