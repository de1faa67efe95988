// Package chat describes a chat platform to the config, `setup`, `doctor` and `serve`.
// Each folder below it has one platform, and cmd/beckon/chats.go lists them.
package chat

import (
	"context"
	"io"
	"log/slog"

	"beckon/bridge"
	"beckon/config"
)

// Platform is all that differs between chats, apart from the bridge.Chat that it opens.
type Platform struct {
	// Name is the platform as people know it, and as its chat's Info has it.
	Name string
	// Table has its keys in the config. The table's name is also the argument of `beckon setup`.
	Table config.ChatTable
	// Library is the path of the module that speaks to it, whose version goes in a bug report.
	Library string
	// Guide says how to get the tokens.
	Guide string
	// Open makes no request.
	Open func(Login, *slog.Logger) (bridge.Chat, error)
	// Invite shows how to reach the bot, and returns the text that then proves who the owner is.
	Invite func(ctx context.Context, out io.Writer, bot Bot, code string) (phrase string, err error)
	// Stays says what a purge leaves on the platform, and Removal says how to remove that.
	Stays, Removal string
}

// Login is what a chat is opened with.
type Login struct {
	// Tokens are in the order of the table's.
	Tokens []string
	APIURL string
	// Owner is empty while the bot is being paired.
	Owner string
}

// Bot is a chat whose tokens the platform has accepted, and which has no owner yet.
type Bot struct {
	Name string
	Chat bridge.Chat
}

// OpenFrom opens the platform as the config has it.
func (p Platform) OpenFrom(cfg config.Config, log *slog.Logger) (bridge.Chat, error) {
	settings := cfg.Chat(p.Table)
	tokens, err := settings.Reveal()
	if err != nil {
		return nil, err
	}
	return p.Open(Login{Tokens: tokens, APIURL: settings.APIURL, Owner: settings.Owner}, log)
}

var registered []Platform

// Register says which platforms this program has, and tells the config of their tables.
// It is called once, at the start of main. The first is the one that `beckon setup` suggests.
func Register(platforms ...Platform) {
	registered = platforms
	tables := make([]config.ChatTable, len(platforms))
	for i, p := range platforms {
		tables[i] = p.Table
	}
	config.RegisterChats(tables...)
}

// Platforms returns those that are registered.
func Platforms() []Platform { return registered }

// TableNames returns the name of each one's table.
func TableNames() (names []string) {
	for _, p := range registered {
		names = append(names, p.Table.Name)
	}
	return names
}
