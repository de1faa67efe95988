package httpapi

import (
	"net/http"
	"sync"
	"time"
)

// A clock knows how far the platform's time is ahead of this machine's, from the Date of each response.
// One response gives that to within a second and the length of the request, and more of them narrow it.
type clock struct {
	mu          sync.Mutex
	known       bool
	least, most time.Duration
}

func (c *clock) observe(response *http.Response, sent, received time.Time) {
	date, err := http.ParseTime(response.Header.Get("Date"))
	if err != nil {
		return
	}
	least, most := date.Sub(received), date.Add(time.Second).Sub(sent)
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.known && least <= c.most && c.least <= most { // Else one of the clocks has been set.
		least, most = max(least, c.least), min(most, c.most)
	}
	c.known, c.least, c.most = true, least, most
}

// lead is zero for as long as the clocks may agree.
func (c *clock) lead() time.Duration {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.least <= 0 && 0 <= c.most {
		return 0
	}
	return c.least
}

// LocalTime returns what this machine's clock showed at a time of the platform's.
func (c Client) LocalTime(theirs time.Time) time.Time { return theirs.Add(-c.clock.lead()) }

// PlatformTime is the reverse of LocalTime.
func (c Client) PlatformTime(ours time.Time) time.Time { return ours.Add(c.clock.lead()) }
