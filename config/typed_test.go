package config_test

import (
	"archive/zip"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"beckon/config"
	"beckon/internal/test/testkit"
)

func load(t *testing.T, format string, args ...any) config.Config {
	t.Helper()
	cfg, err := config.Load(write(t, fmt.Sprintf(format, args...)))
	if err != nil {
		t.Error(err)
	}
	return cfg
}

func TestQuietHoursAsPeopleTypeThem(t *testing.T) {
	for want, forms := range map[string][]string{
		"22:00-07:00": {
			"10pm-7am", "22-7", "22:00 to 07:00", "from 10 p.m. until 7 a.m.", "22.00—07.00", "2200-0700", "22h-7h",
			"10pm-7", "10-7am", "10pm-07:00", "22:00:00 - 07:00:00",
		},
		"22:30-07:00": {"10:30 PM – 7 am", "22h30-7h", "10:30\u202fPM-7\u202fAM"},
		"00:00-06:00": {"12am-6am", "midnight to 6", "0-6", "24:00-06:00"},
		"12:00-13:00": {"12pm-1pm", "noon-13:00", "12-13"},
		"21:00-00:00": {"9pm-midnight", "21:00-24:00"},
		"09:00-17:00": {"9am-5", "9-17"},
		"10:00-07:00": {"10:00-07:00"},
		"01:00-06:00": {"1:00-6:00"},
		"00:00-00:00": {"", "off", "None"},
	} {
		for _, form := range forms {
			q := load(t, "notify.quiet_hours = %q", form).Notify.Quiet
			var midnight time.Time
			if got := midnight.Add(q.From).Format("15:04-") + midnight.Add(q.To).Format("15:04"); got != want {
				t.Errorf("%q is %s, want %s", form, got, want)
			}
		}
	}
}

func TestEveryTimeZoneIsFoundInAnyCaseAndWithSpaces(t *testing.T) {
	root, err := exec.Command("go", "env", "GOROOT").Output()
	testkit.Check(t, err)
	zones, err := zip.OpenReader(filepath.Join(strings.TrimSpace(string(root)), "lib/time/zoneinfo.zip"))
	if err != nil {
		t.Skip("this Go has no list of zones:", err)
	}
	defer zones.Close()
	for _, zone := range zones.File {
		typed := strings.ToLower(strings.ReplaceAll(zone.Name, "_", " "))
		if got := load(t, "notify.timezone = %q", typed).Notify.Zone.String(); got != zone.Name {
			t.Errorf("%q is %s", typed, got)
		}
	}
}

func TestValuesAsPeopleTypeThem(t *testing.T) {
	for typed, clean := range map[string]string{
		`hold = "5 min"`:                       `hold = "5m"`,
		`notify.away = "1d"`:                   `notify.away = "24h"`,
		`notify.remind = "never"`:              `notify.remind = "0s"`,
		`notify.silence = false`:               `notify.silence = "0s"`,
		`notify.min_urgency = " HIGH"`:         `notify.min_urgency = "high"`,
		`notify.timezone = "EUROPE / BERLIN"`:  `notify.timezone = "Europe/Berlin"`,
		`notify.timezone = "new york"`:         `notify.timezone = "America/New_York"`,
		`scope.edit_line = "no"`:               `scope.edit_line = false`,
		`scope.edit_line = "Off"`:              `scope.edit_line = false`,
		`scope.edit_line = 0`:                  `scope.edit_line = false`,
		`web.beyond_loopback = "yes"`:          `web.beyond_loopback = true`,
		`model.daily_tokens = "1.5M"`:          `model.daily_tokens = 1500000`,
		`model.daily_tokens = "50 000"`:        `model.daily_tokens = 50000`,
		`model.daily_tokens = 1e6`:             `model.daily_tokens = 1000000`,
		`discord.owner = "<@80000000004242>"`:  `discord.owner = 80000000004242`,
		`slack.owner = "<@U04ab42>"`:           `slack.owner = "U04AB42"`,
		`slack.owner = "@UBHKQWLPT"`:           `slack.owner = "UBHKQWLPT"`,
		`telegram.token_env = "${BOT}"`:        `telegram.token_env = "BOT"`,
		`telegram.token_file = "$HOME/my/bot"`: `telegram.token_file = "~/my/bot"`,
	} {
		describe := func(source string) string {
			cfg := load(t, "%s", source)
			variable, file := telegramOf(cfg).Tokens[0].Source()
			return fmt.Sprintf("%+v %s %s", cfg, variable, file)
		}
		if got, want := describe(typed), describe(clean); got != want {
			t.Errorf("%s gives\n%s, want\n%s", typed, got, want)
		}
	}
}

func TestRealGlobsAreKept(t *testing.T) {
	globs := []string{"*.{md,txt}", "{a,{b,c}}/**", "My Docs/", "Copy of *.md", "a[,]b.csv", "app/[id]/", "/docs", ".*"}
	got := load(t, `scope.allow = ["%s"]`, strings.Join(globs, `", "`)).Scope.Allow
	if !slices.Equal(got, globs) {
		t.Errorf("got %q", got)
	}
}

func TestWhatWouldBeMisreadIsNamedWithItsFix(t *testing.T) {
	for want, sources := range map[string][]string{
		`["docs/", "*.md"]`: {
			`scope.allow = "docs/,*.md"`, `scope.sensitive = ["a/", "docs/,*.md"]`, `scope.allow = "*.{a,b},docs/"`,
			`scope.allow = "docs/;*.md"`, `scope.allow = "docs/ *.md"`, `scope.allow = "*.md *.txt"`,
			`scope.allow = "docs|tests"`, `scope.allow = "docs/\n*.md"`, `scope.allow = "['docs/','*.md']"`,
		},
		"write {a,b} without it":  {`scope.allow = "*.{md, txt}"`},
		"is a regular expression": {`scope.allow = "^docs/"`},
		"starts outside":          {`scope.allow = "~/shop/docs"`, `scope.allow = "../x"`, `scope.allow = "C:/x"`},
		"is not a member id": {
			`slack.owner = "walter"`, `slack.owner = "WALTER"`, `slack.owner = "@ursula"`, `slack.owner = "walter1985"`,
			`slack.owner = "Wilhelmina"`, `slack.owner = "D04AB42"`, `slack.owner = "@"`,
		},
		"is not a numeric user id": {
			`telegram.owner = "walter"`, `telegram.owner = "+15550100123"`, `telegram.owner = "015550100123"`,
			`telegram.owner = -1004242`, `discord.owner = "walter#4242"`, `discord.owner = 8.00000000000004242e17`,
		},
		"could be morning or evening": {
			`notify.quiet_hours = "10-7"`, `notify.quiet_hours = "11:00-7:00"`, `notify.quiet_hours = "9-11pm"`,
		},
		"is not two different times": {
			`notify.quiet_hours = "10pm"`, `notify.quiet_hours = "22-10pm"`, `notify.quiet_hours = "13pm-7am"`,
			`notify.quiet_hours = "25-7"`, `notify.quiet_hours = "22:75-7"`,
		},
		`is too long; it must be from "0s" to "12h"`: {`hold = "1d"`},

		"not UTF-8":               {"\xff\xfem\x00o\x00"},
		"lone carriage return":    {"hold = '1s'\rmode = 'hint'\r"},
		"Markdown fence":          {"```toml\nmode = 'hint'\n```"},
		"no-break":                {"mode =\u00a0'hint'"},
		"use single quotes":       {`telegram.token_file = "C:\Users\me\token"`},
		"has no unit":             {`hold = 1.5`, `notify.away = "10"`},
		"is not a duration":       {`notify.away = "never"`},
		"such as 200000":          {`model.daily_tokens = 200.000`, `model.daily_tokens = "1,5"`},
		"not a list or a table":   {`telegram.token = ["1:hunter2"]`, `telegram.token = {env = "hunter2"}`},
		"only a variable's name":  {`telegram.token_env = "1:hunter2"`},
		`token_env = "NAME"`:      {`telegram.token = "$BOT_TOKEN"`, `discord.token = "${bot}"`},
		"swap them":               {`slack.bot_token = "xapp-hunter2"`},
		"mode is given twice":     {"mode = 'hint'\nMode = 'stop'"},
		"is not one of true, fal": {`scope.edit_line = "maybe"`},
	} {
		for _, source := range sources {
			_, err := config.Load(write(t, source))
			if got := fmt.Sprint(err); !strings.Contains(got, want) || strings.Contains(got, "hunter2") {
				t.Errorf("%s: got %s, want %s", source, got, want)
			}
		}
	}
}

func TestAWordThatIsNoSlipGetsNoGuess(t *testing.T) {
	_, err := config.Load(write(t, `mode = "off"`))
	testkit.Contains(t, fmt.Sprint(err), "shadow, hint, stop")
	testkit.Lacks(t, fmt.Sprint(err), "did you mean")
}

func TestTokenFilesAsPeopleSaveThem(t *testing.T) {
	path := write(t, "telegram.token_file = 'secret'\nrelay.password_file = 'secret'")
	cfg, err := config.Load(path)
	testkit.Check(t, err)
	reveal := func(secret config.Secret, content string) string {
		testkit.Check(t, os.WriteFile(filepath.Join(filepath.Dir(path), "secret"), []byte(content), 0o600))
		value, err := secret.Reveal()
		if err != nil {
			return strings.TrimPrefix(err.Error(), filepath.Join(filepath.Dir(path), "secret "))
		}
		return value
	}
	for content, want := range map[string]string{
		`"1:abc"`: "1:abc", "1:abc\u200b": "1:abc", "# my bot\r\n\r\n1:abc\r\n": "1:abc",
		"export BOT='1:abc' # mine\n": "1:abc",
		"YWJj==":                      "YWJj==", "1:abc\n2:def": "has several lines; leave only the token there",
		"\xff\xfe1\x00:\x00": "is not UTF-8 text; save it as that",
	} {
		if got := reveal(telegramOf(cfg).Tokens[0], content); got != want {
			t.Errorf("%q gives %q, want %q", content, got, want)
		}
	}
	if got := reveal(cfg.Relay.Password, "a='b' #c\n"); got != "a='b' #c" {
		t.Errorf("the password became %q", got)
	}
}
