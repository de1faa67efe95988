package fakechat

import (
	"fmt"
	"sync"
	"time"

	"github.com/gorilla/websocket"
)

// A dcSocket is one connection to the Gateway.
// Its frames are queued, so that a bot that is slow or dead holds up nobody.
type dcSocket struct {
	conn *websocket.Conn
	// queued and ponged hold at most one signal. ended is closed.
	queued, ponged, ended chan struct{}
	pinging               sync.Mutex
	sequence              int

	mu    sync.Mutex
	queue []dcFrame
}

type dcFrame struct {
	kind int
	data []byte
}

func newDCSocket(conn *websocket.Conn) *dcSocket {
	s := &dcSocket{
		conn: conn, queued: make(chan struct{}, 1), ponged: make(chan struct{}, 1), ended: make(chan struct{}),
	}
	conn.SetPongHandler(func(string) error {
		signal(s.ponged)
		return nil
	})
	return s
}

// dispatch is called with the DM's lock held, which guards the sequence.
func (s *dcSocket) dispatch(event, data string) {
	s.sequence++
	s.send(fmt.Sprintf(`{"op":0,"s":%d,"t":%q,"d":%s}`, s.sequence, event, data))
}

func (s *dcSocket) send(frame string) { s.enqueue(websocket.TextMessage, []byte(frame)) }

func (s *dcSocket) close(code int) {
	s.enqueue(websocket.CloseMessage, websocket.FormatCloseMessage(code, "Refused."))
}

func (s *dcSocket) enqueue(kind int, data []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.queue = append(s.queue, dcFrame{kind, data})
	signal(s.queued)
}

func (s *dcSocket) write() {
	for {
		select {
		case <-s.ended:
			return
		case <-s.queued:
		}
		s.mu.Lock()
		frames := s.queue
		s.queue = nil
		s.mu.Unlock()
		for _, frame := range frames {
			if s.conn.WriteMessage(frame.kind, frame.data) != nil {
				return // The reader sees the end too.
			}
		}
	}
}

// isAlive takes a bot that neither answers nor hangs up to be busy.
func (s *dcSocket) isAlive() bool {
	s.pinging.Lock()
	defer s.pinging.Unlock()
	select {
	case <-s.ponged: // A late answer to an earlier ping.
	default:
	}
	s.enqueue(websocket.PingMessage, nil)
	select {
	case <-s.ended:
		return false
	case <-s.ponged:
	case <-time.After(time.Second):
	}
	return true
}

func (s *dcSocket) end() {
	_ = s.conn.Close()
	close(s.ended)
}
