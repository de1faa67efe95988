package config

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/adrg/xdg"

	"beckon/internal/sys/userfile"
)

// Secret is a token given in the file, or by naming a variable or another file.
// It is looked up only on use, since a variable may be set for `serve` alone.
type Secret struct {
	key              string
	value, env, file string
	// verbatim is for a password, which unlike a token may hold any character.
	verbatim bool
}

// IsSet reports whether the config gives the secret in any of its forms.
func (s Secret) IsSet() bool { return s.value != "" || s.env != "" || s.file != "" }

// IsInline reports whether the secret itself stands in the config file.
func (s Secret) IsInline() bool { return s.value != "" }

// Source returns the variable or the file that holds the secret, if either does.
func (s Secret) Source() (variable, file string) { return s.env, s.file }

// String keeps the secret out of anything printed by accident.
func (Secret) String() string { return "[secret]" }

// Reveal returns the secret without what pasting leaves round it.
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
	value = trim(value)
	if !s.verbatim {
		value = unwrap(value)
	}
	switch {
	case value == "":
		return "", fmt.Errorf("%s is empty; put the token there", source)
	case strings.Contains(value, "\x00"):
		return "", fmt.Errorf("%s is not UTF-8 text; save it as that", source)
	case strings.Contains(value, "\n"):
		return "", fmt.Errorf("%s has several lines; leave only the token there", source)
	}
	return value, nil
}

// unwrap takes a token out of comments, quotes and a shell's NAME=.
func unwrap(s string) string {
	if !strings.ContainsAny(s, "#=\"'“‘") {
		return s
	}
	s = strings.TrimSpace(regexp.MustCompile(`(?m)(^|\s)#.*$`).ReplaceAllString(s, ""))
	s = regexp.MustCompile(`^(?:export +)?[A-Za-z_]\w* *= *([^=])`).ReplaceAllString(s, "$1") // Base64 ends in =.
	return strings.Trim(s, "\"'“”‘’ ")
}

// secret never repeats a value in a problem, since any of the three may be the token.
func (c *checker) secret(key string, direct, env, file value, dir string) Secret {
	s := Secret{key: key, value: c.single(key, direct), file: c.path(key+"_file", file, dir)}
	s.env = strings.Trim(c.single(key+"_env", env), "${}%")
	given := slices.DeleteFunc([]string{s.value, s.env, s.file}, func(v string) bool { return v == "" })
	switch {
	case len(given) > 1:
		c.fail("give only one of %[1]s, %[1]s_env and %[1]s_file", key)
	case strings.ContainsAny(s.env, ":-.= "):
		c.fail(`%[1]s_env takes only a variable's name, such as "BECKON_TOKEN"; the secret itself goes in %[1]s`, key)
	case strings.HasPrefix(s.value, "$") && regexp.MustCompile(`^\$([A-Z_]+|\{\w+\})$`).MatchString(s.value):
		c.fail(`%[1]s names a variable, which is not expanded there; write %[1]s_env = "NAME"`, key)
	}
	return s
}

// path resolves a relative file against dir, so that it never depends on where a hook runs.
func (c *checker) path(key string, v value, dir string) string {
	path := expandHome(c.single(key, v))
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

func expandHome(path string) string {
	first, rest, _ := strings.Cut(filepath.ToSlash(path), "/")
	if first == "~" || first == "$HOME" || first == "${HOME}" {
		return filepath.Join(xdg.Home, rest)
	}
	return path
}

// trim also removes invisible marks, such as a byte-order mark or a zero-width space.
func trim(s string) string {
	return strings.TrimFunc(s, func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) })
}
