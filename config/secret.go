package config

import (
	"fmt"
	"os"
	"strings"

	"beckon/internal/userfile"
)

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

// Source returns the variable or the file that holds the secret, if either does.
func (s Secret) Source() (variable, file string) { return s.env, s.file }

// String keeps the secret out of anything printed by accident.
func (Secret) String() string { return "[secret]" }

// Reveal returns the secret without the spaces that pasting leaves round it.
func (s Secret) Reveal() (string, error) {
	value, source := s.value, s.key
	switch {
	case !s.IsSet():
		return "", fmt.Errorf("%s is not set; run `beckon setup`", s.key)
	case s.env != "":
		value, source = os.Getenv(s.env), fmt.Sprintf("the variable that %s_env names", s.key)
	case s.file != "":
		data, err := userfile.Read(s.file, maxBytes)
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
