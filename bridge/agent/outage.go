package agent

import (
	"regexp"
	"slices"
	"strings"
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

// noteFailure tells the owner of an API error: once, and again only if it has stopped new words of theirs.
func (v *visit) noteFailure() error {
	if v.in.Failure == "" || v.in.Subagent != "" {
		return nil
	}
	last := v.state.Outage
	lasting := isLasting(v.in.Failure, v.in.LastWords)
	v.state.Outage = outage{At: v.now, Tries: last.Tries + 1, Lasting: lasting, Mail: v.state.Offered}
	if last.Tries > 0 && last.Lasting == lasting {
		return nil
	}
	notice := cards.Card{
		Kind: cards.Notice, Origin: v.origin(), Solicited: v.state.FromDM, Summary: v.wholeAnswer(),
		Title: "The agent has stopped on an API error: " + text.Clip(v.mask(v.in.Failure), 100),
	}
	switch {
	case len(v.state.Offered) == 0 || v.in.Unattended || v.in.NoWake:
	case lasting:
		notice.Facts = []string{"This will not pass by itself, so your answer waits. " +
			"Once it is fixed, reply here, send “resume”, or type a prompt."}
	default:
		notice.Facts = []string{"Your answer waits, and beckon will try again."}
	}
	return v.notify(func(tx *cards.Tx) error {
		_, err := tx.Raise(notice)
		return err
	})
}

// ownerSpokeAgain reports whether there is mail from the owner that no failed turn has had.
func (v *visit) ownerSpokeAgain() bool {
	return slices.ContainsFunc(v.mailbox, func(l cards.Letter) bool { return !l.Default && !v.state.Outage.has(l) })
}

// worthWaking keeps an outage from becoming a loop of wake-ups, each of which costs a request.
func (v *visit) worthWaking() bool {
	const longest = 15 * time.Minute
	o := v.state.Outage
	switch {
	case slices.ContainsFunc(v.mailbox, func(l cards.Letter) bool { return !o.has(l) }):
		return true
	case len(v.mailbox) == 0 || o.Lasting:
		return false
	}
	waits := []time.Duration{0, 20 * time.Second, time.Minute, 5 * time.Minute, longest}
	return v.now.Sub(o.At) >= waits[min(o.Tries, len(waits))-1]
}

func (o outage) has(l cards.Letter) bool { return slices.Contains(o.Mail, l.ID) }

// writeReminder stands in for a letter that is in the context already.
func writeReminder(l cards.Letter, command string) string {
	return strings.Join([]string{
		"[beckon] Mail " + l.ID + ", above, still stands: an API error ended the turn that it came in. Act on it now.",
		"Check it with: " + command + " show " + l.Card.ID,
	}, "\n")
}
