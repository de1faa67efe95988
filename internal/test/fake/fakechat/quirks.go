package fakechat

import (
	"net/http"
	"strings"
	"time"
)

// SetClock puts the platform's clock ahead of this machine's, or behind it. Call it before the bot connects.
func (d *DM) SetClock(lead time.Duration) { d.lead.Store(int64(lead)) }

func (d *DM) now() time.Time { return time.Now().Add(time.Duration(d.lead.Load())) }

// dated gives each response the platform's time.
func (d *DM) dated(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if d.lead.Load() != 0 {
			w.Header().Set("Date", d.now().UTC().Format(http.TimeFormat))
		}
		next.ServeHTTP(w, r)
	})
}

// Reject makes the platform refuse, as a bad request, each send or edit whose text holds part. "" ends that.
func (d *DM) Reject(part string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.rejected = part
}

// Rejections counts the requests that were refused so.
func (d *DM) Rejections() int {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.rejections
}

func (d *DM) rejects(text string) bool {
	if d.rejected == "" || !strings.Contains(text, d.rejected) {
		return false
	}
	d.rejections++
	return true
}
