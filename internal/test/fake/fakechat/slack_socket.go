package fakechat

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/gorilla/websocket"
)

const slackPingEvery = 5 * time.Second

// slackSocket is one Socket Mode connection. The DM's lock guards outbox and awaited.
type slackSocket struct {
	conn    *websocket.Conn
	outbox  []string
	awaited map[string]*slackEvent

	wake, pong, closed chan struct{}
	probing            sync.Mutex
}

// send never blocks, so a bot that has stopped reading holds up nothing.
func (socket *slackSocket) send(frame string) {
	socket.outbox = append(socket.outbox, frame)
	signal(socket.wake)
}

// answers tells a live bot from one whose end the server has yet to notice.
func (socket *slackSocket) answers() bool {
	const timeout = 2 * time.Second
	socket.probing.Lock()
	defer socket.probing.Unlock()
	select {
	case <-socket.pong: // It came too late for an earlier probe.
	default:
	}
	_ = socket.conn.WriteControl(websocket.PingMessage, []byte("probe"), time.Now().Add(timeout)) // Then no pong comes.
	select {
	case <-socket.pong:
		return true
	case <-socket.closed:
	case <-time.After(timeout):
	}
	return false
}

func (s *Slack) liveSockets() int {
	s.mu.Lock()
	sockets := slices.Clone(s.sockets)
	s.mu.Unlock()
	return len(slices.DeleteFunc(sockets, func(socket *slackSocket) bool { return !socket.answers() }))
}

func (s *Slack) listening() bool { return s.liveSockets() > 0 }

func (s *Slack) disconnect() {
	s.server.CloseClientConnections()
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, socket := range s.sockets {
		socket.conn.Close()
	}
	s.sockets = nil
}

// Refresh asks the bot to connect anew, as Slack does every few hours. The next hello still counts the old connection.
func (s *Slack) Refresh() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.refresh()
}

func (s *Slack) refresh() {
	for _, socket := range s.sockets {
		socket.send(`{"type":"disconnect","reason":"refresh_requested"}`)
	}
	s.refreshed, s.sockets = s.refreshed+len(s.sockets), nil
}

// addRival brings on a refresh, since only a hello tells of other connections.
func (s *Slack) addRival() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.rivals++
	s.refresh()
}

func (s *Slack) issueTicket(w http.ResponseWriter) {
	s.mu.Lock()
	defer s.mu.Unlock()
	ticket := rand.Text()
	s.tickets[ticket] = true
	slackResult(w, `"url":"ws://%s/link?ticket=%s"`, s.server.Listener.Addr(), ticket)
}

func (s *Slack) link(w http.ResponseWriter, r *http.Request) {
	others := s.liveSockets()
	upgrader := websocket.Upgrader{
		CheckOrigin: func(r *http.Request) bool { return r.Header.Get("Origin") == "https://api.slack.com" },
	}
	conn, err := upgrader.Upgrade(w, r, nil)
	if err != nil {
		return
	}
	defer conn.Close()
	socket := &slackSocket{
		conn: conn, awaited: map[string]*slackEvent{},
		wake: make(chan struct{}, 1), pong: make(chan struct{}, 1), closed: make(chan struct{}),
	}
	conn.SetPongHandler(func(data string) error {
		if data == "probe" {
			signal(socket.pong)
		}
		return nil
	})
	if !s.admit(socket, r.FormValue("ticket"), others) {
		return
	}
	go s.writeFrames(socket)
	for {
		var ack struct {
			ID string `json:"envelope_id"`
		}
		if conn.ReadJSON(&ack) != nil {
			break
		}
		s.acknowledge(socket, ack.ID)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.sockets = slices.DeleteFunc(s.sockets, func(other *slackSocket) bool { return other == socket })
	close(socket.closed)
}

func (s *Slack) admit(socket *slackSocket, ticket string, others int) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.stopped {
		return false
	}
	if !s.tickets[ticket] {
		s.t.Errorf("Slack: a socket's address was made up or used twice")
		return false
	}
	delete(s.tickets, ticket)
	socket.send(fmt.Sprintf(`{"type":"hello","num_connections":%d}`, 1+others+s.rivals+s.refreshed))
	s.refreshed, s.sockets = 0, append(s.sockets, socket)
	return true
}

// writeFrames ignores errors, since a broken connection also ends the reading.
func (s *Slack) writeFrames(socket *slackSocket) {
	ping := time.NewTicker(slackPingEvery)
	defer ping.Stop()
	for {
		select {
		case <-socket.closed:
			return
		case <-ping.C:
			_ = socket.conn.WriteMessage(websocket.PingMessage, nil)
		case <-socket.wake:
			s.mu.Lock()
			frames := socket.outbox
			socket.outbox = nil
			s.mu.Unlock()
			for _, frame := range frames {
				_ = socket.conn.WriteMessage(websocket.TextMessage, []byte(frame))
			}
		}
	}
}
