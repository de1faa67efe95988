package slack

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"strings"

	"beckon/bridge"
	"beckon/bridge/chat"
	"beckon/config"
)

const guide = `1. At https://api.slack.com/apps, choose Create New App, then From a manifest, and paste this:

` + Manifest + `
2. Under Install App, install it to your workspace. That gives the bot token.
3. Under Basic Information, generate an app-level token with the scope connections:write.`

// Platform describes Slack.
func Platform() chat.Platform {
	return chat.Platform{
		Name: "Slack",
		Table: config.ChatTable{
			Name: "slack",
			Tokens: []config.TokenKey{
				{Key: "bot_token", Label: "bot token (xoxb-…)", Prefix: "xoxb-"},
				{Key: "app_token", Label: "app-level token (xapp-…)", Prefix: "xapp-"},
			},
			APIURL:    "https://slack.com/api",
			ReadOwner: readMemberID,
			OwnerForm: `a member id such as "U4242", and a name will not do`,
		},
		Library: "github.com/slack-go/slack",
		Guide:   guide,
		Open:    open,
		Invite:  invite,
		Stays:   "The Slack app and its messages stay",
		Removal: "delete the app in its settings at Slack",
	}
}

func open(login chat.Login, log *slog.Logger) (bridge.Chat, error) {
	return New(login.Tokens[0], login.Tokens[1], login.APIURL, login.Owner, log)
}

func invite(_ context.Context, out io.Writer, bot chat.Bot, code string) (string, error) {
	fmt.Fprintf(out, "In Slack, open %s under Apps, and send this code in its Messages tab: %s\n", bot.Name, code)
	return code, nil
}

// readMemberID tells an id from a name that starts with U or W. Most ids go on with a digit.
// Older ones may have none, but those have nine characters, and Slack shows them in capitals.
func readMemberID(typed string) (id string, ok bool) {
	const digits, letters = "0123456789", "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	id = strings.ToUpper(typed)
	startsRight := strings.HasPrefix(id, "U") || strings.HasPrefix(id, "W")
	if !startsRight || len(id) < 2 || strings.Trim(id, letters+digits) != "" {
		return "", false
	}
	isOldID := typed == id && len(id) >= 9
	return id, strings.ContainsAny(id[1:2], digits) || isOldID
}
