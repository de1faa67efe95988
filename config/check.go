package config

import (
	"fmt"
	"math"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/agnivade/levenshtein"

	"beckon/internal/sys/text"
)

// value is a setting as text, whether it was quoted or bare.
type value struct {
	text string
	set  bool
	// items are those of a list. Any other value is a list of one.
	items []string
	// quoted means that every item was a string.
	quoted bool
	// compound is a list or a table, and decimal is a bare number with a point or an exponent.
	compound, decimal bool
}

// UnmarshalTOML implements toml.Unmarshaler.
func (v *value) UnmarshalTOML(raw any) error {
	*v = value{text: trim(fmt.Sprint(raw)), set: true, quoted: true}
	list := []any{raw}
	switch raw := raw.(type) {
	case []any:
		list, v.compound = raw, true
	case map[string]any, []map[string]any:
		v.compound = true
	case float64:
		v.text, v.decimal = strconv.FormatFloat(raw, 'f', -1, 64), true
	}
	for _, item := range list {
		_, isString := item.(string)
		v.items, v.quoted = append(v.items, trim(fmt.Sprint(item))), v.quoted && isString
	}
	return nil
}

func (v value) String() string { return strconv.Quote(text.Clip(v.text, 60)) }

func (v value) isNever() bool {
	return slices.Contains([]string{"never", "none", "off", "no", "false"}, strings.ToLower(v.text))
}

// checker stores each good value and collects a problem for each bad one.
type checker struct{ problems []string }

func (c *checker) fail(format string, args ...any) {
	c.problems = append(c.problems, fmt.Sprintf(format, args...))
}

// hasProblemWith reports whether a problem so far names a table or one of its keys.
func (c *checker) hasProblemWith(table string) bool {
	return slices.ContainsFunc(c.problems, func(problem string) bool { return strings.Contains(problem, table) })
}

// single returns free text, which no other check would tell from a list or a table. It does not repeat the value.
func (c *checker) single(key string, v value) string {
	if v.compound {
		c.fail("%s must be one value in quotes, not a list or a table", key)
		return ""
	}
	return v.text
}

func (c *checker) oneOf(key string, v value, into *string, names ...string) {
	if !v.set {
		return
	}
	name := strings.ToLower(v.text)
	if slices.Contains(names, name) {
		*into = name
		return
	}
	// Only a slip of the keys gets a guess: the mode that is nearest to "off" is "stop".
	guess, near := "", nearest(name, names)
	if levenshtein.ComputeDistance(text.Clip(name, 40), near) <= 2 || strings.Contains(name, near) {
		guess = fmt.Sprintf(" (did you mean %q?)", near)
	}
	c.fail("%s = %s is not one of %s%s", key, v, strings.Join(names, ", "), guess)
}

func (c *checker) flag(key string, v value, into *bool) {
	if !v.set {
		return
	}
	switch strings.ToLower(v.text) {
	case "true", "yes", "y", "on", "enabled", "1":
		*into = true
	case "false", "no", "n", "off", "disabled", "0":
		*into = false
	default:
		c.fail("%s = %s is not one of true, false", key, v)
	}
}

// count takes 200000, "200,000" and "200k".
func (c *checker) count(key string, v value, into *int) {
	if !v.set {
		return
	}
	typed := strings.Join(strings.Fields(strings.ToLower(v.text)), "")
	form := regexp.MustCompile(`^(\d{1,3}(,\d{3})+|[\d_]+|\d+(\.\d\d?)?[km])$`)
	n, err := strconv.ParseFloat(strings.NewReplacer(",", "", "_", "", "k", "e3", "m", "e6").Replace(typed), 64)
	switch {
	case err != nil || !form.MatchString(typed):
		c.fail("%s = %s is not a whole number such as 200000", key, v)
	case v.decimal && n < 1000:
		c.fail("%s has a decimal point, so it would be %s; write a whole number such as 200000", key, v.text)
	default:
		*into = int(min(n, math.MaxInt32))
	}
}

// interval is a duration for which zero means never.
func (c *checker) interval(key string, v value, into *time.Duration) {
	if v.isNever() {
		*into = 0
		return
	}
	c.duration(key, v, into, day)
}

func (c *checker) duration(key string, v value, into *time.Duration, most time.Duration) {
	if !v.set {
		return
	}
	d, err := ParseDuration(v.text)
	switch {
	case err != nil:
		c.fail("%s = %s %v", key, v, err)
	case d > most:
		c.fail(`%s = %s is too long; it must be from "0s" to "%.0fh"`, key, v, most.Hours())
	case d < 0:
		c.fail(`%s = %s must be from "0s" to "%.0fh"`, key, v, most.Hours())
	default:
		*into = d
	}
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
