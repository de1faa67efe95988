package agent

import (
	"regexp"
	"slices"
	"sync"
	"time"

	"beckon/cards"
	"beckon/internal/sys/text"
)

// An outage is a run of turns that API errors have ended, with no sign of the model in between.
type outage struct {
	// At is when the latest of them failed, and Tries is how many have since the owner last spoke.
	At    time.Time `json:"at"`
	Tries int       `json:"tries"`
	// Lasting means that the error will not pass by itself.
	Lasting bool `json:"lasting,omitempty"`
	// Resets is when the usage limit that caused them ends.
	Resets time.Time `json:"resets,omitzero"`
	// Mail is what those turns left in the context, unread.
	Mail []string `json:"mail,omitempty"`
}

// lastingError knows Claude Code's names for errors, and the HTTP statuses and providers' terms that others pass on.
var lastingError = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\b(40[0-4]|413)\b|billing|payment|credit|insufficient|authenticat|oauth|` +
		`unauthori[sz]ed|forbidden|api.key|(log|sign) ?in again|invalid.request|not.found|context.(window|length)`)
})

// isLasting reports whether an API error needs the owner. One that is not known is taken to pass.
func isLasting(failure, message string) bool {
	if slices.Contains([]string{"rate_limit", "overloaded", "server_error", "max_output_tokens"}, failure) {
		return false
	}
	return lastingError().MatchString(text.Clip(failure+" "+message, 2000))
}

// outages keeps API errors from becoming a stream of notices, of wake-ups, or of copies of the same mail.
type outages struct {
	*hookRun
	state   *outage
	reports *reporter
}

func (o *outages) end() { *o.state = outage{} }

func (o *outages) forgetMail() { o.state.Mail = nil }

func (o *outages) leftInContext(l cards.Letter) bool { return slices.Contains(o.state.Mail, l.ID) }

// noteFailure tells the owner of an API error: once, and again only if it has stopped new words of theirs.
func (o *outages) noteFailure(offered []string) {
	if o.in.Failure == "" || !o.isMain() {
		return
	}
	last := *o.state
	resets := o.in.Limit.Resets
	lasting := resets.IsZero() && isLasting(o.in.Failure, o.in.LastWords)
	*o.state = outage{At: o.now, Tries: last.Tries + 1, Lasting: lasting, Resets: resets, Mail: offered}
	if last.Tries > 0 && last.Lasting == lasting && last.Resets.Equal(resets) {
		return
	}
	var facts []string
	switch {
	case len(offered) == 0 || o.in.Unattended || o.in.NoWake:
	case !resets.IsZero():
		facts = []string{"Your answer waits, and beckon tries it again then if the session is still running."}
	case lasting:
		facts = []string{"This will not pass by itself, so your answer waits. " +
			"Once it is fixed, reply here, send “resume”, or type a prompt."}
	default:
		facts = []string{"Your answer waits, and beckon will try again."}
	}
	title := "The agent has stopped on an API error: " + text.Clip(o.mask(o.in.Failure), 100)
	if !resets.IsZero() {
		title = "The agent has reached its usage limit"
		if o.in.LastWords == "" { // The client's own account is for where the limit is not shown, as on the page.
			facts = append(facts, text.Clip(o.mask(o.in.Failure), 300))
		}
	}
	o.reports.reportFailure(title, facts)
}

// ownerSpokeAgain reports whether there is mail from the owner that no failed turn has had.
func (o *outages) ownerSpokeAgain() bool {
	return slices.ContainsFunc(o.store.mailbox, func(l cards.Letter) bool { return !l.Default && !o.leftInContext(l) })
}

// worthWaking spaces out the wake-ups for mail that a failed turn has had, since each costs a request.
func (o *outages) worthWaking() bool {
	switch {
	case slices.ContainsFunc(o.store.mailbox, func(l cards.Letter) bool { return !o.leftInContext(l) }):
		return true
	case len(o.store.mailbox) == 0 || o.state.Lasting || o.now.Before(o.state.Resets):
		return false
	}
	waits := []time.Duration{0, 20 * time.Second, time.Minute, 5 * time.Minute, 15 * time.Minute}
	return o.now.Sub(o.state.At) >= waits[min(o.state.Tries, len(waits))-1]
}
