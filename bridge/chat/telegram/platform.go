package telegram

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"strconv"

	"github.com/mdp/qrterminal/v3"

	"beckon/bridge"
	"beckon/bridge/chat"
	"beckon/config"
)

// Platform describes Telegram.
func Platform() chat.Platform {
	return chat.Platform{
		Name: "Telegram",
		Table: config.ChatTable{
			Name:      "telegram",
			Tokens:    []config.TokenKey{{Key: "token", Label: "token"}},
			APIURL:    "https://api.telegram.org",
			ReadOwner: config.ReadNumericOwner,
			OwnerForm: config.NumericOwnerForm,
		},
		Library: "github.com/go-telegram-bot-api/telegram-bot-api/v5",
		Guide:   "In Telegram, send /newbot to @BotFather (https://t.me/BotFather). It answers with a token.",
		Open:    open,
		Invite:  invite,
		Stays:   "The Telegram bot and its messages stay",
		Removal: "delete the chat, and send /deletebot to @BotFather",
	}
}

func open(login chat.Login, log *slog.Logger) (bridge.Chat, error) {
	owner, _ := strconv.ParseInt(login.Owner, 10, 64) // It is a number, or empty for none.
	return New(login.Tokens[0], login.APIURL, owner, log)
}

func invite(_ context.Context, out io.Writer, bot chat.Bot, code string) (string, error) {
	link := fmt.Sprintf("https://t.me/%s?start=%s", bot.Name, code)
	fmt.Fprint(out, "Scan this with your phone, or open the link, and press Start.\n\n")
	qrterminal.GenerateHalfBlock(link, qrterminal.L, out)
	fmt.Fprintf(out, "\n%s\n", link)
	return "/start " + code, nil
}
