package telegram

import (
	"context"
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"sync"

	tgbotapi "github.com/go-telegram-bot-api/telegram-bot-api/v5"

	"beckon/bridge"
	"beckon/bridge/chat/internal/httpapi"
	"beckon/internal/sys/text"
)

// Send implements bridge.Chat.
func (c *Chat) Send(ctx context.Context, m bridge.Message) (bridge.Posted, error) {
	params, err := c.params(m)
	if err != nil {
		return bridge.Posted{}, err
	}
	params.AddBool("disable_notification", m.Silent)
	sent, err := call[struct {
		ID int64 `json:"message_id"`
	}](ctx, c, "sendMessage", params, httpapi.Timeout)
	if err == nil && sent.ID == 0 {
		err = errors.New("Telegram sendMessage: the response names no message")
	}
	return posted(sent.ID), err
}

// Edit implements bridge.Chat.
func (c *Chat) Edit(ctx context.Context, id string, m bridge.Message) error {
	params, err := c.params(m)
	if err != nil {
		return err
	}
	params["message_id"] = id
	_, editErr := call[json.RawMessage](ctx, c, "editMessageText", params, httpapi.Timeout)
	if !errors.Is(editErr, errNotModified) {
		return editErr
	}
	return nil
}

// registerMenu puts the commands in the owner's menu. They work without it.
func (c *Chat) registerMenu(ctx context.Context) {
	var menu []tgbotapi.BotCommand
	for _, command := range bridge.Commands() {
		menu = append(menu, tgbotapi.BotCommand{Command: command.Name, Description: command.Help})
	}
	params := tgbotapi.Params{}
	err := errors.Join(params.AddInterface("commands", menu),
		params.AddInterface("scope", tgbotapi.NewBotCommandScopeChat(c.owner)))
	if err == nil {
		_, err = call[json.RawMessage](ctx, c, "setMyCommands", params, httpapi.Timeout)
	}
	if err != nil && ctx.Err() == nil {
		c.log.Info("Telegram's menu does not list the commands", "error", err)
	}
}

// params sets no parse_mode, so no text is ever read as markup.
func (c *Chat) params(m bridge.Message) (tgbotapi.Params, error) {
	params := tgbotapi.Params{
		"chat_id": strconv.FormatInt(c.owner, 10), "text": m.Text, "disable_web_page_preview": "true",
	}
	var err error
	if entities := linksAsCode(m.Text); len(entities) > 0 {
		err = params.AddInterface("entities", entities)
	}
	if len(m.Buttons) > 0 {
		err = errors.Join(err, params.AddInterface("reply_markup", keyboard(m.Buttons)))
	}
	return params, err
}

// keyboard puts buttons side by side while their labels fit across a phone.
func keyboard(buttons []bridge.Button) tgbotapi.InlineKeyboardMarkup {
	const rowWidth, perRow = 33, 3
	var keys []tgbotapi.InlineKeyboardButton
	widest := 1
	for _, b := range buttons {
		keys = append(keys, tgbotapi.NewInlineKeyboardButtonData(b.Label, b.Token))
		widest = max(widest, text.Len(b.Label))
	}
	across := min(max(rowWidth/widest, 1), perRow)
	return tgbotapi.NewInlineKeyboardMarkup(slices.Collect(slices.Chunk(keys, across))...)
}

var tappable = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\S*(?:://|@\w|\B/\w|[\pL\pN]\.\pL{2})\S*`)
})

// linksAsCode marks links, mentions and commands as code, since Telegram makes them tappable even in plain text.
func linksAsCode(s string) []tgbotapi.MessageEntity {
	const maxEntities = 100 // Telegram drops any more, so the last one covers the rest.
	var entities []tgbotapi.MessageEntity
	for _, match := range tappable().FindAllStringIndex(s, -1) {
		if len(entities) < maxEntities {
			entities = append(entities, tgbotapi.MessageEntity{Type: "code", Offset: text.Len(s[:match[0]])})
		}
		last := &entities[len(entities)-1]
		last.Length = text.Len(s[:match[1]]) - last.Offset
	}
	return entities
}

// In a private chat, message ids count up across both sides.
func posted(id int64) bridge.Posted { return bridge.Posted{ID: strconv.FormatInt(id, 10), Order: id} }
