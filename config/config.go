// Package config reads beckon's settings and says where its state lives.
// Settings come from the user's own file, never from a repository.
package config

import (
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/adrg/xdg"
)

// Paths says where beckon keeps things.
type Paths struct {
	// Config is the TOML file. It need not exist.
	Config string
	// State is the folder that holds everything else.
	State string
}

// Locate returns the paths under BECKON_HOME if that is set, and otherwise in the XDG folders.
func Locate() Paths {
	if home := os.Getenv("BECKON_HOME"); home != "" {
		if abs, err := filepath.Abs(home); err == nil {
			home = abs
		}
		return Paths{Config: filepath.Join(home, "config.toml"), State: filepath.Join(home, "state")}
	}
	return Paths{
		Config: filepath.Join(xdg.ConfigHome, "beckon", "config.toml"),
		State:  filepath.Join(xdg.StateHome, "beckon"),
	}
}

// Mode says how far beckon goes when it sees trouble.
type Mode string

// The modes, from the mildest.
const (
	// Shadow records verdicts and acts on none.
	Shadow Mode = "shadow"
	// Hint corrects the agent and alerts the owner, and halts only on the owner's word.
	Hint Mode = "hint"
	// Stop also halts a session when it alerts.
	Stop Mode = "stop"
)

// MaxHold is the longest Hold. A client's timeout for its stop hook must exceed it.
const MaxHold = 12 * time.Hour

// Config is the checked content of the config file.
type Config struct {
	Mode Mode
	// Hold is how long an unattended run waits at its end for an open card's answer.
	Hold   time.Duration
	Notify Notify
	Scope  Scope
	Model  Model
	Web    Web
	Chats  []Chat
	Relay  Relay
	Start  Start
	Voice  Voice
}

// Scope adjusts the check for drift.
type Scope struct {
	// Allow and Sensitive are globs of the files that are always in scope, and always risky unless asked for.
	Allow, Sensitive []string
	// EditLine prints a file's verdict after an edit.
	EditLine bool
}

// Notify says when cards are pushed.
type Notify struct {
	// Grace is how long a push waits while the owner is typing prompts.
	Grace time.Duration
	// Away is how long without a typed prompt means that the owner has left.
	Away time.Duration
	// Remind is how long a card may block a session before its one reminder, and
	// Silence is how long a turn may do nothing before the owner is told. Zero means never.
	Remind, Silence time.Duration
	// MinUrgency is the lowest urgency that makes a sound.
	MinUrgency string
	Quiet      QuietHours
	// Zone is the owner's time zone.
	Zone *time.Location
	// KeepAwake keeps a Mac on mains power from sleeping while a card waits or an agent works.
	KeepAwake bool
}

// QuietHours is a daily span, given as times after midnight. It may run past midnight. The zero value is no span.
type QuietHours struct{ From, To time.Duration }

// End returns when the quiet hours that now falls in end, or the zero time if it falls in none. It goes by now's zone.
func (q QuietHours) End(now time.Time) time.Time {
	at := time.Duration(now.Hour())*time.Hour + time.Duration(now.Minute())*time.Minute
	date := now.Day()
	switch {
	case q.From < q.To && at >= q.From && at < q.To, q.From > q.To && at < q.To:
	case q.From > q.To && at >= q.From:
		date++
	default:
		return time.Time{}
	}
	return time.Date(now.Year(), now.Month(), date, 0, int(q.To.Minutes()), 0, 0, now.Location())
}

// Default returns the settings that apply without a file.
func Default() Config {
	return Config{
		Mode:  Hint,
		Hold:  50 * time.Second,
		Scope: Scope{EditLine: true},
		Model: Model{DailyTokens: 200_000},
		Notify: Notify{
			Grace: time.Minute, Away: 10 * time.Minute, Remind: 30 * time.Minute, Silence: 30 * time.Minute,
			MinUrgency: "low", Zone: time.Local, KeepAwake: true,
		},
	}
}

// HasChat reports whether any platform is paired, here or behind a relay's hub.
func (c Config) HasChat() bool { return slices.ContainsFunc(c.Chats, Chat.IsPaired) || c.IsSpoke() }

// KeepsSteps reports whether anything has a use for a line about each tool call.
func (c Config) KeepsSteps() bool { return c.Model.Judges() || c.Web.On() }

// Tokens returns every platform's tokens, the endpoints' keys and the relay's password, set or not.
func (c Config) Tokens() (tokens []Secret) {
	for _, chat := range c.Chats {
		tokens = append(tokens, chat.Tokens...)
	}
	return append(tokens, c.Model.Key, c.Voice.Key, c.Relay.Password)
}

// Secrets returns the configured tokens that this process can read, so that they can be masked.
func (c Config) Secrets() (secrets []string) {
	for _, token := range c.Tokens() {
		if secret, err := token.Reveal(); err == nil {
			secrets = append(secrets, secret)
		}
	}
	return secrets
}
