package telegram

import (
	"encoding/json"
	"strconv"
	"time"

	"beckon/bridge"
)

// The library's own types predate several of the fields that say who really sent a message.

type update struct {
	Message *message `json:"message"`
	Edited  *message `json:"edited_message"`
	Tap     *struct {
		ID      string   `json:"id"`
		From    user     `json:"from"`
		Message *message `json:"message"`
		Inline  string   `json:"inline_message_id"`
		Data    string   `json:"data"`
	} `json:"callback_query"`
}

type user struct {
	ID       int64  `json:"id"`
	IsBot    bool   `json:"is_bot"`
	Username string `json:"username"`
}

type message struct {
	ID   int64 `json:"message_id"`
	From user  `json:"from"`
	Chat struct {
		ID   int64  `json:"id"`
		Type string `json:"type"`
	} `json:"chat"`
	Date     int64    `json:"date"`
	EditDate int64    `json:"edit_date"`
	Text     string   `json:"text"`
	ReplyTo  *message `json:"reply_to_message"`

	// Only whether these are present matters.
	ExternalReply *json.RawMessage `json:"external_reply"`
	SenderChat    *json.RawMessage `json:"sender_chat"`
	Business      *json.RawMessage `json:"business_connection_id"`
	Guest         *json.RawMessage `json:"guest_query_id"`
	ViaBot        *json.RawMessage `json:"via_bot"`
	BusinessBot   *json.RawMessage `json:"sender_business_bot"`
	ForwardOrigin *json.RawMessage `json:"forward_origin"`
	ForwardFrom   *json.RawMessage `json:"forward_from"`
	ForwardDate   int64            `json:"forward_date"`
	FromOffline   bool             `json:"is_from_offline"`
}

// inbound reports the update's facts, or false for a kind of update that beckon has no use for.
func (u update) inbound() (bridge.Inbound, bool) {
	switch {
	case u.Tap != nil:
		in := bridge.Inbound{
			ID: "tap/" + u.Tap.ID, Sender: u.Tap.From.id(), Relayed: u.Tap.From.IsBot, Tap: true, Token: u.Tap.Data,
		}
		if m := u.Tap.Message; m != nil && u.Tap.Inline == "" {
			in.Direct, in.Message = m.inDMWith(u.Tap.From), posted(m.ID)
		}
		return in, true
	case u.Edited != nil:
		in := u.Edited.inbound()
		in.ID, in.Edited = "edit/"+in.ID, true
		return in, true
	case u.Message != nil:
		return u.Message.inbound(), true
	}
	return bridge.Inbound{}, false
}

func (m *message) inbound() bridge.Inbound {
	byProgram := m.From.IsBot || m.ViaBot != nil || m.BusinessBot != nil || m.FromOffline
	isForward := m.ForwardOrigin != nil || m.ForwardFrom != nil || m.ForwardDate != 0
	in := bridge.Inbound{
		ID:      "message/" + strconv.FormatInt(m.ID, 10),
		Sender:  m.From.id(),
		Direct:  m.inDMWith(m.From),
		Relayed: byProgram || isForward,
		Edited:  m.EditDate != 0,
		Message: posted(m.ID),
		Text:    m.Text,
		At:      time.Unix(m.Date, 0),
	}
	switch {
	case m.ExternalReply != nil:
		in.Reply = &bridge.Quoted{}
	case m.ReplyTo != nil:
		in.Reply = &bridge.Quoted{Message: posted(m.ReplyTo.ID)}
		if m.ReplyTo.From.IsBot {
			in.Reply.Text = m.ReplyTo.Text
		}
	}
	return in
}

// inDMWith rules out business and guest chats too, which can carry the same chat id as the real DM.
func (m *message) inDMWith(sender user) bool {
	isOtherKind := m.SenderChat != nil || m.Business != nil || m.Guest != nil
	return m.Chat.Type == "private" && m.Chat.ID == sender.ID && !isOtherKind
}

func (u user) id() string {
	if u.ID == 0 {
		return ""
	}
	return strconv.FormatInt(u.ID, 10)
}
