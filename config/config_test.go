package config_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"beckon/config"
	"beckon/internal/test/testkit"
)

func write(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "config.toml")
	testkit.Check(t, os.WriteFile(path, []byte(content), 0o644))
	return path
}

const clean = "mode = \"stop\"\nhold = \"5s\"\n\n[notify]\ngrace = \"0s\"\n\n[telegram]\ntoken = \"123:abc\"\n" +
	"owner = 4242\n"

func TestFilesAsPeopleSaveThem(t *testing.T) {
	for name, content := range map[string]string{
		"clean":           clean,
		"byte-order mark": "\ufeff" + clean,
		"CRLF":            strings.ReplaceAll(clean, "\n", "\r\n"),
		"quoted id":       strings.Replace(clean, "4242", `" 4242"`, 1),
		"padded token":    strings.Replace(clean, `"123:abc"`, `" 123:abc\n"`, 1),
		"capitals":        strings.NewReplacer("stop", "Stop", "mode", "Mode", "telegram", "Telegram").Replace(clean),
		"bare zero":       strings.Replace(clean, `"0s"`, "0", 1),
	} {
		cfg, err := config.Load(write(t, content))
		token, _ := telegramOf(cfg).Tokens[0].Reveal()
		hasSettings := cfg.Mode == config.Stop && cfg.Hold == 5*time.Second && cfg.Notify.Grace == 0
		if err != nil || !hasSettings || telegramOf(cfg).Owner != "4242" || token != "123:abc" {
			t.Errorf("%s: got %+v, token %q, error %v", name, cfg, token, err)
		}
	}
}

func TestAMissingFileMeansDefaults(t *testing.T) {
	cfg, err := config.Load(filepath.Join(t.TempDir(), "none.toml"))
	hasDefaults := cfg.Mode == config.Hint && cfg.Hold == 50*time.Second && cfg.Notify.Grace == time.Minute
	if err != nil || !hasDefaults || telegramOf(cfg).Tokens[0].IsSet() {
		t.Errorf("got %+v, %v", cfg, err)
	}
}

func TestProblemsAreNamedWithTheirFix(t *testing.T) {
	for content, want := range map[string]string{
		`mdoe = "hint"`:                              `unknown key "mdoe" (did you mean "mode"?)`,
		`grace = "1s"`:                               `did you mean "notify.grace"`,
		"[telegarm]\nowner = 1":                      `unknown key "telegarm" (did you mean "telegram"?)`,
		"[telegram]\nownr = 1":                       `did you mean "telegram.owner"`,
		"[telegram]\nmode = 'hint'":                  `did you mean "mode", above the first [table]`,
		`mode = "hnit"`:                              `did you mean "hint"`,
		`hold = 50`:                                  `did you mean "50s"`,
		`hold = "soon"`:                              `hold = "soon" is not a duration`,
		`hold = "-1s"`:                               `must be from "0s" to "12h"`,
		`mode = “hint”`:                              "line 1: it has curly quotes",
		"\nmode = hint":                              "line 2: put the value of mode in quotes",
		"[telegram]\nowner = '@me'":                  "not a numeric user id",
		"[telegram]\napi_url = 'host:1'":             "starts with http://",
		"[telegram]\ntoken = '1:a'\ntoken_env = 'T'": "only one of",
		strings.Repeat("# padding\n", 2000):          "larger than the limit",
	} {
		path := write(t, content)
		_, err := config.Load(path)
		testkit.Contains(t, fmt.Sprint(err), path, want)
	}
}

func TestGoodSettingsSurviveABadOne(t *testing.T) {
	cfg, err := config.Load(write(t, "mode = 'shadow'\nhold = 'x'\ncolour = 1"))
	testkit.Contains(t, fmt.Sprint(err), "hold", "colour")
	if cfg.Mode != config.Shadow || cfg.Hold != config.Default().Hold {
		t.Errorf("got %+v", cfg)
	}
}

func TestNoErrorShowsTheToken(t *testing.T) {
	for _, line := range []string{
		"token = hunter2hunter2",
		"token = 12:hunter2hunter2",
		`token = "12:hunter2hunter2`,
		"tokn = '12:hunter2hunter2'",
	} {
		cfg, err := config.Load(write(t, "[telegram]\n"+line))
		if err == nil {
			t.Errorf("%s was accepted", line)
		}
		testkit.Lacks(t, fmt.Sprintf("%v %+v", err, cfg), "hunter")
	}
}

func TestATokenCanComeFromAVariableOrAFile(t *testing.T) {
	t.Setenv("BOT", " 1:from-env ")
	for line, want := range map[string]string{
		"token_env = 'BOT'": "1:from-env", "token_file = 'bot.txt'": "1:from-file",
		"token_env = 'UNSET_BOT'": "is empty", "token_file = 'none.txt'": "none.txt",
	} {
		path := write(t, "[telegram]\n"+line)
		testkit.Check(t, os.WriteFile(filepath.Join(filepath.Dir(path), "bot.txt"),
			[]byte("\ufeff1:from-file\r\n"), 0o600))
		cfg, err := config.Load(path)
		testkit.Check(t, err)
		if token, err := telegramOf(cfg).Tokens[0].Reveal(); token != want {
			testkit.Contains(t, fmt.Sprint(err), want)
		}
	}
}

var pairing = []config.Setting{{Key: "token", Value: "1:new"}, {Key: "owner", Value: "7"}}

func TestSavingAPairingKeepsTheUsersLines(t *testing.T) {
	for before, want := range map[string]string{
		"":                       "[telegram]\ntoken = \"1:new\"\nowner = 7\n",
		"# mine\r\nhold = 0\r\n": "# mine\r\nhold = 0\r\n\r\n[telegram]\r\ntoken = \"1:new\"\r\nowner = 7\r\n",
		"[telegram] # bot\ntoken = '1:old' # note\n[notify]\ngrace = 0\n": "[telegram] # bot\nowner = 7\n" +
			"token = \"1:new\" # note\n[notify]\ngrace = 0\n",
	} {
		path := write(t, before)
		testkit.Check(t, config.Save(path, "telegram", pairing...))
		got, _ := os.ReadFile(path)
		if info, _ := os.Stat(path); string(got) != want || info.Mode().Perm() != 0o600 {
			t.Errorf("from %q got %q with mode %v, want %q", before, got, info.Mode(), want)
		}
	}
}

func TestALayoutThatCannotBeEditedIsLeftAlone(t *testing.T) {
	const inline = "telegram = { token = '1:old' }\n"
	path := write(t, inline)
	testkit.Contains(t, fmt.Sprint(config.Save(path, "telegram", pairing...)), "write it as a plain table")
	if got, _ := os.ReadFile(path); string(got) != inline {
		t.Errorf("the file became %q", got)
	}
}
