package bridge_test

import (
	"testing"

	"beckon/bridge"
	"beckon/bridge/chat/discord"
	"beckon/internal/test/fake/fakechat"
	"beckon/internal/test/testkit"
)

func onDiscord(t *testing.T) (*fakechat.DM, func() bridge.Chat) {
	fake := fakechat.NewDiscord(t)
	return fake.DM, func() bridge.Chat {
		chat, err := discord.New(fakechat.DiscordToken, fake.URL, fakechat.DiscordOwner, quietLog)
		testkit.Check(t, err)
		return chat
	}
}
