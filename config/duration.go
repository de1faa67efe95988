package config

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
)

const day = 24 * time.Hour

var errNotDuration = errors.New(`is not a duration such as "90s", "5 min" or "1h 30m"`)

// ParseDuration reads a length of time as people type it: "90s", "5 min", "1.5h", "1 hour and 30 minutes", "1d".
// Only zero needs no unit. A leading minus makes it negative, so the caller must check the range.
// The error does not repeat s: it is worded to follow it, as in `"5" has no unit`.
func ParseDuration(s string) (time.Duration, error) {
	s = strings.Join(strings.Fields(strings.ToLower(s)), " ")
	rest, negative := strings.CutPrefix(strings.TrimPrefix(s, "+"), "-")
	if rest == "" {
		return 0, errNotDuration
	}
	// A comma before three digits may group thousands, so it is no decimal mark.
	part := regexp.MustCompile(`^ ?(\d+,\d\d?|\d+\.?\d*|\.\d+) ?(?:(\pL+)(?:\.?(?:,? and|,)? |\.$|,)?|$)`)
	var sum float64
	for rest != "" {
		match := part.FindStringSubmatch(rest)
		if match == nil {
			return 0, errNotDuration
		}
		rest = rest[len(match[0]):]
		number, word := strings.Replace(match[1], ",", ".", 1), match[2]
		amount, _ := strconv.ParseFloat(number, 64) // One that is too large is infinite, and refused below.
		unit, known := durationUnit(word)
		switch {
		case word == "" && amount != 0:
			return 0, fmt.Errorf(`has no unit (did you mean "%[1]ss", "%[1]sm" or "%[1]sh"?)`, fmt.Sprintf("%.20s", s))
		case word != "" && !known:
			return 0, errNotDuration
		}
		sum += math.Round(amount * float64(unit))
	}
	if !(sum < math.MaxInt64) {
		return 0, errors.New("is too long")
	}
	if negative {
		sum = -sum
	}
	return time.Duration(sum), nil
}

func durationUnit(word string) (unit time.Duration, known bool) {
	switch word {
	case "ns":
		return time.Nanosecond, true
	case "us", "µs", "μs":
		return time.Microsecond, true
	case "ms":
		return time.Millisecond, true
	}
	switch strings.TrimSuffix(word, "s") {
	case "msec", "millisecond":
		return time.Millisecond, true
	case "", "sec", "second":
		return time.Second, true
	case "m", "min", "minute":
		return time.Minute, true
	case "h", "hr", "hour":
		return time.Hour, true
	case "d", "day":
		return day, true
	case "w", "wk", "week":
		return 7 * day, true
	}
	return 0, false
}
