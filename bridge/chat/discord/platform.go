package discord

import (
	"context"
	"fmt"
	"io"
	"log/slog"

	"beckon/bridge"
	"beckon/bridge/chat"
	"beckon/config"
)

const guide = `1. At https://discord.com/developers/applications, choose New Application.
2. On its Installation page, set Install Link to None. On its Bot page, switch Public Bot off.
3. On the Bot page, press Reset Token. It needs no intents, and no Interactions Endpoint URL.`

// Platform describes Discord.
func Platform() chat.Platform {
	return chat.Platform{
		Name: "Discord",
		Table: config.ChatTable{
			Name:      "discord",
			Tokens:    []config.TokenKey{{Key: "token", Label: "token"}},
			APIURL:    "https://discord.com/api",
			ReadOwner: config.ReadNumericOwner,
			OwnerForm: config.NumericOwnerForm,
		},
		Library: "github.com/bwmarrin/discordgo",
		Guide:   guide,
		Open:    open,
		Invite:  invite,
		Stays:   "The Discord bot and its messages stay",
		Removal: "delete the app in Discord's developer portal",
	}
}

func open(login chat.Login, log *slog.Logger) (bridge.Chat, error) {
	return New(login.Tokens[0], login.APIURL, login.Owner, log)
}

func invite(ctx context.Context, out io.Writer, bot chat.Bot, code string) (string, error) {
	link, err := bot.Chat.(*Chat).InviteURL(ctx)
	if err != nil {
		return "", err
	}
	fmt.Fprintln(out, "A bot can write only to people who share a server with it. Add it to one of yours:")
	fmt.Fprintf(out, "\n%s\n\n", link)
	fmt.Fprintf(out, "Then click %s in that server's member list, and send it this code as a direct message: %s\n",
		bot.Name, code)
	return code, nil
}
