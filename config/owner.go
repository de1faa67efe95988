package config

import (
	"strconv"
	"strings"
)

const digits = "0123456789"

// bareID takes an id out of a mention, which is how Slack and Discord let it be copied.
func bareID(v value) string { return strings.TrimSuffix(strings.TrimLeft(v.text, "<@!"), ">") }

func (c *checker) memberID(key string, v value) string {
	if v.text == "" {
		return ""
	}
	if !isMemberID(bareID(v)) {
		c.fail("%s = %s is not a member id such as \"U4242\", and a name will not do; "+
			"remove it, and `beckon setup slack` will find yours", key, v)
		return ""
	}
	return strings.ToUpper(bareID(v))
}

// isMemberID tells an id from a name that starts with U or W. Most ids go on with a digit.
// Older ones may have none, but those have nine characters, and Slack shows them in capitals.
func isMemberID(typed string) bool {
	id := strings.ToUpper(typed)
	switch {
	case len(id) < 2 || id[0] != 'U' && id[0] != 'W' || strings.Trim(id, "ABCDEFGHIJKLMNOPQRSTUVWXYZ"+digits) != "":
		return false
	case strings.ContainsAny(id[1:2], digits):
		return true
	}
	return typed == id && len(id) >= 9
}

func (c *checker) userID(key string, v value) int64 {
	if v.text == "" || v.text == "0" {
		return 0
	}
	typed := bareID(v)
	id, err := strconv.ParseInt(typed, 10, 64)
	// A number that starts with + or 0 is a telephone's, and a decimal one has lost digits.
	if err != nil || id <= 0 || v.decimal && id > 1<<53 || typed != strconv.FormatInt(id, 10) {
		c.fail("%s = %s is not a numeric user id such as 4242, and a name, phone number or group will not do; "+
			"remove it, and `beckon setup` will find yours", key, v)
		return 0
	}
	return id
}
