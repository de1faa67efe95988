package fakenet

import (
	"io"
	"net"
	"sync"

	"beckon/internal/test/testkit"
)

// Wire is one machine's way to the server.
type Wire struct {
	// URL outlasts the server's restarts.
	URL string

	mu   sync.Mutex
	cut  bool
	deaf bool
	open map[net.Conn]bool
}

// Wire lays a new one.
func (n *NATS) Wire() *Wire {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	testkit.Check(n.t, err)
	w := &Wire{URL: "nats://" + listener.Addr().String(), open: map[net.Conn]bool{}}
	n.t.Cleanup(func() { _ = listener.Close(); w.Cut() })
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go w.carry(client, n.address.Load())
		}
	}()
	return w
}

func (w *Wire) carry(client net.Conn, address *string) {
	defer client.Close()
	if address == nil || !w.track(client) {
		return
	}
	server, err := net.Dial("tcp", *address)
	if err != nil {
		return
	}
	go func() {
		_, _ = io.Copy(server, client)
		_ = server.Close()
	}()
	_, _ = io.Copy(toClient{w, client}, server)
}

func (w *Wire) track(client net.Conn) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.open[client] = true
	return !w.cut
}

type toClient struct {
	wire   *Wire
	client net.Conn
}

func (c toClient) Write(data []byte) (int, error) {
	c.wire.mu.Lock()
	deaf := c.wire.deaf
	c.wire.mu.Unlock()
	if deaf {
		return len(data), nil
	}
	return c.client.Write(data)
}

// Cut drops the connections and refuses new ones, until Mend.
func (w *Wire) Cut() { w.set(true) }

// Mend ends any fault. It drops the connections too, since a deaf one has missed bytes.
func (w *Wire) Mend() { w.set(false) }

// Deafen loses all that the server sends, with no sign to either end.
func (w *Wire) Deafen() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.deaf = true
}

func (w *Wire) set(cut bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.cut, w.deaf = cut, false
	for client := range w.open {
		_ = client.Close()
	}
	clear(w.open)
}
