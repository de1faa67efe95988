package bridge

import (
	"crypto/rand"
	"strings"
	"time"

	"beckon/internal/records"
)

// This file is the router's side of `beckon doctor --live`. The doctor sends test messages but never listens, so the
// router stays the one reader of each chat. It learns of them from the store, and so knows them after the test too.

// Wanted is what a test message asks the owner for.
type Wanted string

// What a test message can ask for. One that is only to be looked at asks for nothing.
const (
	WantTap   Wanted = "tap"
	WantReply Wanted = "reply"
	WantFile  Wanted = "file"
	// WantTopic is a message in the test message's topic, which need not be a reply.
	WantTopic Wanted = "topic"
)

// The owner is asked to type ProbeWord, and then to edit it into ProbeEdit. Other words may be meant for an agent.
const (
	ProbeWord = "pear"
	ProbeEdit = "plum"
)

// A Probe is one test message, and what has come of it. It holds none of the owner's words.
type Probe struct {
	// Tag ends the message's text and starts its buttons' tokens. That names it even if its id was never learned.
	Tag   string `json:"tag"`
	Wants Wanted `json:"wants,omitempty"`

	// Got is the owner's latest act that was what it asked for, and Edited says that they then made the edit.
	Got    *ProbeAct `json:"got,omitempty"`
	Edited bool      `json:"edited,omitempty"`
	// Miss says why the latest act that may have been meant for it did not count.
	Miss string `json:"miss,omitempty"`
}

// ProbeAct is the facts of a tap or a message, as the chat reported them.
type ProbeAct struct {
	// On is the id of the message that was tapped or replied to, and Quoted says that its text came too.
	On     string `json:"on,omitempty"`
	Quoted bool   `json:"quoted,omitempty"`
	Token  string `json:"token,omitempty"`
	Topic  string `json:"topic,omitempty"`
	// File has no name.
	File Attachment `json:"file,omitzero"`
}

// A trial is the stretch of a chat in which a message that names nothing may be meant for a test.
type trial struct {
	// After is the order of its first test message, and Tag is its latest.
	After int64     `json:"after"`
	Tag   string    `json:"tag"`
	Until time.Time `json:"until"`
}

func probeKey(chat, ref string) string { return "probe/" + chat + "/" + ref }
func tagRef(tag string) string         { return "tag/" + tag }

const trialRef = "trial"

func putProbeRecord[T any](tx Tx, chat, ref string, record T) {
	db, key := tx.Records(), probeKey(chat, ref)
	if !db.Has(records.Meta, key) {
		db.PruneLater(records.Meta, key, db.Now)
	}
	records.Put(db, records.Meta, key, record)
}

// NewProbe records a test message that is about to be sent, in a topic if one is given.
func (tx Tx) NewProbe(chat string, wants Wanted, topic string) Probe {
	const tagLen = 12
	p := Probe{Tag: strings.ToLower(rand.Text()[:tagLen]), Wants: wants}
	tx.saveProbe(chat, p)
	if topic != "" {
		putProbeRecord(tx, chat, topicRef(topic), p.Tag)
	}
	return p
}

// Sign ends a test message's text with its tag.
func (p Probe) Sign(words string) string { return words + "\n\nbeckon test " + p.Tag }

// Button returns one for the test message. Name tells it from the others.
func (p Probe) Button(name string) Button { return Button{Label: name, Token: p.Tag + "-" + name} }

// ProbeSent records which message a probe became. Until a time, the router then guesses at nothing typed after it.
func (tx Tx) ProbeSent(chat string, p Probe, sent Posted, until time.Time) {
	t := tx.trialIn(chat)
	if t.Until.Before(tx.Now()) {
		t.After = sent.Order
	}
	putProbeRecord(tx, chat, trialRef, trial{After: t.After, Tag: p.Tag, Until: until})
	if sent.ID != "" {
		putProbeRecord(tx, chat, messageRef(sent.ID), p.Tag)
		tx.recordMessage(chat, chatEntry{Order: sent.Order})
	}
}

// EndProbes says when the owner can no longer be answering a test.
func (tx Tx) EndProbes(chat string, at time.Time) {
	if t := tx.trialIn(chat); t.Tag != "" {
		t.Until = at
		putProbeRecord(tx, chat, trialRef, t)
	}
}

// Probe returns a test message by its tag.
func (tx Tx) Probe(chat, tag string) (p Probe, found bool) {
	return records.Get[Probe](tx.Records(), records.Meta, probeKey(chat, tagRef(tag)))
}

func (tx Tx) saveProbe(chat string, p Probe) { putProbeRecord(tx, chat, tagRef(p.Tag), p) }

// probeAt returns the test message that a message or a topic belongs to.
func (tx Tx) probeAt(chat, ref string) (p Probe, found bool) {
	tag, _ := records.Get[string](tx.Records(), records.Meta, probeKey(chat, ref))
	return tx.Probe(chat, tag)
}

func (tx Tx) trialIn(chat string) trial {
	t, _ := records.Get[trial](tx.Records(), records.Meta, probeKey(chat, trialRef))
	return t
}
