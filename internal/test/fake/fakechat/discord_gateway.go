package fakechat

import (
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/gorilla/websocket"
)

const dcHeartbeat = 15 * time.Second

// Logins counts the Identify frames so far.
func (dc *Discord) Logins() int {
	dc.mu.Lock()
	defer dc.mu.Unlock()
	return dc.logins
}

// RefuseLogin makes the next login end with a close code.
func (dc *Discord) RefuseLogin(code int) { dc.greet(func(s *dcSocket) { s.close(code) }) }

// StallLogin makes the next login get these frames, if any, in place of READY.
func (dc *Discord) StallLogin(frames ...string) {
	dc.greet(func(s *dcSocket) {
		for _, frame := range frames {
			s.send(frame)
		}
	})
}

// PushFrame sends a whole frame, such as `{"op":7}`, to the sockets that are up.
func (dc *Discord) PushFrame(frame string) {
	for _, s := range dc.socketsUp() {
		s.send(frame)
	}
}

func (dc *Discord) greet(greeting func(*dcSocket)) {
	dc.mu.Lock()
	defer dc.mu.Unlock()
	dc.greetings = append(dc.greetings, greeting)
}

func (dc *Discord) socketsUp() (up []*dcSocket) {
	dc.mu.Lock()
	defer dc.mu.Unlock()
	for s, isUp := range dc.sockets {
		if isUp {
			up = append(up, s)
		}
	}
	return up
}

// listening asks, because the socket of a bot that has only just stopped still looks open.
func (dc *Discord) listening() bool {
	for _, s := range dc.socketsUp() {
		if s.isAlive() {
			return true
		}
	}
	return false
}

func (dc *Discord) disconnect() {
	dc.mu.Lock()
	for s := range dc.sockets {
		_ = s.conn.Close()
	}
	clear(dc.sockets)
	dc.mu.Unlock()
	dc.server.CloseClientConnections()
}

// dispatch reports whether any socket was up. The caller holds the lock.
func (dc *Discord) dispatch(event, data string) (sent bool) {
	for s, isUp := range dc.sockets {
		if isUp {
			s.dispatch(event, data)
			sent = true
		}
	}
	return sent
}

func (dc *Discord) serveSocket(w http.ResponseWriter, r *http.Request) {
	if r.FormValue("v") != "9" || r.FormValue("encoding") != "json" {
		dc.violation(w, r, "the version or the encoding is wrong")
		return
	}
	dc.serving.Add(1) // Before the server lets go of the connection, so that the cleanup waits for it.
	defer dc.serving.Done()
	conn, err := new(websocket.Upgrader).Upgrade(w, r, nil)
	if err != nil {
		return // The client was killed.
	}
	s := newDCSocket(conn)
	defer s.end()
	dc.serving.Go(s.write)

	dc.mu.Lock()
	stopped := dc.stopped
	dc.sockets[s] = false
	dc.mu.Unlock()
	if !stopped {
		s.send(fmt.Sprintf(`{"op":10,"d":{"heartbeat_interval":%d}}`, dcHeartbeat.Milliseconds()))
		err = dc.readFrames(s)
	}

	dc.mu.Lock()
	defer dc.mu.Unlock()
	if timeout, ok := errors.AsType[net.Error](err); ok && timeout.Timeout() && dc.sockets[s] && !dc.Forgetful {
		dc.t.Errorf("Discord: the heartbeats stopped")
	}
	delete(dc.sockets, s)
}

func (dc *Discord) readFrames(s *dcSocket) error {
	const heartbeat, identify, longestFrame = 1, 2, 4096
	s.conn.SetReadLimit(longestFrame)
	for {
		_ = s.conn.SetReadDeadline(time.Now().Add(2 * dcHeartbeat)) // The read fails if this has.
		_, data, err := s.conn.ReadMessage()
		if err != nil {
			return err
		}
		var frame struct {
			Op int
			D  json.RawMessage
		}
		switch err := json.Unmarshal(data, &frame); {
		case err == nil && frame.Op == heartbeat:
			dc.answerHeartbeat(s)
		case err == nil && frame.Op == identify:
			dc.login(s, frame.D)
		default:
			dc.t.Errorf("Discord: a frame that beckon has no reason to send: %s", data)
			s.close(4001)
		}
	}
}

// IgnoreHeartbeats makes each connection look as if it had died just after the login.
func (dc *Discord) IgnoreHeartbeats() {
	dc.mu.Lock()
	defer dc.mu.Unlock()
	dc.deaf = true
}

func (dc *Discord) answerHeartbeat(s *dcSocket) {
	dc.mu.Lock()
	defer dc.mu.Unlock()
	if !dc.deaf {
		s.send(`{"op":11}`)
	}
}

func (dc *Discord) login(s *dcSocket, data json.RawMessage) {
	const directMessages, loginsPerDay = 4096, 1000
	var identify struct {
		Token   string
		Intents int
	}
	err := json.Unmarshal(data, &identify)
	dc.mu.Lock()
	defer dc.mu.Unlock()
	// A test with more restarts than this stands for many days.
	dc.logins++
	if dc.logins == loginsPerDay && !dc.Forgetful {
		dc.t.Errorf("Discord: %d logins would reset the token", dc.logins)
	}
	switch _, connected := dc.sockets[s]; {
	case !connected:
	case err != nil || identify.Intents != directMessages:
		dc.t.Errorf("Discord: the intents are %d: %v", identify.Intents, err)
		s.close(4014)
	case strings.TrimPrefix(identify.Token, "Bot ") != DiscordToken:
		s.close(4004)
	case len(dc.greetings) > 0:
		dc.greetings[0](s)
		dc.greetings = dc.greetings[1:]
	default:
		s.dispatch("READY", `{"v":9,"session_id":"fake","user":`+dcBotUser+`,"guilds":[]}`)
		dc.sockets[s] = true
	}
}
