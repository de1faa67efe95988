package telegram

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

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
	return c.post(ctx, "sendMessage", params, m, httpapi.Timeout)
}

// post makes a new message, in the DM itself if its topic is gone.
func (c *Chat) post(
	ctx context.Context, method string, params tgbotapi.Params, m bridge.Message, timeout time.Duration,
	files ...tgbotapi.RequestFile,
) (bridge.Posted, error) {
	params = maps.Clone(params) // An upload that was refused early may still be reading them.
	params.AddBool("disable_notification", m.Silent)
	delete(params, "message_thread_id")
	params.AddNonEmpty("message_thread_id", m.Topic)
	sent, err := call[struct {
		ID int64 `json:"message_id"`
	}](ctx, c, method, params, timeout, files...)
	if errors.Is(err, errNoTopic) && m.Topic != "" {
		m.Topic = ""
		return c.post(ctx, method, params, m, timeout, files...)
	}
	if err == nil && sent.ID == 0 {
		err = fmt.Errorf("Telegram %s: the response names no message", method)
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

func (c *Chat) address() tgbotapi.Params {
	return tgbotapi.Params{"chat_id": strconv.FormatInt(c.owner, 10)}
}

func addEntities(params tgbotapi.Params, name string, m bridge.Message) error {
	entities, err := entitiesFor(m)
	if len(entities) == 0 {
		return err
	}
	return params.AddInterface(name, entities)
}

// params sets no parse_mode, so no text is ever read as markup.
func (c *Chat) params(m bridge.Message) (tgbotapi.Params, error) {
	params := c.address()
	params["text"] = m.Text
	params["disable_web_page_preview"] = "true"
	err := addEntities(params, "entities", m)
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

// In a private chat, message ids count up across both sides.
func posted(id int64) bridge.Posted { return bridge.Posted{ID: strconv.FormatInt(id, 10), Order: id} }
