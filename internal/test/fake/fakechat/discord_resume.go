package fakechat

import (
	"encoding/json"
	"strings"
)

// Refresh asks the bot to connect anew, as Discord does every few hours. Unlike after Disconnect, it can resume.
func (dc *Discord) Refresh() { dc.pause(func(s *dcSocket) { s.send(`{"op":7}`) }) }

// Interrupt cuts the bot's socket, and keeps its session.
func (dc *Discord) Interrupt() { dc.pause(func(s *dcSocket) { _ = s.conn.Close() }) }

func (dc *Discord) pause(end func(*dcSocket)) {
	dc.mu.Lock()
	defer dc.mu.Unlock()
	for s, isUp := range dc.sockets {
		if isUp {
			dc.sockets[s], dc.paused[s.session], s.paused = false, s, true
			end(s)
		}
	}
}

// resume sends again the events after the last one that the bot had.
func (dc *Discord) resume(s *dcSocket, data json.RawMessage) {
	var request struct {
		Token   string
		Session string `json:"session_id"`
		Seq     int
	}
	err := dcDecode(data, &request)
	dc.mu.Lock()
	defer dc.mu.Unlock()
	_, connected := dc.sockets[s]
	switch old := dc.paused[request.Session]; {
	case !connected:
	case strings.TrimPrefix(request.Token, "Bot ") != DiscordToken:
		s.close(4004)
	case old == nil:
		s.send(`{"op":9,"d":false}`)
	case err != nil || request.Seq < 1 || request.Seq > len(old.events):
		dc.t.Errorf("Discord: a session is resumed at %d of %d events: %v", request.Seq, len(old.events), err)
		s.close(4007)
	default:
		delete(dc.paused, old.session)
		s.session, s.events = old.session, old.events
		for _, frame := range s.events[request.Seq:] {
			s.send(frame)
		}
		s.dispatch("RESUMED", `{}`)
		dc.sockets[s] = true
	}
}
