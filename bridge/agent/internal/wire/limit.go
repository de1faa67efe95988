package wire

import "time"

// ResetTime reads when a usage limit ends, from seconds since 1970. It is zero for a number that can be no such time,
// as one in milliseconds is. That could not be stored, and the owner would not hear that the agent has stopped.
func ResetTime(seconds int64) time.Time {
	if seconds <= 0 || seconds > time.Now().AddDate(1, 0, 0).Unix() {
		return time.Time{}
	}
	return time.Unix(seconds, 0).UTC()
}
