package bridge

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"beckon/cards"
	"beckon/internal/sys/text"
)

// brand starts every card's message.
const brand = "beckon"

// The actions of a card's buttons that are not options.
const (
	done     = "done"
	showAll  = "all"
	showDiff = "diff"
	unmask   = "unmask"
	dismiss  = "close"
)

// targetsOf lists the buttons that the card may show. A post has a token for each, so the list only ever grows.
func targetsOf(card cards.Card) (targets []Target) {
	for _, option := range card.Options {
		targets = append(targets, Target{Card: card.ID, Option: option.Key})
	}
	switch {
	case card.Diff != "":
		targets = append(targets, Target{Card: card.ID, Action: showDiff})
	case card.Kind != cards.Dialog:
	case card.Prompt.Multiple:
		targets = append(targets, Target{Card: card.ID, Action: done})
	case card.Prompt.Grants:
		targets = append(targets, Target{Card: card.ID, Action: showAll})
	}
	if card.CanUnmask() {
		targets = append(targets, Target{Card: card.ID, Action: unmask})
	}
	if card.Steered() {
		targets = append(targets, Target{Card: card.ID, Action: dismiss})
	}
	return targets
}

// A view is all that goes into a card's message in one chat.
type view struct {
	card    cards.Card
	session cards.Session
	post    Post
	info    Info
	// machine is the one that raised a mirror. host is this one's name on a relay.
	machine cards.Machine
	host    string
	// now is in the owner's zone.
	now time.Time

	// room is the most that one piece of foreign text may take. The flags say what had to be cut to fit it.
	room           int
	cut, detailCut bool
}

// render shows the card as it stands. What the agent wrote is shortened until
// the message fits; the options, the state and the id always survive.
func (v view) render() Message {
	const shortest = 4
	m := Message{Silent: v.post.Silent}
	for v.room = v.info.Limit; v.room >= shortest; v.room = v.room * 3 / 4 {
		v.cut, v.detailCut = false, false
		m.Text = strings.Join(slices.Concat(v.body(), []string{""}, v.state()), "\n") + " #" + v.card.ID
		if v.info.fits(m.Text) {
			break
		}
	}
	if !v.takesAnswer() {
		return m
	}
	for i, target := range targetsOf(v.card) {
		label := v.tick(target.Option) + labelOf(v.card, target.Option)
		switch {
		case target.Action == done:
			label = "Done"
		case target.Action == showDiff:
			label = "Show diff"
		case target.Action == unmask:
			label = "Show unmasked"
		case target.Action == dismiss:
			label = "Close"
		case target.Action == showAll && v.detailCut:
			label = "Show all"
		case target.Action == showAll:
			continue
		}
		m.Buttons = append(m.Buttons, Button{Label: label, Token: v.post.Tokens[i]})
	}
	return m
}

func (v *view) takesAnswer() bool {
	return v.card.Status == cards.StatusOpen && v.card.Decided().IsZero()
}

func (v *view) tick(key string) string {
	if v.card.Kind == cards.Dialog && slices.Contains(v.card.Prompt.Picked, key) {
		return "✓ "
	}
	return ""
}

// fit gives a piece of foreign text one line, so that none of it can pose as a line of beckon's.
func (v *view) fit(s string, most int) string {
	s, most = text.Line(s), min(most, v.room)
	v.cut = v.cut || text.Len(s) > most
	return text.Clip(s, most)
}

func (v *view) body() []string {
	const titleLen, roomPerFact = 300, 40
	card := v.card
	lines := []string{v.header(), v.fit(card.Title, titleLen)}
	if card.Origin.Task != "" {
		lines = append(lines, "Task: "+v.fit(card.Origin.Task, v.room))
	}
	lines = append(lines, v.summary()...)
	shown := min(len(card.Facts), 3+v.room/roomPerFact)
	for _, fact := range card.Facts[:shown] {
		lines = append(lines, "• "+v.fit(fact, v.room))
	}
	if card.Kind == cards.Dialog && card.Prompt.Detail != "" {
		lines = append(lines, v.detail()...)
	}
	for i, o := range card.Options {
		if !v.takesAnswer() {
			break
		}
		line := fmt.Sprintf("%d %s%s", i+1, v.tick(o.Key), v.fit(o.Label, v.room))
		if o.Key == card.Recommend {
			line += " (recommended)"
		}
		if o.Consequence != "" {
			line += ": " + v.fit(o.Consequence, v.room)
		}
		lines = append(lines, line)
	}
	if v.cut || shown < len(card.Facts) {
		lines = append(lines, "(Shortened. In full: beckon show "+card.ID+")")
	}
	return lines
}

func (v *view) header() string {
	o := v.card.Origin
	if v.card.Remote == nil && v.host != "" {
		o.Host = v.host
	}
	parts := []string{brand, place(o), o.Host, strings.TrimSpace(o.Agent + " " + shortID(o.Session))}
	if v.card.Urgency.Rank() > cards.Normal.Rank() {
		parts = append(parts, string(v.card.Urgency)+" urgency")
	}
	return strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), " · ")
}

// summary keeps its lines, each marked as a quotation. Of long last words it keeps the end, where a question would be.
func (v *view) summary() (lines []string) {
	summary := v.card.Summary
	if text.Len(summary) > v.room {
		v.cut = true
		if v.card.Kind == cards.Notice {
			summary = text.ClipMiddle(summary, v.room)
		} else {
			summary = text.Clip(summary, v.room)
		}
	}
	for line := range strings.Lines(summary) {
		line = strings.TrimRight(line, " \n")
		if line != "" {
			lines = append(lines, "» "+line)
		}
	}
	return lines
}

// detail shows what would be allowed, character for character, and says wherever it cannot.
func (v *view) detail() []string {
	p := v.card.Prompt
	lines := []string{"", text.Clip(p.Detail, v.room), ""}
	if count := strings.Count(p.Detail, "\n") + 1; count > 1 {
		lines[0] = fmt.Sprintf("\n%d lines:", count)
	}
	v.detailCut = p.Cut || text.Len(p.Detail) > v.room
	if v.detailCut {
		lines = append(lines, "⚠ This was cut short, and Allow allows all of it. Tap Show all for the rest.")
	}
	if p.SecretFile {
		lines = append(lines, "⚠ Values of a file meant for secrets are shown only in the agent's terminal.")
	}
	if p.Masked {
		lines = append(lines, "⚠ Parts were masked because they look like secrets or are invisible, "+
			"and Allow allows them. Show unmasked sends them to this chat.")
	}
	return lines
}
