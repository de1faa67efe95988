// Package config reads beckon's settings and says where its state lives.
// Settings come from the user's own file, never from a repository.
package config

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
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
	Hold     time.Duration
	Notify   Notify
	Telegram Telegram
}

// Notify says when cards are pushed.
type Notify struct {
	// Grace is how long a push waits while the owner is typing prompts.
	Grace time.Duration
}

// Telegram is the bot and the one account that may answer it.
type Telegram struct {
	Token Secret
	// Owner is a numeric user id, or 0 if the bot is not paired.
	Owner  int64
	APIURL string
}

// Default returns the settings that apply without a file.
func Default() Config {
	return Config{
		Mode:     Hint,
		Hold:     50 * time.Second,
		Notify:   Notify{Grace: time.Minute},
		Telegram: Telegram{APIURL: "https://api.telegram.org"},
	}
}

// Secrets returns the configured tokens that this process can read, so that they can be masked.
func (c Config) Secrets() []string {
	if token, err := c.Telegram.Token.Reveal(); err == nil {
		return []string{token}
	}
	return nil
}

// Secret is a token given in the file, or by naming a variable or another file.
// It is looked up only on use, since a variable may be set for `serve` alone.
type Secret struct {
	key              string
	value, env, file string
}

// IsSet reports whether the config gives the secret in any of its forms.
func (s Secret) IsSet() bool { return s.value != "" || s.env != "" || s.file != "" }

// IsInline reports whether the secret itself stands in the config file.
func (s Secret) IsInline() bool { return s.value != "" }

// String keeps the secret out of anything printed by accident.
func (Secret) String() string { return "[secret]" }

// Reveal returns the secret without the spaces that pasting leaves round it.
func (s Secret) Reveal() (string, error) {
	value, source := s.value, s.key
	switch {
	case !s.IsSet():
		return "", errors.New("no token is configured; run `beckon setup`")
	case s.env != "":
		value, source = os.Getenv(s.env), fmt.Sprintf("the variable that %s_env names", s.key)
	case s.file != "":
		data, err := os.ReadFile(s.file)
		if err != nil {
			return "", fmt.Errorf("%s_file: %w", s.key, err)
		}
		value, source = string(data), s.file
	}
	if value = trim(value); value == "" {
		return "", fmt.Errorf("%s is empty; put the token there", source)
	}
	return value, nil
}

func trim(s string) string { return strings.TrimSpace(strings.TrimPrefix(s, "\ufeff")) }
