package config_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"beckon/bridge/chat"
	"beckon/bridge/chat/discord"
	"beckon/bridge/chat/slack"
	"beckon/bridge/chat/telegram"
	"beckon/config"
	"beckon/internal/test/testkit"
)

func TestMain(m *testing.M) {
	registerRealChats()
	os.Exit(m.Run())
}

func registerRealChats() { chat.Register(telegram.Platform(), discord.Platform(), slack.Platform()) }

func registerOnly(t *testing.T, tables ...config.ChatTable) {
	config.RegisterChats(tables...)
	t.Cleanup(registerRealChats)
}

func telegramOf(cfg config.Config) config.Chat { return cfg.Chat(telegram.Platform().Table) }

func TestANewChatsKeysComeFromItsTable(t *testing.T) {
	table := config.ChatTable{
		Name: "pager", Tokens: []config.TokenKey{{Key: "bot_token"}}, APIURL: "https://pager.example",
		ReadOwner: config.ReadNumericOwner, OwnerForm: config.NumericOwnerForm,
	}
	registerOnly(t, table)
	t.Setenv("PAGER_BOT", "hunter2")
	cfg := load(t, "[pager]\nbot_token_env = 'PAGER_BOT'\nowner = 7")
	pager := cfg.Chat(table)
	if pager.Owner != "7" || pager.APIURL != table.APIURL || !slices.Equal(cfg.Secrets(), []string{"hunter2"}) {
		t.Errorf("got %+v, with the secrets %q", pager, cfg.Secrets())
	}
	for source, want := range map[string]string{
		"[pager]\nbot_tokn = 'x'": `did you mean "pager.bot_token"`,
		"[pager]\nowner = 'me'":   "`beckon setup pager` will find yours",
		"pager = 7":               "pager must be one table",
		"[[pager]]\nowner = 7":    "pager must be one table",
		"[telegram]\nowner = 7":   `unknown key "telegram"`,
	} {
		_, err := config.Load(write(t, source))
		testkit.Contains(t, fmt.Sprint(err), want)
	}
}

func TestAProgramThatRegistersNoChatStillMasksTheirTokens(t *testing.T) {
	t.Setenv("BOT", "from-env")
	path := write(t, "[Telegram]\ntoken = 'inline'\nowner = 7\n[discord]\ntoken_env = 'BOT'\n"+
		"[slack]\nbot_token_file = 'bot.txt'\napp_token = 'xapp-1'\n[relay]\nurl = 'nats://127.0.0.1:1'\nname = 'hub'")
	testkit.Check(t, os.WriteFile(filepath.Join(filepath.Dir(path), "bot.txt"), []byte("from-file\n"), 0o600))
	registerOnly(t)
	cfg, err := config.Load(path)
	testkit.Check(t, err)
	secrets := slices.Sorted(slices.Values(cfg.Secrets()))
	if !slices.Equal(secrets, []string{"from-env", "from-file", "inline", "xapp-1"}) || !cfg.HasChat() || !cfg.IsHub() {
		t.Errorf("got %+v, with the secrets %q", cfg, secrets)
	}

	if load(t, "[discord]\n[telegram]\nowner = 0").HasChat() {
		t.Error("a chat with no owner counts as paired")
	}
	_, err = config.Load(write(t, "[notfy]\ngrace = '1s'\n[telegram]\nowner = 7\ncolour = 1"))
	testkit.Contains(t, fmt.Sprint(err), `unknown key "notfy"`, `unknown key "telegram.colour"`)
}
