package relay

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"beckon/cards"
)

// A feed is the machines' news, from the stream.
type feed struct {
	consumer jetstream.Consumer
	messages chan jetstream.Msg
	// ended is closed if the library stops reading, which it does with no error at some of the server's statuses.
	ended   <-chan struct{}
	timeout time.Duration
	stop    func()
}

// openFeed creates the stream and its consumer if they are missing, as at first or if the server lost its storage.
func (h *Hub) openFeed(ctx context.Context, l *link) (*feed, error) {
	const (
		batch = 32
		// mostPerMachine bounds the server's disk. A spoke sends again what is pushed out.
		mostPerMachine = 10_000
	)
	f := &feed{messages: make(chan jetstream.Msg, batch), timeout: max(h.timeout(), 5*time.Second)}
	ctx, cancel := context.WithTimeout(ctx, f.timeout)
	defer cancel()
	js, err := jetstream.New(l.Conn)
	if err != nil {
		return nil, err
	}
	_, err = js.Stream(ctx, stream)
	if errors.Is(err, jetstream.ErrStreamNotFound) {
		_, err = js.CreateStream(ctx, jetstream.StreamConfig{
			Name: stream, Subjects: []string{newsSubject("*")}, Retention: jetstream.WorkQueuePolicy,
			MaxAge: cards.Retention, MaxMsgsPerSubject: mostPerMachine,
			// Server 2.9 sends its acknowledgement to any reply subject, and would read one as a request to purge.
			DenyPurge: true, DenyDelete: true,
		})
	}
	if err == nil {
		consumer := jetstream.ConsumerConfig{Durable: "hub", AckWait: h.timeout()}
		f.consumer, err = js.CreateOrUpdateConsumer(ctx, stream, consumer)
	}
	if err != nil {
		return nil, fmt.Errorf("set up the stream (it takes `nats-server -js`, 2.9 or later): %w", err)
	}
	stopped := make(chan struct{})
	consuming, err := f.consumer.Consume(func(m jetstream.Msg) {
		select {
		case f.messages <- m:
		case <-stopped:
		}
	}, jetstream.PullMaxMessages(batch))
	if err != nil {
		return nil, fmt.Errorf("read the stream: %w", err)
	}
	f.ended = consuming.Closed()
	f.stop = func() {
		close(stopped)
		consuming.Stop()
	}
	return f, nil
}

// check notices a stream that was deleted under a live connection.
func (f *feed) check(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, f.timeout)
	defer cancel()
	if _, err := f.consumer.Info(ctx); err != nil {
		return fmt.Errorf("read the stream: %w", err)
	}
	return nil
}
