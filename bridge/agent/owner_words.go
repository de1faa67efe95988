package agent

import (
	"cmp"
	"strings"

	"beckon/bridge/agent/internal/phase"
	"beckon/cards"
	"beckon/detect/prose"
	"beckon/detect/shell"
	"beckon/detect/watch"
	"beckon/internal/sys/redact"
	"beckon/internal/sys/text"
)

// offerMail adds the mail to the response. What the owner wrote or chose in it widens the task.
func (h *handler) offerMail() {
	letters := h.mail.offer()
	for i, l := range letters {
		letters[i].Text = h.hideSecrets(cards.OwnWords(l.Text))
	}
	h.reports.noteMail(letters)
	h.scope.extendRequest(letters)
	wakes := h.in.Moment != Prompted && !h.phase.Is(phase.Running)
	for _, l := range letters {
		if l.Default || l.Text == "" && l.Card.Kind != cards.Decision {
			continue
		}
		option, _ := l.Card.Option(l.Option)
		h.observe(watch.Entry{
			Kind: watch.Mail, By: watch.Owner, Text: cmp.Or(l.Text, option.Label), Question: wordsOf(l.Card),
			Wakes: wakes, Unsure: !mayAnswer(l),
		})
		wakes = false
	}
}

// wordsOf returns what a yes on a card agrees to. It is "" for a message that replies to none.
func wordsOf(c cards.Card) string {
	switch {
	case c.Kind == cards.Decision:
		return strings.TrimSpace(c.Summary + "\n" + c.Title)
	case c.Kind == cards.Notice && (c.Summary != "" || c.Solicited):
		return c.Summary
	}
	return string(c.Kind) // The words are beckon's own, or a dialog's, which mail does not answer.
}

// hideSecretsInPrompt also notes, at a stop, whether the next words may be a secret.
func (h *handler) hideSecretsInPrompt() {
	const longest = 300
	switch {
	case !h.isMain():
	case h.in.Moment == Prompted:
		h.in.Prompt = h.hideSecrets(h.in.Prompt)
		h.state.AskedFor = ""
	case h.in.Moment == Stopping:
		h.state.AskedFor = ""
		if line := shell.LastLine(shell.Ends(h.in.LastWords)); prose.SpeaksOfSecret(line) {
			h.state.AskedFor = text.ClipMiddle(h.mask(line), longest)
		}
	}
}

// hideSecrets masks what has no shape that a rule knows, before any part can store it: the reply to a request for
// a secret, and the passwords in the project's own files. The agent itself gets the words as they were typed.
func (h *handler) hideSecrets(words string) string {
	const longestReply = 4000
	if h.state.AskedFor != "" && len(words) <= longestReply && !prose.SaysNothing(words) {
		words = redact.MaskAnswer(h.state.AskedFor, words)
	}
	return h.hidePasswords(words)
}
