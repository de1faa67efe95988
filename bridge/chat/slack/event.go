package slack

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/slack-go/slack/socketmode"

	"beckon/bridge"
	"beckon/bridge/chat/internal/edits"
)

// An event is a message or a tap from the socket. It is Direct as far as it
// can tell: whether its channel is the sender's DM is still to be seen.
type event struct {
	bridge.Inbound
	channel string
}

// decode returns nil for what beckon has no use for.
func decode(bot identity, envelope socketmode.Request) (*event, error) {
	switch envelope.Type {
	case socketmode.RequestTypeEventsAPI:
		return decodeMessage(bot, envelope.Payload)
	case socketmode.RequestTypeInteractive:
		return decodeTap(bot, envelope)
	}
	return nil, nil
}

type messagePayload struct {
	Team     string `json:"team_id"`
	Org      string `json:"enterprise_id"`
	External bool   `json:"is_ext_shared_channel"`
	Event    struct {
		message
		Type        string  `json:"type"`
		Channel     string  `json:"channel"`
		ChannelType string  `json:"channel_type"`
		Changed     message `json:"message"`
		Previous    message `json:"previous_message"`
	} `json:"event"`
}

func decodeMessage(bot identity, raw json.RawMessage) (*event, error) {
	var p messagePayload
	if err := json.Unmarshal(raw, &p); err != nil {
		return nil, err
	}
	e, m := p.Event, p.Event.message
	changed := e.Subtype == "message_changed"
	if changed {
		m = e.Changed
	}
	// A message also changes when it gains a preview or a reply.
	sameWords := changed && (m.Text == e.Previous.Text || m.Edited == nil && e.Previous.TS == "")
	if e.Type != "message" || sameWords || !m.isFromSomeone(bot) {
		return nil, nil
	}

	in := m.inbound(bot)
	isHome := bot.isHome(p.Team) && bot.isHomeOrg(p.Org) && !p.External
	in.Direct = in.Direct && isHome && cmp.Or(e.ChannelType, "im") == "im"
	if changed && !in.Edited {
		edits.Mark(&in, e.TS)
	}
	return &event{in, e.Channel}, nil
}

type object struct {
	ID string `json:"id"`
}

type tapPayload struct {
	Type    string `json:"type"`
	Trigger string `json:"trigger_id"`
	Team    object `json:"team"`
	Org     object `json:"enterprise"`
	Channel object `json:"channel"`
	User    struct {
		ID   string `json:"id"`
		Team string `json:"team_id"`
	} `json:"user"`
	Container struct {
		Type      string `json:"type"`
		Channel   string `json:"channel_id"`
		TS        string `json:"message_ts"`
		Ephemeral bool   `json:"is_ephemeral"`
	} `json:"container"`
	Message struct {
		TS string `json:"ts"`
	} `json:"message"`
	Actions []struct {
		Value string `json:"value"`
		TS    string `json:"action_ts"`
	} `json:"actions"`
}

func decodeTap(bot identity, envelope socketmode.Request) (*event, error) {
	var p tapPayload
	if err := json.Unmarshal(envelope.Payload, &p); err != nil || p.Type != "block_actions" || len(p.Actions) == 0 {
		return nil, err
	}
	action, on := p.Actions[0], p.Container
	ts, channel := cmp.Or(on.TS, p.Message.TS), cmp.Or(on.Channel, p.Channel.ID)
	isHome := bot.isHome(p.Team.ID, p.User.Team) && bot.isHomeOrg(p.Org.ID)
	return &event{bridge.Inbound{
		ID: strings.Join([]string{
			"tap", ts, action.Value, p.Trigger, cmp.Or(action.TS, envelope.EnvelopeID),
		}, "/"),
		Sender: p.User.ID,
		Direct: isHome && cmp.Or(on.Type, "message") == "message" && !on.Ephemeral &&
			cmp.Or(p.Channel.ID, channel) == channel,
		Message: posted(ts),
		Tap:     true,
		Token:   action.Value,
	}, channel}, nil
}
