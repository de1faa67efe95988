// Package cards holds what beckon asks the owner, what the owner answers, and
// the store where every beckon process meets.
//
// A program that only wants an answer needs [Open], [Store.Raise] and
// [Store.Await]. The hooks and the router work on a [Tx].
package cards

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Kind says why a card exists.
type Kind string

// The kinds of card.
const (
	// Decision is a question that an agent or a program asked.
	Decision Kind = "decision"
	// Alert is trouble that beckon noticed.
	Alert Kind = "alert"
	// Dialog mirrors a prompt that the agent's client is showing.
	Dialog Kind = "dialog"
	// Notice asks nothing and is never open, but a reply to it reaches its session.
	Notice Kind = "notice"
)

// Status is where a card is in its life. It leaves StatusOpen once and for good.
type Status string

// The statuses of a card.
const (
	StatusOpen      Status = "open"
	StatusAnswered  Status = "answered"
	StatusExpired   Status = "expired"
	StatusCancelled Status = "cancelled"
	// StatusNoted is the only status of a Notice.
	StatusNoted Status = "noted"
)

// Urgency orders the cards that wait to be sent. A critical card never waits.
type Urgency string

// The urgencies, from the lowest.
const (
	Low      Urgency = "low"
	Normal   Urgency = "normal"
	High     Urgency = "high"
	Critical Urgency = "critical"
)

var urgencies = []Urgency{Low, Normal, High, Critical}

// Rank is higher for a more urgent card, and negative for an unknown urgency.
func (u Urgency) Rank() int { return slices.Index(urgencies, u) }

// Card is one question or alert, with all that has been said on it.
type Card struct {
	// ID is short, always holds a digit, and is never used again. The store sets it.
	ID      string   `json:"id"`
	Kind    Kind     `json:"kind"`
	Title   string   `json:"title"`
	Summary string   `json:"summary,omitempty"`
	Facts   []string `json:"facts,omitempty"`
	// Options is empty for a free-text question.
	Options []Option `json:"options"`
	// Recommend and Default are keys of Options.
	Recommend string  `json:"recommend,omitempty"`
	Default   string  `json:"default,omitempty"`
	Urgency   Urgency `json:"urgency"`
	// Deadline is when the default applies. The owner's text on the card lifts it.
	Deadline time.Time `json:"deadline,omitzero"`
	Origin   Origin    `json:"origin"`
	// Prompt is set on a Dialog.
	Prompt *Prompt `json:"dialog,omitempty"`
	// Topic says what an Alert is about, if not a loop. Diff is a change that the owner can ask to see.
	Topic string `json:"topic,omitempty"`
	Diff  string `json:"diff,omitempty"`
	// Solicited marks a card that answers something the owner has just done, and that they are waiting for.
	Solicited bool `json:"solicited,omitempty"`
	// Asks marks a Notice whose last words are a question.
	Asks bool `json:"asks,omitempty"`
	// Report is set on the Notice of a turn's end.
	Report *Report `json:"report,omitempty"`
	// Failed marks the Notice of a turn that an error ended. Its Title names the error.
	Failed bool `json:"failed,omitempty"`
	// Limit is set on the Notice of a usage limit.
	Limit Limit `json:"limit,omitzero"`
	// File is sent to the owner with a Notice.
	File *File `json:"file,omitempty"`
	// Errand is set on the Notice that answers one, and For names the chat where the owner asked.
	Errand ErrandKind `json:"errand,omitempty"`
	For    string     `json:"for,omitempty"`
	// Ticket is that errand's.
	Ticket string `json:"ticket,omitempty"`

	// The store sets the fields below.

	Status  Status    `json:"status"`
	Created time.Time `json:"created"`
	Closed  time.Time `json:"closed,omitzero"`
	// Answer is set once the card is answered or expired.
	Answer *Answer `json:"answer,omitempty"`
	// Outcome is the latest on the card: why it was cancelled, or how the trouble went on.
	Outcome string `json:"outcome,omitempty"`
	// Worked is set while Outcome says whether the owner's answer to an alert ended the trouble.
	Worked *bool `json:"worked,omitempty"`
	// Mail is all that the asker is to be told, oldest first.
	Mail []Mail `json:"mail,omitempty"`
	// Sent has an entry for each chat that has shown the card.
	Sent []Delivery `json:"sent,omitempty"`
	// Revision grows whenever the card's messages need an edit.
	Revision int `json:"revision"`
	// Remote is set if another machine raised the card, and decides it.
	Remote *Remote `json:"remote,omitempty"`
	// Mirror is set on the notice for a command that came from a hub. It is the id of the hub's own notice.
	Mirror string `json:"mirror,omitempty"`
}

// TopicScope is the Topic of an alert about drift, and Revert is the key of its option that undoes the change.
const (
	TopicScope = "scope"
	Revert     = "revert"
)

// Delivery says when and where a card was sent.
type Delivery struct {
	Via string    `json:"via"`
	At  time.Time `json:"at"`
	// Silent means that no push told the owner.
	Silent bool `json:"silent,omitempty"`
}

// Option is one choice on a card.
type Option struct {
	Key         string `json:"key"`
	Label       string `json:"label"`
	Consequence string `json:"consequence,omitempty"`
	// Halts makes the owner's choice of this option halt the session.
	Halts bool `json:"halts,omitempty"`
}

// Origin says where a card came from, and so where its mail goes.
type Origin struct {
	Host   string `json:"host,omitempty"`
	Repo   string `json:"repo,omitempty"`
	Branch string `json:"branch,omitempty"`
	// Dir is the working folder, free of links. It is never sent to a chat.
	Dir string `json:"dir,omitempty"`
	// Depth is how many folders Dir lies below the top of its repository.
	Depth int    `json:"depth,omitempty"`
	Agent string `json:"agent,omitempty"`
	// Session is empty when a script or a program asked.
	Session  string `json:"session,omitempty"`
	Subagent string `json:"subagent,omitempty"`
	Task     string `json:"task,omitempty"`
}

// Answer is a choice, or the owner's own words.
type Answer struct {
	// Option is the key of the choice.
	Option string `json:"option,omitempty"`
	// Text is masked wherever it lasts. Its asker gets it as typed: see [Tx.AsTyped].
	Text string `json:"text,omitempty"`
	// Withheld means that one of beckon's own tokens was taken out of it.
	Withheld bool `json:"withheld,omitempty"`
	// Default marks what the deadline applied and nobody chose.
	Default bool `json:"default,omitempty"`
	// Unseen marks a default on a card that was never pushed to the owner.
	Unseen bool `json:"unseen,omitempty"`
	// Via names the surface, such as "Telegram" or ViaTerminal. A default has none.
	Via string    `json:"via,omitempty"`
	At  time.Time `json:"at"`
}

// ViaTerminal is the surface of the commands that the owner runs.
const ViaTerminal = "the terminal"

// Option returns the option with this key.
func (c Card) Option(key string) (Option, bool) {
	i := slices.IndexFunc(c.Options, func(o Option) bool { return o.Key == key })
	if i < 0 {
		return Option{}, false
	}
	return c.Options[i], true
}

// Steered reports whether the owner has replied to an open card in words that chose no option.
// They have had their say, so the card no longer waits for them, though its options can still be chosen.
func (c Card) Steered() bool { return c.Status == StatusOpen && len(c.Mail) > 0 }

// WasPushed reports whether a chat has shown the card with a sound.
func (c Card) WasPushed() bool {
	return slices.ContainsFunc(c.Sent, func(d Delivery) bool { return !d.Silent })
}

// Match returns the options that typed text names by number, key or label, in
// any letter case. There can be several: "2" may be one option's number and
// stand in another's label, such as "2 replicas".
func (c Card) Match(typed string) []Option {
	var matches []Option
	typed = bare(typed)
	number, err := strconv.Atoi(typed)
	isPosition := err == nil && number >= 1 && number <= len(c.Options)
	for i, o := range c.Options {
		byNumber := isPosition && (number == i+1 || slices.Contains(strings.Fields(o.Label), typed))
		if byNumber || typed == bare(o.Key) || typed == bare(o.Label) {
			matches = append(matches, o)
		}
	}
	return matches
}

// bare drops what a phone's keyboard adds: capitals, spaces and a final stop.
func bare(s string) string {
	return strings.ToLower(strings.Join(strings.Fields(strings.TrimRight(s, ".! \t\n")), " "))
}

func (c Card) keys() string {
	keys := make([]string, len(c.Options))
	for i, o := range c.Options {
		keys[i] = o.Key
	}
	return strings.Join(keys, ", ")
}

// CheckWhole refuses a stored card that lacks a part on which its readers rely.
func (c *Card) CheckWhole() error {
	switch {
	case c.ID == "" || c.Kind == "" || c.Status == "":
		return errors.New("it has no id, kind or status")
	case c.Kind == Dialog && c.Prompt == nil:
		return errors.New("it is a dialog with no prompt")
	case (c.Status == StatusAnswered || c.Status == StatusExpired) && c.Answer == nil:
		return errors.New("it is settled, but has no answer")
	}
	return nil
}
