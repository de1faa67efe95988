package config

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/BurntSushi/toml"
	"github.com/agnivade/levenshtein"

	"beckon/internal/sys/redact"
	"beckon/internal/sys/text"
	"beckon/internal/sys/tomldepth"
	"beckon/internal/sys/userfile"
)

// maxBytes is for the config and for a token's file, which every hook reads.
const maxBytes = 16 << 10

// file is the config as written. Values stay untyped until checked, so that
// one bad value neither hides the next nor costs a hook the good ones.
type file struct {
	Mode, Hold value
	Notify     struct {
		Grace, Away, Remind, Silence, Timezone value
		QuietHours                             value `toml:"quiet_hours"`
		MinUrgency                             value `toml:"min_urgency"`
	}
	Scope struct {
		Allow, Sensitive value
		EditLine         value `toml:"edit_line"`
	}
	Model             modelTable
	Web               webTable
	Relay             relayTable
	Telegram, Discord botTable
	Slack             struct {
		Owner   value
		APIURL  value `toml:"api_url"`
		Bot     value `toml:"bot_token"`
		BotEnv  value `toml:"bot_token_env"`
		BotFile value `toml:"bot_token_file"`
		App     value `toml:"app_token"`
		AppEnv  value `toml:"app_token_env"`
		AppFile value `toml:"app_token_file"`
	}
}

type botTable struct {
	Token, Owner value
	TokenEnv     value `toml:"token_env"`
	TokenFile    value `toml:"token_file"`
	APIURL       value `toml:"api_url"`
}

var knownKeys = []string{
	"mode", "hold", "notify", "scope", "model", "telegram", "discord", "slack",
	"notify.grace", "notify.away", "notify.remind", "notify.silence", "notify.quiet_hours", "notify.timezone", "notify.min_urgency",
	"scope.allow", "scope.sensitive", "scope.edit_line",
	"model.provider", "model.name", "model.api_url", "model.api_key", "model.api_key_env", "model.api_key_file",
	"model.embeddings", "model.daily_tokens", "model.judge",
	"web", "web.listen", "web.url", "web.beyond_loopback",
	"relay", "relay.url", "relay.name", "relay.user", "relay.password", "relay.password_env", "relay.password_file",
	"relay.ca_file", "relay.private_network",
	"telegram.token", "telegram.token_env", "telegram.token_file", "telegram.owner", "telegram.api_url",
	"discord.token", "discord.token_env", "discord.token_file", "discord.owner", "discord.api_url",
	"slack.bot_token", "slack.bot_token_env", "slack.bot_token_file",
	"slack.app_token", "slack.app_token_env", "slack.app_token_file", "slack.owner", "slack.api_url",
}

// Load reads the file at path. A missing file means the defaults. The error
// names every problem; even then the Config is usable, with a default in
// place of each setting that could not be read.
func Load(path string) (Config, error) {
	source, err := read(path)
	if err != nil {
		return Default(), err
	}
	return parse(path, source)
}

func read(path string) (string, error) {
	source, err := userfile.Read(path, maxBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return string(source), err
}

func parse(path, source string) (Config, error) {
	cfg := Default()
	if err := tomldepth.Check(source); err != nil {
		return cfg, fmt.Errorf("%s: %w", path, err)
	}
	var f file
	meta, err := toml.Decode(source, &f)
	if err != nil {
		return cfg, fmt.Errorf("%s: %s", path, syntaxProblem(source, err))
	}

	var c checker
	c.unknown(meta.Undecoded())
	c.repeated(meta.Keys())
	c.oneOf("mode", f.Mode, (*string)(&cfg.Mode), string(Shadow), string(Hint), string(Stop))
	c.duration("hold", f.Hold, &cfg.Hold, MaxHold)
	c.notify(f, &cfg.Notify)
	c.globs("scope.allow", f.Scope.Allow, &cfg.Scope.Allow)
	c.globs("scope.sensitive", f.Scope.Sensitive, &cfg.Scope.Sensitive)
	c.flag("scope.edit_line", f.Scope.EditLine, &cfg.Scope.EditLine)
	c.model(f.Model, &cfg.Model, filepath.Dir(path))
	c.web(f.Web, &cfg.Web)
	c.chats(f, &cfg, filepath.Dir(path))
	c.relay(f.Relay, &cfg.Relay, filepath.Dir(path))
	if len(c.problems) > 0 {
		return cfg, fmt.Errorf("%s: %s", path, redact.Mask(strings.Join(c.problems, "; "), cfg.Secrets()...))
	}
	return cfg, nil
}

func (c *checker) notify(f file, into *Notify) {
	c.duration("notify.grace", f.Notify.Grace, &into.Grace, day)
	c.duration("notify.away", f.Notify.Away, &into.Away, 365*day)
	c.interval("notify.remind", f.Notify.Remind, &into.Remind)
	c.interval("notify.silence", f.Notify.Silence, &into.Silence)
	c.oneOf("notify.min_urgency", f.Notify.MinUrgency, &into.MinUrgency, "low", "normal", "high", "critical")
	c.hours("notify.quiet_hours", f.Notify.QuietHours, &into.Quiet)
	c.zone("notify.timezone", f.Notify.Timezone, &into.Zone)
}

func (c *checker) chats(f file, cfg *Config, dir string) {
	cfg.Telegram.Token = c.secret("telegram.token", f.Telegram.Token, f.Telegram.TokenEnv, f.Telegram.TokenFile, dir)
	cfg.Telegram.Owner = c.userID("telegram.owner", f.Telegram.Owner)
	c.url("telegram.api_url", f.Telegram.APIURL, &cfg.Telegram.APIURL)

	cfg.Discord.Token = c.secret("discord.token", f.Discord.Token, f.Discord.TokenEnv, f.Discord.TokenFile, dir)
	if id := c.userID("discord.owner", f.Discord.Owner); id != 0 {
		cfg.Discord.Owner = strconv.FormatInt(id, 10)
	}
	c.url("discord.api_url", f.Discord.APIURL, &cfg.Discord.APIURL)

	cfg.Slack.BotToken = c.secret("slack.bot_token", f.Slack.Bot, f.Slack.BotEnv, f.Slack.BotFile, dir)
	cfg.Slack.AppToken = c.secret("slack.app_token", f.Slack.App, f.Slack.AppEnv, f.Slack.AppFile, dir)
	if strings.HasPrefix(cfg.Slack.BotToken.value, "xapp-") || strings.HasPrefix(cfg.Slack.AppToken.value, "xoxb-") {
		c.fail("slack.bot_token must start with xoxb, and slack.app_token with xapp; swap them")
	}
	cfg.Slack.Owner = c.memberID("slack.owner", f.Slack.Owner)
	c.url("slack.api_url", f.Slack.APIURL, &cfg.Slack.APIURL)
}

func syntaxProblem(source string, err error) string {
	var syntax toml.ParseError
	if !errors.As(err, &syntax) {
		return strings.TrimPrefix(err.Error(), "toml: ")
	}
	lines := strings.Split(source, "\n")
	line := lines[min(max(syntax.Position.Line, 1), len(lines))-1]
	key, written, _ := strings.Cut(line, "=")
	problem := text.Clip(redact.Mask(syntax.Message), 200)
	switch quoted := strings.ContainsAny(written, `"'`); {
	case strings.Contains(source, "\x00"):
		problem = "the file is not UTF-8 text; save it as that"
	case strings.Contains(strings.TrimRight(line, "\r"), "\r"):
		problem = "it ends in a lone carriage return; save the file with LF or CRLF line ends"
	case strings.HasPrefix(line, "```"):
		problem = "it is a Markdown fence; delete it, and the one that closes it"
	case strings.ContainsAny(line, "\u00a0\u202f\u200b"):
		problem = "it has a no-break or invisible space, as pasted text may; type the line again"
	case quoted && strings.Contains(written, `\`):
		problem = `a backslash in double quotes starts an escape; use single quotes ('), or / between folders`
	case strings.ContainsAny(line, "“”‘’"):
		problem = `it has curly quotes; use straight ones (")`
	case written != "" && !quoted && !strings.Contains(problem, "already"):
		// The parser's own message would repeat the value, which may be a token.
		problem = fmt.Sprintf(`put the value of %s in quotes (")`, text.Clip(text.Line(text.Clean(key)), 40))
	}
	return fmt.Sprintf("line %d: %s", syntax.Position.Line, problem)
}

func (c *checker) unknown(keys []toml.Key) {
	const mostNamed = 5
	var named []string
	for _, key := range keys {
		// The keys inside an unknown table are the same mistake.
		if len(named) == mostNamed || slices.ContainsFunc(named, func(n string) bool { return strings.HasPrefix(key.String(), n+".") }) {
			continue
		}
		named = append(named, key.String())
		// Several tables have keys of one name, so the key's own table is tried first.
		ownTable := slices.DeleteFunc(slices.Clone(knownKeys), func(k string) bool { return !strings.HasPrefix(k, key[0]+".") })
		right := nearest(key[len(key)-1], append(ownTable, knownKeys...))
		place := ""
		if len(key) > 1 && !strings.Contains(right, ".") {
			place = ", above the first [table]"
		}
		c.fail("unknown key %q (did you mean %q%s?)", text.Clip(key.String(), 60), right, place)
	}
}

// repeated finds a key that is given again in other letter case. The decoder would keep either, by chance.
func (c *checker) repeated(keys []toml.Key) {
	spellings := map[string]string{}
	for _, key := range keys {
		name := strings.ToLower(key.String())
		if first, seen := spellings[name]; seen && first != key.String() && slices.Contains(knownKeys, name) {
			c.fail("%s is given twice, as %s and %s; keep one", name, first, key)
		}
		spellings[name] = key.String()
	}
}

// nearest returns the candidate most like word. It compares what follows a
// candidate's last dot, which also finds a right key in the wrong table.
func nearest(word string, candidates []string) string {
	word = strings.ToLower(text.Clip(word, 40))
	distance := func(candidate string) int {
		name := candidate[strings.LastIndex(candidate, ".")+1:]
		edits := levenshtein.ComputeDistance(word, name)
		if strings.Contains(word, name) { // Such as user_token or owner_id.
			return min(edits, 1)
		}
		return edits
	}
	return slices.MinFunc(candidates, func(a, b string) int { return distance(a) - distance(b) })
}
