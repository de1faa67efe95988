package fakechat

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"time"
)

// An event that is not acknowledged comes three more times. Slack spreads those over five minutes.
const (
	slackRetries    = 3
	slackRetryEvery = 3 * time.Second
)

// slackEvent is an envelope's type and payload.
type slackEvent struct {
	kind, payload string
	acknowledged  bool
	tell          func()
}

const slackTap = "interactive"

var slackURL = regexp.MustCompile(`https?://[^\s&]+`)

// Push sends an envelope of a type, such as events_api, with any payload. It leaves no trace in history.
func (s *Slack) Push(kind, payload string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.emit(slackEvent{kind: kind, payload: payload})
}

// Unacknowledged counts the events, sent or missed, that the bot has not acknowledged.
func (s *Slack) Unacknowledged() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.unacknowledged
}

func (s *Slack) deliver(a Act) (id string, again func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	sender := SlackOwner
	if a.Stranger {
		sender = slackStranger
	}
	channel := slackDMWith(sender)
	if a.InGroup {
		channel = "G777"
	}
	var e slackEvent
	if a.Data != "" {
		e = s.tapping(a, sender, channel)
	} else {
		id, e = s.typing(a, sender, channel)
	}
	s.emit(e)
	return id, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.emit(e)
	}
}

func (s *Slack) tapping(a Act, sender, channel string) slackEvent {
	return slackEvent{kind: slackTap, tell: a.Acknowledged,
		payload: fmt.Sprintf(`{"type":"block_actions","trigger_id":"trigger.%[1]s",
		"team":{"id":%[2]q},"user":{"id":%[3]q,"team_id":%[7]q},"channel":{"id":%[4]q},
		"container":{"type":"message","channel_id":%[4]q,"message_ts":%[5]q,"is_ephemeral":false},
		"actions":[{"type":"button","block_id":"b","action_id":"a","value":%[6]s,"action_ts":%[1]q}]}`,
			s.nextTS(), slackTeam, sender, channel, a.On, quote(a.Data), s.membersTeam())}
}

// typing also puts the message in history, if it is in the owner's DM.
func (s *Slack) typing(a Act, sender, channel string) (ts string, e slackEvent) {
	ts = cmp.Or(a.of, s.nextTS())
	head := fmt.Sprintf(`"ts":%q,"user":%q,"team":%q`, ts, sender, s.membersTeam()) + s.describe(a.Files)
	if a.On != "" {
		head += fmt.Sprintf(`,"thread_ts":%q`, a.On)
	}
	if a.Forwarded {
		head += `,"attachments":[{"is_share":true,"is_msg_unfurl":true,` +
			`"from_url":"https://team.example/archives/C1/p1","text":"Shared"}]`
	}
	withText := func(text string) string { return fmt.Sprintf(`%s,"text":%s`, head, quote(slackMarkup(a, text))) }
	list := s.timeline
	if a.On != "" {
		list = s.threads[a.On]
	}
	place, exists := slackSearch(list, ts)
	fields := withText(a.Text)
	switch {
	case a.isPreview():
		before := list[place].fields
		return ts, s.changeEvent(channel, before, before+`,"attachments":[{"from_url":"https://a.example"}]`)
	case a.Edited:
		fields += s.editMark(sender)
		e = s.changeEvent(channel, withText(cmp.Or(a.was, "as first typed")), fields)
	default:
		e = slackMessageEvent(channel, fields)
	}
	switch m := (slackMessage{ts, fields}); {
	case channel != slackDM:
	case exists:
		list[place] = m
	case a.On == "":
		s.timeline = append(list, m)
	default:
		s.threads[a.On] = append(list, m)
	}
	return ts, e
}

func slackMarkup(a Act, text string) string {
	return a.linked(slackURL.ReplaceAllString(slackEscape(text), "<$0>"), func(words, address string) string {
		return "<" + slackEscape(address) + "|" + words + ">"
	})
}

func (s *Slack) editMark(editor string) string {
	return fmt.Sprintf(`,"edited":{"user":%q,"ts":%q}`, editor, s.nextTS())
}

func (s *Slack) changeEvent(channel, before, after string) slackEvent {
	return slackMessageEvent(channel, fmt.Sprintf(`"subtype":"message_changed","hidden":true,"ts":%q,"message":{%s},`+
		`"previous_message":{%s}`, s.nextTS(), after, before))
}

func slackMessageEvent(channel, fields string) slackEvent {
	kind := "mpim"
	if strings.HasPrefix(channel, "D") {
		kind = "im"
	}
	return slackEvent{kind: "events_api", payload: fmt.Sprintf(
		`{"type":"event_callback","team_id":%q,"is_ext_shared_channel":false,"event":{"type":"message","channel":%q,`+
			`"channel_type":%q,%s}}`,
		slackTeam, channel, kind, fields)}
}

func (s *Slack) emit(e slackEvent) {
	s.unacknowledged++
	s.attempt(&e, 0)
}

// attempt counts as a try even if no socket is open. A tap gets only the one.
func (s *Slack) attempt(e *slackEvent, retry int) {
	if len(s.sockets) > 0 {
		socket, id := s.sockets[len(s.sockets)-1], fmt.Sprint("envelope-", s.nextID())
		socket.awaited[id] = e
		socket.send(fmt.Sprintf(`{"type":%q,"envelope_id":%q,"retry_attempt":%d,"payload":%s}`,
			e.kind, id, retry, e.payload))
	}
	if e.kind == slackTap || retry == slackRetries {
		return
	}
	time.AfterFunc(slackRetryEvery, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if !e.acknowledged && !s.stopped {
			s.attempt(e, retry+1)
		}
	})
}

func (s *Slack) acknowledge(socket *slackSocket, id string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	e := socket.awaited[id]
	delete(socket.awaited, id)
	switch {
	case s.stopped:
	case e == nil:
		s.t.Errorf("Slack: an acknowledgement of %q, which this socket does not await", id)
	case !e.acknowledged:
		e.acknowledged = true
		s.unacknowledged--
		if e.kind == slackTap {
			s.noteAcknowledged("", e.tell)
		}
	}
}
