package config

import (
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/adrg/xdg"

	"beckon/internal/text"
)

const maxGrace = 24 * time.Hour

// value is a setting as text, whether it was quoted or bare.
type value struct {
	text string
	set  bool
}

// UnmarshalTOML implements toml.Unmarshaler.
func (v *value) UnmarshalTOML(raw any) error {
	*v = value{text: trim(fmt.Sprint(raw)), set: true}
	return nil
}

func (v value) String() string { return strconv.Quote(text.Clip(v.text, 60)) }

// checker stores each good value and collects a problem for each bad one.
type checker struct{ problems []string }

func (c *checker) fail(format string, args ...any) {
	c.problems = append(c.problems, fmt.Sprintf(format, args...))
}

func (c *checker) mode(v value, into *Mode) {
	modes := []string{string(Shadow), string(Hint), string(Stop)}
	switch name := strings.ToLower(v.text); {
	case !v.set:
	case slices.Contains(modes, name):
		*into = Mode(name)
	default:
		c.fail("mode = %s is not shadow, hint or stop (did you mean %q?)", v, nearest(name, modes))
	}
}

func (c *checker) duration(key string, v value, into *time.Duration, most time.Duration) {
	if !v.set {
		return
	}
	d, err := time.ParseDuration(strings.ToLower(strings.ReplaceAll(v.text, " ", "")))
	_, notNumber := strconv.ParseUint(v.text, 10, 32)
	switch {
	case err != nil && notNumber == nil:
		c.fail(`%s = %s has no unit (did you mean "%ss"?)`, key, v.text, v.text)
	case err != nil:
		c.fail(`%s = %s is not a duration such as "50s", "10m" or "1h30m"`, key, v)
	case d < 0 || d > most:
		c.fail(`%s = %s must be from "0s" to "%.0fh"`, key, v, most.Hours())
	default:
		*into = d
	}
}

func (c *checker) userID(key string, v value, into *int64) {
	if v.text == "" {
		return
	}
	id, err := strconv.ParseInt(v.text, 10, 64)
	if err != nil || id < 0 {
		c.fail("%s = %s is not a numeric user id such as 4242; remove it, and `beckon setup` will find yours", key, v)
		return
	}
	*into = id
}

func (c *checker) url(key string, v value, into *string) {
	if v.text == "" {
		return
	}
	u, err := url.Parse(v.text)
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		c.fail("%s = %s is not an address that starts with http:// or https://", key, v)
		return
	}
	*into = strings.TrimRight(v.text, "/")
}

// secret resolves a relative file against dir, so that it never depends on where a hook runs.
func (c *checker) secret(key string, direct, env, file value, dir string) Secret {
	s := Secret{key: key, value: direct.text, env: env.text, file: file.text}
	if given := slices.DeleteFunc([]string{s.value, s.env, s.file}, func(v string) bool { return v == "" }); len(given) > 1 {
		c.fail("give only one of %[1]s, %[1]s_env and %[1]s_file", key)
	}
	if rest, inHome := strings.CutPrefix(s.file, "~/"); inHome {
		s.file = filepath.Join(xdg.Home, rest)
	} else if s.file != "" && !filepath.IsAbs(s.file) {
		s.file = filepath.Join(dir, s.file)
	}
	return s
}
