package discord

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/bwmarrin/discordgo"

	"beckon/bridge"
	"beckon/bridge/chat/internal/edits"
)

// An event is the facts of a message or a tap, other than Direct.
type event struct {
	bridge.Inbound
	// channel is where it happened. It is empty if anything says that this was a server or a group.
	channel snowflake
}

// typed returns false for the bot's own messages, and for Discord's notes of such things as a pin or a call.
func (c *Chat) typed(m message) (event, bool) {
	const crossposted, forwarded = 1 << 1, 1 << 14
	isText := m.Type == discordgo.MessageTypeDefault || m.Type == discordgo.MessageTypeReply
	if m.ID == "" || c.isSelf(m.Author) || !isText {
		return event{}, false
	}
	byProgram := m.Author.Bot || m.Author.System || m.Webhook != "" || m.Application != ""
	isForward := m.Flags&(crossposted|forwarded) != 0 || len(m.Snapshots) > 0 ||
		m.Reference != nil && m.Reference.Type != 0
	e := event{Inbound: bridge.Inbound{
		ID:      "message/" + string(m.ID),
		Sender:  string(m.Author.ID),
		Relayed: byProgram || isForward,
		Message: m.ID.posted(),
		Text:    m.Content,
		Files:   m.files(),
		At:      c.client.LocalTime(m.at()),
		Reply:   c.quoted(m),
	}}
	if m.EditedAt != "" {
		if at := m.editedAt(); !at.IsZero() {
			e.At = c.client.LocalTime(at)
		}
		edits.Mark(&e.Inbound, strconv.FormatInt(m.editedAt().UnixMilli(), 10))
	}
	if m.Member == nil && !(channel{Type: m.ChannelType, Guild: m.Guild}).isShared() {
		e.channel = m.Channel
	}
	return e, true
}

func (c *Chat) quoted(m message) *bridge.Quoted {
	if m.Reference == nil && m.Referenced == nil && m.Type != discordgo.MessageTypeReply {
		return nil
	}
	quoted := &bridge.Quoted{}
	if to := m.Reference; to != nil {
		if to.Type != 0 || to.Channel != "" && to.Channel != m.Channel {
			return quoted
		}
		quoted.Message = to.Message.posted()
	}
	if to := m.Referenced; to != nil { // It is missing if that message was deleted.
		quoted.Message = cmp.Or(quoted.Message, to.ID.posted())
		if c.isSelf(to.Author) {
			quoted.Text = plainText(to.Content)
		}
	}
	return quoted
}

// tapped returns false for any other kind of interaction.
func (i interaction) tapped() (event, bool) {
	const dmWithBot = 1
	if i.ID == "" || i.Type != 0 && i.Type != discordgo.InteractionMessageComponent {
		return event{}, false
	}
	tapper := i.User
	if i.Member != nil {
		tapper = cmp.Or(i.Member.User, tapper)
	}
	e := event{Inbound: bridge.Inbound{
		ID: "tap/" + string(i.ID), Sender: string(tapper.ID), Relayed: tapper.Bot || tapper.System,
		Message: i.Message.ID.posted(), Tap: true, Token: i.Data.CustomID,
	}}
	named := []snowflake{i.ChannelID, i.Channel.ID, i.Message.Channel}
	where := cmp.Or(named...)
	disagree := slices.ContainsFunc(named, func(id snowflake) bool { return id != "" && id != where })
	isShared := i.Member != nil || i.Guild != "" || i.Channel.isShared()
	if !disagree && !isShared && (i.Context == nil || *i.Context == dmWithBot) {
		e.channel = where
	}
	return e, true
}
