package slack

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"time"

	"beckon/bridge"
	"beckon/bridge/chat/internal/edits"
)

// message is the same in an event and in history.
type message struct {
	TS          string `json:"ts"`
	Thread      string `json:"thread_ts"`
	LatestReply string `json:"latest_reply"`
	Subtype     string `json:"subtype"`

	User       string `json:"user"`
	BotID      string `json:"bot_id"`
	AppID      string `json:"app_id"`
	Team       string `json:"team"`
	UserTeam   string `json:"user_team"`
	SourceTeam string `json:"source_team"`

	Text        string          `json:"text"`
	Blocks      json.RawMessage `json:"blocks"`
	Files       []file          `json:"files"`
	Attachments []attachment    `json:"attachments"`
	Edited      *struct {
		TS string `json:"ts"`
	} `json:"edited"`
}

type attachment struct {
	FromURL   string `json:"from_url"`
	AppURL    string `json:"app_unfurl_url"`
	IsShare   bool   `json:"is_share"`
	IsMessage bool   `json:"is_msg_unfurl"`
}

// isShared is false only for the preview that Slack adds to a typed link.
func (a attachment) isShared() bool { return a.IsShare || a.IsMessage || a.FromURL+a.AppURL == "" }

// isFromSomeone is false for the bot's own messages, and for Slack's marks of deleted ones.
func (m message) isFromSomeone(bot identity) bool {
	return m.User != "" && m.Subtype != "tombstone" && !bot.wrote(m)
}

// inbound reports the message's own facts. It is Direct as far as the message
// can tell: the caller knows the channel.
func (m message) inbound(bot identity) bridge.Inbound {
	in := bridge.Inbound{
		ID:      "message/" + m.TS,
		Sender:  m.User,
		Direct:  bot.isHome(m.Team, m.UserTeam, m.SourceTeam),
		Relayed: m.BotID != "" || m.AppID != "" || slices.ContainsFunc(m.Attachments, attachment.isShared),
		Message: posted(m.TS),
		Text:    m.typed(),
		Files:   m.files(),
		At:      time.UnixMicro(micros(m.TS)),
	}
	if !slices.Contains([]string{"", "thread_broadcast", "file_share"}, m.Subtype) {
		in.Relayed = true
	}
	if m.Edited != nil {
		in.At = time.UnixMicro(max(micros(m.TS), micros(m.Edited.TS)))
		edits.Mark(&in, m.Edited.TS)
	}
	if m.Thread != "" && m.Thread != m.TS {
		in.Reply = &bridge.Quoted{Message: posted(m.Thread)}
	}
	return in
}

// isEditedSince allows for the time of an edit being only to the second.
func (m message) isEditedSince(at int64) bool {
	return m.Edited != nil && micros(m.Edited.TS)+time.Second.Microseconds() > at
}

// quote returns the text of the bot's own message among these, or "".
func quote(bot identity, ts string, among []message) string {
	if i := slices.IndexFunc(among, func(m message) bool { return m.TS == ts }); i >= 0 && bot.wrote(among[i]) {
		return among[i].ownWords()
	}
	return ""
}

func posted(ts string) bridge.Posted { return bridge.Posted{ID: ts, Order: micros(ts)} }

// micros reads a ts, such as 1700000000.000200, without a float's rounding. It is 0 for anything else.
func micros(ts string) int64 {
	seconds, fraction, _ := strings.Cut(ts, ".")
	n, err := strconv.ParseInt(seconds+(fraction + "000000")[:6], 10, 64)
	if err != nil {
		return 0
	}
	return n
}
