package main

import (
	"beckon/bridge/chat"
	"beckon/bridge/chat/discord"
	"beckon/bridge/chat/slack"
	"beckon/bridge/chat/telegram"
)

// registerChats is the one list of chats. The config, `setup`, `doctor`, `serve` and the help all go by it.
func registerChats() {
	chat.Register(
		telegram.Platform(),
		discord.Platform(),
		slack.Platform(),
	)
}
