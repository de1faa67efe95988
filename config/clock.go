package config

import (
	"errors"
	"regexp"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // Windows and small containers have no zone files.
)

const halfDay = day / 2

func (c *checker) hours(key string, v value, into *QuietHours) {
	if v.text == "" || v.isNever() {
		return
	}
	hours, err := parseHours(v.text)
	if err != nil {
		c.fail("%s = %s %v", key, v, err)
		return
	}
	*into = hours
}

// parseHours words its error to follow the text.
func parseHours(s string) (QuietHours, error) {
	errForm := errors.New(`is not two different times such as "22:00-07:30" or "10pm-7am"`)
	s = strings.TrimPrefix(strings.Join(strings.Fields(strings.ToLower(s)), ""), "from")
	ends := regexp.MustCompile(`[\p{Pd}−]+|to|until|till`).Split(s, -1)
	if len(ends) != 2 {
		return QuietHours{}, errForm
	}
	from, fromOK := parseClock(ends[0])
	to, toOK := parseClock(ends[1])
	// Such a span, like "10pm-7", lasts most of a day unless its ends are in different halves of the day.
	wraps := from.at%halfDay > to.at%halfDay
	switch {
	case !fromOK || !toOK:
		return QuietHours{}, errForm
	case wraps && from.hasHalf && to.eitherHalf:
		to.at = to.at%halfDay + from.otherHalf()
	case wraps && from.eitherHalf && to.hasHalf:
		from.at = from.at%halfDay + to.otherHalf()
	case from.hasHalf && to.eitherHalf, from.eitherHalf && to.hasHalf,
		from.eitherHalf && to.eitherHalf && from.at > to.at:
		return QuietHours{}, errors.New(`could be morning or evening; write it in a form such as "10pm-7am" or "22:00-07:00"`)
	}
	if from.at == to.at {
		return QuietHours{}, errForm
	}
	return QuietHours{From: from.at, To: to.at}, nil
}

// A clock is a time of day as it was written.
type clock struct {
	at time.Duration
	// hasHalf means that it said am or pm. eitherHalf means that it did not, and looks like a 12-hour time.
	hasHalf, eitherHalf bool
}

// otherHalf returns the start of the half of the day that c is not in.
func (c clock) otherHalf() time.Duration { return halfDay - c.at.Truncate(halfDay) }

// parseClock takes lower case with no spaces: "22", "22:30", "22.30", "2230", "22h30", "10:30p.m." or "noon".
func parseClock(s string) (c clock, ok bool) {
	s = strings.NewReplacer("midnight", "00:00", "noon", "12pm").Replace(s)
	match := regexp.MustCompile(`^(\d\d?)(?:[:.h]?([0-5]\d)(?::00)?)?(?:h|([ap])(?:\.?m\.?)?)?$`).FindStringSubmatch(s)
	if match == nil {
		return clock{}, false
	}
	hour, _ := strconv.Atoi(match[1])
	minute, _ := strconv.Atoi(match[2]) // None is zero.
	half := match[3]
	isPastMidnight := hour > 24 || hour == 24 && minute > 0
	if isPastMidnight || half != "" && hour > 12 {
		return clock{}, false
	}
	c.hasHalf = half != ""
	c.eitherHalf = !c.hasHalf && hour <= 12 && s[0] != '0'
	if c.hasHalf {
		hour %= 12
	}
	if half == "p" {
		hour += 12
	}
	c.at = time.Duration(hour%24)*time.Hour + time.Duration(minute)*time.Minute
	return c, true
}

func (c *checker) zone(key string, v value, into **time.Location) {
	if v.text == "" {
		return
	}
	name := zoneSpelling(v.text)
	names := []string{name, v.text}
	for area := range strings.FieldsSeq("Africa America Asia Atlantic Australia Europe Indian Pacific") {
		names = append(names, area+"/"+name) // It may be only the city.
	}
	for _, name := range names {
		if zone, err := time.LoadLocation(name); err == nil {
			*into = zone
			return
		}
	}
	c.fail(`%s = %s is not a time zone such as "Europe/Berlin"; leave it out to use this machine's`, key, v)
}

// zoneSpelling writes a name as the time zone database does. Go has no list of the names to search.
func zoneSpelling(typed string) string {
	// These are all of the database's words that are not simply capitalised.
	irregular := strings.Fields(`au es of ACT CDT CET CHAT CST EDT EET EST GB GMT HST IN LHI MDT MET MST NSW NZ PDT
		PRC PST ROC ROK SU UCT US UTC WET
		BajaNorte BajaSur ComodRivadavia DeNoronha DumontDUrville EasterIsland McMurdo`)
	name := strings.Join(strings.Fields(strings.ToLower(typed)), "_")
	name = strings.NewReplacer("_/_", "/", "_/", "/", "/_", "/").Replace(name)
	return regexp.MustCompile(`[a-z]+`).ReplaceAllStringFunc(name, func(word string) string {
		for _, spelling := range irregular {
			if strings.EqualFold(word, spelling) {
				return spelling
			}
		}
		return strings.ToUpper(word[:1]) + word[1:]
	})
}
