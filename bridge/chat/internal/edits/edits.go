// Package edits tells the owner's edits apart, and from the other changes that platforms report in the same way.
package edits

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"sync"

	"beckon/bridge"
)

// Mark makes an event the edit of its message at a time, as the platform writes that. The ID has the words'
// digest too, since the time may be only to the second.
func Mark(in *bridge.Inbound, when string) {
	in.Edited = true
	in.ID = "edit/" + in.Message.ID + "/" + when + "/" + digest(in.Text)
}

func digest(words string) string {
	sum := sha256.Sum256([]byte(words))
	return hex.EncodeToString(sum[:8])
}

// Filter remembers the words of the latest messages in the DM. It is safe for concurrent use.
type Filter struct {
	mu     sync.Mutex
	latest []version
}

type version struct{ sender, message, words string }

// Pass hands an event to store, unless it is an edit that leaves the words as they were last stored.
func (f *Filter) Pass(in bridge.Inbound, store func(bridge.Inbound) error) error {
	if in.Tap || !in.Direct {
		return store(in)
	}
	v := version{in.Sender, in.Message.ID, digest(in.Text)}
	if in.Edited && f.has(v) {
		return nil
	}
	if err := store(in); err != nil {
		return err
	}
	f.remember(v, in.Edited)
	return nil
}

// Into is the store of Pass for typed messages, which get no toast.
func Into(inbox bridge.Inbox) func(bridge.Inbound) error {
	return func(in bridge.Inbound) error {
		_, err := inbox.Receive(in)
		return err
	}
}

func (f *Filter) has(v version) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Contains(f.latest, v)
}

func (f *Filter) remember(v version, isEdit bool) {
	const most = 200
	f.mu.Lock()
	defer f.mu.Unlock()
	i := slices.IndexFunc(f.latest, func(old version) bool {
		return old.sender == v.sender && old.message == v.message
	})
	switch {
	case i < 0:
		f.latest = append(f.latest[max(len(f.latest)+1-most, 0):], v)
	case isEdit: // An original that is delivered again is older than its edit.
		f.latest[i] = v
	}
}
