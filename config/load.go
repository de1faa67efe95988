package config

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"beckon/internal/sys/redact"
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
		KeepAwake                              value `toml:"keep_awake"`
	}
	Scope struct {
		Allow, Sensitive value
		EditLine         value `toml:"edit_line"`
	}
	Model modelTable
	Web   webTable
	Relay relayTable
	Start startTable
	Voice voiceTable
}

// ownKeys are all but the chats'.
var ownKeys = []string{
	"mode", "hold", "notify", "scope", "model",
	"notify.grace", "notify.away", "notify.remind", "notify.silence", "notify.quiet_hours", "notify.timezone",
	"notify.min_urgency", "notify.keep_awake",
	"scope.allow", "scope.sensitive", "scope.edit_line",
	"model.provider", "model.name", "model.api_url", "model.api_key", "model.api_key_env", "model.api_key_file",
	"model.embeddings", "model.daily_tokens", "model.judge", "model.review",
	"web", "web.listen", "web.url", "web.beyond_loopback",
	"relay", "relay.url", "relay.name", "relay.user", "relay.password", "relay.password_env", "relay.password_file",
	"relay.ca_file", "relay.private_network",
	"start", "start.folders",
	"voice", "voice.model", "voice.api_url", "voice.api_key", "voice.api_key_env", "voice.api_key_file",
	"voice.command",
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
	var root toml.Primitive // It is parsed once, and decoded twice: for config's own keys, and for the chats'.
	var f file
	meta, err := toml.Decode(source, &root)
	if err == nil {
		err = meta.PrimitiveDecode(root, &f)
	}
	if err != nil {
		return cfg, fmt.Errorf("%s: %s", path, syntaxProblem(source, err))
	}

	undecoded := meta.Undecoded()
	loose := looseTables(&meta, root)
	chatTables := chatTablesFor(loose)
	known := slices.Clone(ownKeys)
	for _, table := range chatTables {
		known = append(known, table.keys()...)
	}

	var c checker
	c.unknown(undecoded, known)
	c.repeated(meta.Keys(), known)
	c.oneOf("mode", f.Mode, (*string)(&cfg.Mode), string(Shadow), string(Hint), string(Stop))
	c.duration("hold", f.Hold, &cfg.Hold, MaxHold)
	c.notify(f, &cfg.Notify)
	c.globs("scope.allow", f.Scope.Allow, &cfg.Scope.Allow)
	c.globs("scope.sensitive", f.Scope.Sensitive, &cfg.Scope.Sensitive)
	c.flag("scope.edit_line", f.Scope.EditLine, &cfg.Scope.EditLine)
	c.model(f.Model, &cfg.Model, filepath.Dir(path))
	c.web(f.Web, &cfg.Web)
	cfg.Chats = c.chats(chatTables, loose, filepath.Dir(path))
	c.relay(f.Relay, &cfg.Relay, filepath.Dir(path))
	c.start(f.Start, &cfg.Start)
	c.voice(f.Voice, &cfg.Voice, filepath.Dir(path))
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
	c.flag("notify.keep_awake", f.Notify.KeepAwake, &into.KeepAwake)
}
