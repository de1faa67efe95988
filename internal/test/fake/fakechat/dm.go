// Package fakechat has loopback servers that stand in for the chat platforms.
// They enforce the real limits, and fail the test on a request that breaks one.
package fakechat

import (
	"cmp"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"beckon/internal/test/testkit"
)

// Message is one of the bot's messages, as the owner sees it now.
type Message struct {
	// Text is the words as they are shown, or a file's caption, and Spans is their formatting.
	ID, Text string
	Spans    []Span
	File     *File
	Topic    string
	Buttons  []Button
	Silent   bool
	// Arrived is when its first version was received.
	Arrived time.Time
	// summary is the top-level text on Slack, which is what is read back.
	summary string
}

// Button is one of a message's buttons.
type Button struct{ Label, Data string }

// Data returns the data of the button whose label starts so, or "".
func (m Message) Data(label string) string {
	if i := slices.IndexFunc(m.Buttons, func(b Button) bool { return strings.HasPrefix(b.Label, label) }); i >= 0 {
		return m.Buttons[i].Data
	}
	return ""
}

func (m Message) holds(parts []string) bool {
	return !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(m.Text, part) })
}

// Act is a person typing or tapping. By default that is the owner, in the DM.
type Act struct {
	Text string
	// Data makes it a tap on the message On. Without Data, On is the message replied to.
	Data, On string

	// Files are sent with Text as their caption. Several make an album on Telegram.
	Files []File
	// Links has the addresses that are hidden behind words of Text.
	Links map[string]string
	// Topic is where it is typed, and Quote the selected part of what it replies to, on Telegram.
	Topic, Quote string

	// Edited makes it the edit of a message that the bot never saw. Rewrite edits one that it did.
	Stranger, InGroup, Forwarded, Edited bool
	// of is the message that is changed, and was is its text until then.
	of, was string

	// Acknowledged, if set, is called when the bot acknowledges a delivery of the tap. It must not use the DM.
	Acknowledged func()
}

// Op is a kind of request that can be made to fail.
type Op int

// The kinds of request.
const (
	Send Op = iota
	Edit
	// Receive is a poll for updates, or a read of history.
	Receive
	// Upload and Download are the requests that carry a file's bytes.
	Upload
	Download
)

// Fault is a way for one request to fail.
type Fault int

// The faults.
const (
	none Fault = iota
	// RateLimit asks for a pause of a second. A request within it fails the test.
	RateLimit
	BadGateway
	// Cut drops the connection before the request takes effect, and CutAfter just after.
	Cut
	CutAfter
)

// A platform is the wire format in front of a DM.
type platform interface {
	// deliver queues or pushes an act, and returns the id of what was typed and a function that does so again.
	deliver(Act) (id string, again func())
	// listening reports whether a tap would reach the bot.
	listening() bool
	// disconnect cuts the bot's connections with no farewell.
	disconnect()
	// addRival makes the bot see what it would if another program listened with its token.
	addRival()
}

// DM is what all the fakes share: the conversation, and the faults to come.
type DM struct {
	t        testing.TB
	platform platform
	// Name is the platform's, and Config is the table that points beckon at it.
	Name, Config string
	URL          string

	mu       sync.Mutex
	lastID   int64
	messages []*Message
	// typed has the owner's messages by id, and stored their files.
	typed     map[string]Act
	stored    []File
	downloads int
	// topics has their names by id. It is nil unless the bot has them.
	topics   map[string]string
	toasts   []string
	faults   map[Op][]Fault
	pausedTo map[Op]time.Time
	// lead is how far the clock is ahead, and rejected is the text that is refused.
	lead       atomic.Int64
	rejected   string
	rejections int
	// Forgetful allows requests within a pause, as a bot that has been restarted will make.
	Forgetful bool
}

func newDM(t testing.TB, name string, p platform) *DM {
	return &DM{
		t: t, Name: name, platform: p, lastID: 100,
		typed: map[string]Act{}, faults: map[Op][]Fault{}, pausedTo: map[Op]time.Time{},
	}
}

// Each runs a test or benchmark once on each platform.
func Each[T interface {
	testing.TB
	Run(string, func(T)) bool
}](t T, run func(T, *DM)) {
	t.Run("Telegram", func(t T) { run(t, NewTelegram(t).DM) })
	t.Run("Discord", func(t T) { run(t, NewDiscord(t).DM) })
	t.Run("Slack", func(t T) { run(t, NewSlack(t).DM) })
}

// Do performs an act, and returns a function that makes the platform deliver it again.
func (d *DM) Do(a Act) (again func()) {
	_, again = d.perform(a)
	return again
}

// Tap presses, as the owner, the button whose label starts so, once the bot is listening.
func (d *DM) Tap(m Message, label string) (again func()) {
	d.t.Helper()
	if m.Data(label) == "" {
		d.t.Fatalf("no button %q on: %+v", label, m)
	}
	d.AwaitListener()
	return d.Do(Act{On: m.ID, Data: m.Data(label)})
}

// Reply types, as the owner, a reply to a message.
func (d *DM) Reply(m Message, text string) (again func()) { return d.Do(Act{On: m.ID, Text: text}) }

// Type types a bare message as the owner.
func (d *DM) Type(text string) (again func()) { return d.Do(Act{Text: text}) }

// Listening reports whether a tap would reach the bot. Discord and Slack lose one while its socket is down.
func (d *DM) Listening() bool { return d.platform.listening() }

// AwaitListener returns once the bot is listening.
func (d *DM) AwaitListener() {
	d.t.Helper()
	testkit.Eventually(d.t, "the bot to listen", d.Listening)
}

// Disconnect cuts the bot's connections with no farewell.
func (d *DM) Disconnect() { d.platform.disconnect() }

// AddRival acts as another program that listens with the bot's token. On Discord, that shows at the next tap.
func (d *DM) AddRival() { d.platform.addRival() }

// Fail makes the next requests of a kind fail, one for each fault.
func (d *DM) Fail(op Op, faults ...Fault) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.faults[op] = append(d.faults[op], faults...)
}

// Heal drops the faults that have yet to strike.
func (d *DM) Heal() {
	d.mu.Lock()
	defer d.mu.Unlock()
	clear(d.faults)
}

// Delete removes one of the bot's messages, as its owner can.
func (d *DM) Delete(m Message) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.messages = slices.DeleteFunc(d.messages, func(other *Message) bool { return other.ID == m.ID })
}

// Find returns the bot's messages that hold all the parts, oldest first.
func (d *DM) Find(parts ...string) []Message {
	d.mu.Lock()
	defer d.mu.Unlock()
	var found []Message
	for _, m := range d.messages {
		if m.holds(parts) {
			found = append(found, *m)
		}
	}
	return found
}

// Newest returns the last of the messages that Find would.
func (d *DM) Newest(parts ...string) (m Message, found bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, m := range slices.Backward(d.messages) {
		if m.holds(parts) {
			return *m, true
		}
	}
	return Message{}, false
}

// Await returns the newest message that holds all the parts, once there is one.
func (d *DM) Await(parts ...string) (m Message) {
	d.t.Helper()
	const shown = 30
	found := false
	defer func() {
		if !found {
			all := d.Find()
			d.t.Logf("the DM ends with: %+v", all[max(0, len(all)-shown):])
		}
	}()
	testkit.Eventually(d.t, "a message with "+strings.Join(parts, " and "), func() bool {
		m, found = d.Newest(parts...)
		return found
	})
	return m
}

// AwaitToasts returns what was flashed at the tappers, once n taps have been acknowledged.
func (d *DM) AwaitToasts(n int) (toasts []string) {
	d.t.Helper()
	testkit.Eventually(d.t, "taps to be acknowledged", func() bool {
		d.mu.Lock()
		defer d.mu.Unlock()
		toasts = slices.Clone(d.toasts)
		return len(toasts) >= n
	})
	return toasts
}

// The methods below are for the platforms, which hold the lock.

func (d *DM) nextID() int64 {
	d.lastID++
	return d.lastID
}

func (d *DM) message(id string) *Message {
	i, found := slices.BinarySearchFunc(d.messages, id, func(m *Message, id string) int { return compareIDs(m.ID, id) })
	if found {
		return d.messages[i]
	}
	return nil
}

// compareIDs orders any platform's message ids, which are all growing numbers.
func compareIDs(a, b string) int { return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b)) }

func (d *DM) noteAcknowledged(toast string, tell func()) {
	d.toasts = append(d.toasts, toast)
	if tell != nil {
		tell()
	}
}

// serve runs one request of a kind, with the fault that is next for it. A
// platform gives its way of asking for a pause, and the request's real effect.
func (d *DM) serve(w http.ResponseWriter, op Op, rateLimit func(), perform func(http.ResponseWriter)) {
	d.mu.Lock()
	defer d.mu.Unlock()
	fault := none
	if time.Now().Before(d.pausedTo[op]) {
		if !d.Forgetful {
			d.t.Errorf("%s: a request came during a rate limit", d.Name)
		}
		rateLimit()
		return
	}
	if next := d.faults[op]; len(next) > 0 {
		fault, d.faults[op] = next[0], next[1:]
	}
	switch fault {
	case none:
		perform(w)
	case RateLimit:
		d.pausedTo[op] = time.Now().Add(time.Second)
		rateLimit()
	case BadGateway:
		http.Error(w, "<html><body>502 Bad Gateway</body></html>", http.StatusBadGateway)
	case CutAfter:
		response := httptest.NewRecorder()
		perform(response)
		if op == Download {
			sendHalf(w, response)
		}
		panic(http.ErrAbortHandler)
	case Cut:
		panic(http.ErrAbortHandler)
	}
}

func writeJSON[T any](w http.ResponseWriter, status int, body T) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // The client may have been killed.
}

func quote(s string) []byte {
	quoted, _ := json.Marshal(s) // A string always marshals.
	return quoted
}

func signal(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}
