package config

import (
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // Windows and small containers have no zone files.

	"github.com/adrg/xdg"
	"github.com/bmatcuk/doublestar/v4"

	"beckon/internal/text"
)

// value is a setting as text, whether it was quoted or bare.
type value struct {
	text string
	set  bool
	// items are those of a list. Any other value is a list of one.
	items []string
	// quoted means that every item was a string.
	quoted bool
}

// UnmarshalTOML implements toml.Unmarshaler.
func (v *value) UnmarshalTOML(raw any) error {
	*v = value{text: trim(fmt.Sprint(raw)), set: true, quoted: true}
	list, isList := raw.([]any)
	if !isList {
		list = []any{raw}
	}
	for _, item := range list {
		_, isString := item.(string)
		v.items, v.quoted = append(v.items, trim(fmt.Sprint(item))), v.quoted && isString
	}
	return nil
}

func (v value) String() string { return strconv.Quote(text.Clip(v.text, 60)) }

// checker stores each good value and collects a problem for each bad one.
type checker struct{ problems []string }

func (c *checker) fail(format string, args ...any) {
	c.problems = append(c.problems, fmt.Sprintf(format, args...))
}

func (c *checker) oneOf(key string, v value, into *string, names ...string) {
	switch name := strings.ToLower(v.text); {
	case !v.set:
	case slices.Contains(names, name):
		*into = name
	default:
		c.fail("%s = %s is not one of %s (did you mean %q?)", key, v, strings.Join(names, ", "), nearest(name, names))
	}
}

func (c *checker) flag(key string, v value, into *bool) {
	word := strconv.FormatBool(*into)
	c.oneOf(key, v, &word, "true", "false")
	*into = word == "true"
}

func (c *checker) count(key string, v value, into *int) {
	switch n, err := strconv.Atoi(strings.NewReplacer(",", "", "_", "").Replace(v.text)); {
	case !v.set:
	case err != nil || n < 0:
		c.fail("%s = %s is not a whole number such as 200000", key, v)
	default:
		*into = n
	}
}

func (c *checker) globs(key string, v value, into *[]string) {
	if v.set && (!v.quoted || slices.ContainsFunc(v.items, func(glob string) bool { return strings.Contains(glob, ", ") })) {
		c.fail(`%s must be a list with each glob in its own quotes, as in ["docs/", "*.md"]`, key)
		return
	}
	for _, glob := range v.items {
		if glob == "" || glob[0] == '!' || strings.Contains(glob, `\`) || !doublestar.ValidatePattern(glob) {
			c.fail(`%s has %q, which is not a glob such as "docs/**" or "*.md"; use / between folders, and no !`, key, text.Clip(glob, 60))
		} else {
			*into = append(*into, glob)
		}
	}
}

func (c *checker) duration(key string, v value, into *time.Duration, most time.Duration) {
	if !v.set {
		return
	}
	d, err := ParseDuration(v.text)
	switch {
	case err != nil:
		c.fail("%s = %s %v", key, v, err)
	case d < 0 || d > most:
		c.fail(`%s = %s must be from "0s" to "%.0fh"`, key, v, most.Hours())
	default:
		*into = d
	}
}

func (c *checker) hours(key string, v value, into *QuietHours) {
	if v.text == "" {
		return
	}
	from, to, _ := strings.Cut(strings.NewReplacer(" ", "", "–", "-").Replace(v.text), "-")
	start, startErr := time.Parse("15:04", from)
	end, endErr := time.Parse("15:04", strings.Replace(to, "24:00", "00:00", 1))
	if startErr != nil || endErr != nil || start.Equal(end) {
		c.fail(`%s = %s is not two different times such as "22:00-07:30"`, key, v)
		return
	}
	midnight := start.Truncate(24 * time.Hour)
	*into = QuietHours{From: start.Sub(midnight), To: end.Sub(midnight)}
}

func (c *checker) zone(key string, v value, into **time.Location) {
	if v.text == "" {
		return
	}
	zone, err := time.LoadLocation(v.text)
	if err != nil {
		c.fail(`%s = %s is not a time zone such as "Europe/Berlin"; leave it out to use this machine's`, key, v)
		return
	}
	*into = zone
}

func (c *checker) memberID(key string, v value) string {
	id := strings.ToUpper(v.text)
	if id != "" && (!strings.ContainsAny(id[:1], "UW") || strings.Trim(id, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789") != "") {
		c.fail(`%s = %s is not a member id such as "U4242"; remove it, and %s will find yours`, key, v, "`beckon setup slack`")
		return ""
	}
	return id
}

func (c *checker) userID(key string, v value) int64 {
	if v.text == "" {
		return 0
	}
	id, err := strconv.ParseInt(v.text, 10, 64)
	if err != nil || id < 0 {
		c.fail("%s = %s is not a numeric user id such as 4242; remove it, and `beckon setup` will find yours", key, v)
		return 0
	}
	return id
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
