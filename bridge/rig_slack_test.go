package bridge_test

import (
	"testing"

	"beckon/bridge"
	"beckon/bridge/chat/slack"
	"beckon/internal/test/fake/fakechat"
	"beckon/internal/test/testkit"
)

func onSlack(t *testing.T) (*fakechat.DM, func() bridge.Chat) {
	fake := fakechat.NewSlack(t)
	return fake.DM, func() bridge.Chat {
		chat, err := slack.New(fakechat.SlackBotToken, fakechat.SlackAppToken, fake.URL, fakechat.SlackOwner, quietLog)
		testkit.Check(t, err)
		return chat
	}
}
