package discord

import (
	"encoding/json"
	"net/url"
	"strconv"
	"time"

	"beckon/bridge"

	"github.com/bwmarrin/discordgo"
)

// The library's own types lack several of the fields that say who really sent a message, and
// fail on a component that is newer than they are. Of a *json.RawMessage, only its presence matters.

// A snowflake is an id. Those of messages grow with time.
type snowflake string

// UnmarshalJSON takes a number too, as an emulator may send.
func (s *snowflake) UnmarshalJSON(data []byte) error {
	if _, err := strconv.ParseUint(string(data), 10, 64); err == nil {
		*s = snowflake(data)
		return nil
	}
	return json.Unmarshal(data, (*string)(s))
}

// snowflakeAt returns the highest id from before a time.
func snowflakeAt(t time.Time) snowflake {
	const epoch, timeShift = 1420070400000, 22
	return snowflake(strconv.FormatInt(max(max(t.UnixMilli()-epoch, 0)<<timeShift-1, 0), 10))
}

func (s snowflake) order() int64 {
	n, _ := strconv.ParseInt(string(s), 10, 64) // What is not a number comes first.
	return n
}

func (s snowflake) posted() bridge.Posted { return bridge.Posted{ID: string(s), Order: s.order()} }

func (s snowflake) inPath() string { return url.PathEscape(string(s)) }

// object is anything of which only the id is needed.
type object struct {
	ID snowflake `json:"id"`
}

type user struct {
	ID       snowflake `json:"id"`
	Username string    `json:"username"`
	Bot      bool      `json:"bot"`
	System   bool      `json:"system"`
}

type channel struct {
	ID         snowflake              `json:"id"`
	Type       *discordgo.ChannelType `json:"type"`
	Guild      snowflake              `json:"guild_id"`
	Recipients []user                 `json:"recipients"`
}

// isShared reports whether anything says that this is a server's channel or a group.
func (c channel) isShared() bool {
	return c.Guild != "" || c.Type != nil && *c.Type != discordgo.ChannelTypeDM || len(c.Recipients) > 1
}

type message struct {
	ID          snowflake              `json:"id"`
	Type        discordgo.MessageType  `json:"type"`
	Channel     snowflake              `json:"channel_id"`
	ChannelType *discordgo.ChannelType `json:"channel_type"`
	Guild       snowflake              `json:"guild_id"`
	Member      *json.RawMessage       `json:"member"`

	Author      user              `json:"author"`
	Webhook     snowflake         `json:"webhook_id"`
	Application snowflake         `json:"application_id"`
	Flags       int64             `json:"flags"`
	Snapshots   []json.RawMessage `json:"message_snapshots"`

	Attachments []attachment `json:"attachments"`
	Content     string       `json:"content"`
	Timestamp   string       `json:"timestamp"`
	EditedAt    string       `json:"edited_timestamp"`

	Reference *struct {
		// Type is 0 for a reply.
		Type    int       `json:"type"`
		Message snowflake `json:"message_id"`
		Channel snowflake `json:"channel_id"`
	} `json:"message_reference"`
	Referenced *struct {
		ID      snowflake `json:"id"`
		Author  user      `json:"author"`
		Content string    `json:"content"`
	} `json:"referenced_message"`
}

// at takes a message with no timestamp to be new.
func (m message) at() time.Time {
	if t, err := time.Parse(time.RFC3339, m.Timestamp); err == nil {
		return t
	}
	return time.Now()
}

// editedAt is zero for a message that was never edited.
func (m message) editedAt() time.Time {
	t, _ := time.Parse(time.RFC3339, m.EditedAt)
	return t
}

type interaction struct {
	ID    snowflake                 `json:"id"`
	Token string                    `json:"token"`
	Type  discordgo.InteractionType `json:"type"`

	ChannelID snowflake `json:"channel_id"`
	Channel   channel   `json:"channel"`
	Guild     snowflake `json:"guild_id"`
	Context   *int      `json:"context"`
	// User is set in a DM, and Member in a server.
	User   user `json:"user"`
	Member *struct {
		User user `json:"user"`
	} `json:"member"`

	Message struct {
		ID      snowflake `json:"id"`
		Channel snowflake `json:"channel_id"`
	} `json:"message"`
	Data struct {
		CustomID string `json:"custom_id"`
	} `json:"data"`
}
