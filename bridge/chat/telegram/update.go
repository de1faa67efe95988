package telegram

import (
	"cmp"
	"encoding/json"
	"strconv"
	"time"

	"beckon/bridge"
	"beckon/bridge/chat/internal/edits"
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
	ID        int64  `json:"id"`
	IsBot     bool   `json:"is_bot"`
	Username  string `json:"username"`
	HasTopics bool   `json:"has_topics_enabled"`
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
	ReplyTo  *message `json:"reply_to_message"`
	Thread   int64    `json:"message_thread_id"`
	InTopic  bool     `json:"is_topic_message"`

	// Quote is the part of the message replied to. Telegram adds some by itself.
	Quote struct {
		Text     string `json:"text"`
		IsManual bool   `json:"is_manual"`
	} `json:"quote"`

	Text            string    `json:"text"`
	Entities        []entity  `json:"entities"`
	Caption         string    `json:"caption"`
	CaptionEntities []entity  `json:"caption_entities"`
	Rich            *richNode `json:"rich_message"`
	Album           string    `json:"media_group_id"`
	media
	service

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

// service has the notes that Telegram itself puts in a DM, in the name of whoever caused them.
type service struct {
	TopicCreated  *json.RawMessage `json:"forum_topic_created"`
	TopicEdited   *json.RawMessage `json:"forum_topic_edited"`
	TopicClosed   *json.RawMessage `json:"forum_topic_closed"`
	TopicReopened *json.RawMessage `json:"forum_topic_reopened"`
	Pinned        *json.RawMessage `json:"pinned_message"`
	AutoDelete    *json.RawMessage `json:"message_auto_delete_timer_changed"`
	Background    *json.RawMessage `json:"chat_background_set"`
	WriteAccess   *json.RawMessage `json:"write_access_allowed"`
}

func (m *message) isService() bool { return m.service != service{} }

// inbound reports the update's facts, or false for a kind of update that beckon has no use for.
func (u update) inbound() (bridge.Inbound, bool) {
	switch {
	case u.Tap != nil:
		in := bridge.Inbound{
			ID: "tap/" + u.Tap.ID, Sender: u.Tap.From.id(), Relayed: u.Tap.From.IsBot, Tap: true, Token: u.Tap.Data,
		}
		if m := u.Tap.Message; m != nil && u.Tap.Inline == "" {
			in.Direct, in.Message = m.inDMWith(u.Tap.From), posted(m.ID)
			in.Topic = m.topic()
		}
		return in, true
	case u.Edited != nil:
		return u.Edited.edit(), !u.Edited.isService()
	case u.Message != nil && u.Message.EditDate != 0:
		return u.Message.edit(), !u.Message.isService()
	case u.Message != nil:
		return u.Message.inbound(), !u.Message.isService()
	}
	return bridge.Inbound{}, false
}

func (m *message) edit() bridge.Inbound {
	in := m.inbound()
	in.At = time.Unix(max(m.Date, m.EditDate), 0)
	edits.Mark(&in, strconv.FormatInt(m.EditDate, 10))
	return in
}

func (m *message) topic() string {
	if !m.InTopic || m.Thread == 0 {
		return ""
	}
	return strconv.FormatInt(m.Thread, 10)
}

func (m *message) inbound() bridge.Inbound {
	byProgram := m.From.IsBot || m.ViaBot != nil || m.BusinessBot != nil || m.FromOffline
	isForward := m.ForwardOrigin != nil || m.ForwardFrom != nil || m.ForwardDate != 0
	in := bridge.Inbound{
		ID:      "message/" + strconv.FormatInt(m.ID, 10),
		Sender:  m.From.id(),
		Direct:  m.inDMWith(m.From),
		Relayed: byProgram || isForward,
		Message: posted(m.ID),
		Text:    cmp.Or(typed(m.Text, m.Entities), typed(m.Caption, m.CaptionEntities), m.Rich.words()),
		Files:   append(m.attachments(), m.Rich.files()...),
		Album:   m.Album,
		Topic:   m.topic(),
		At:      time.Unix(m.Date, 0),
	}
	switch {
	case m.ExternalReply != nil:
		in.Reply = &bridge.Quoted{}
	case m.ReplyTo != nil && !m.ReplyTo.isService(): // What is typed in a topic may seem to reply to its opening.
		in.Reply = &bridge.Quoted{Message: posted(m.ReplyTo.ID)}
		if m.ReplyTo.From.IsBot {
			in.Reply.Text = cmp.Or(m.ReplyTo.Text, m.ReplyTo.Caption)
		}
		if m.Quote.IsManual {
			in.Reply.Part = m.Quote.Text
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
