package learn

import (
	"errors"
	"slices"
	"strings"
	"time"

	"beckon/cards"
	"beckon/config"
	"beckon/internal/history"
	"beckon/internal/loss"
	"beckon/internal/memory"
	"beckon/internal/memory/recall"
	"beckon/internal/sys/privacy"
	"beckon/internal/turn"
)

// Lookup answers people's questions to memory.
type Lookup struct {
	StateDir string
	Config   config.Config
}

// Open returns the memory of the repository around dir, with the latest answers in it.
func (l Lookup) Open(dir string) *memory.Store {
	_ = Cards(l.StateDir, l.Config) // They stay queued, and the hooks and `serve` report the fault.
	return memory.For(l.StateDir, dir, l.Config.Secrets()...)
}

// NotKnownYet is what the owner is told where OpenWorkedIn finds nothing.
const NotKnownYet = "beckon does not know this repository yet, and macOS keeps the service out of its folder. " +
	"Start an agent there, or run `beckon recall` there once."

// OpenWorkedIn is Open for the service, and for a folder that a session or a card names. It finds the repository that
// was there at the time. It enters it only if no hook has noted it, and never where macOS would wait on a prompt.
func (l Lookup) OpenWorkedIn(dir string) (store *memory.Store, known bool) {
	_ = ServiceCards(l.StateDir, l.Config) // As in Open.
	when := l.lastWorkedIn(dir)
	store, known = memory.Noted(l.StateDir, dir, when, l.Config.Secrets()...)
	if known {
		return store, true
	}
	if privacy.Protects(dir) { // The first note of it may be later than that work.
		return memory.Noted(l.StateDir, dir, time.Now(), l.Config.Secrets()...)
	}
	return memory.At(l.StateDir, dir, when, l.Config.Secrets()...), true
}

// lastWorkedIn returns the present if no session or recent card tells.
func (l Lookup) lastWorkedIn(dir string) time.Time {
	store := cards.Open(l.StateDir)
	times := []time.Time{{}}
	_ = store.View(func(tx *cards.Tx) error { // Memory answers without it.
		for _, session := range tx.Sessions() {
			if session.Origin.Dir == dir {
				times = append(times, session.Typed, store.ActiveAt(session))
			}
		}
		for _, card := range tx.OpenSince(time.Now().Add(-24 * time.Hour)) {
			if card.Origin.Dir == dir && card.Origin.Session == "" {
				times = append(times, card.Created)
			}
		}
		return nil
	})
	last := slices.MaxFunc(times, time.Time.Compare)
	if last.IsZero() {
		return time.Now()
	}
	return last
}

// Forget removes records from memory, and the owner's words in them from cards and sessions.
func (l Lookup) Forget(store *memory.Store, ids []string) (recall.Answer, error) {
	return recall.Forget(store, ids, l.eraseWords)
}

func (l Lookup) eraseWords(records []memory.Record) (caveat string, err error) {
	var said []cards.Said
	for _, r := range records {
		if r.Source == memory.Card {
			said = append(said, cards.Said{Card: r.Ref, At: r.Time, Quote: r.Quote()})
		} else if r.Source.FromOwner() {
			said = append(said, cards.Said{Quote: r.Quote()})
		}
	}
	if len(said) == 0 {
		return "", nil
	}
	var quotes []string
	for _, words := range said {
		quotes = append(quotes, words.Quote)
	}
	err = errors.Join(
		turn.Forget(l.StateDir, quotes...), loss.Forget(l.StateDir, quotes...), history.Forget(l.StateDir, quotes...))
	if err != nil {
		return "", err
	}
	unread, err := cards.Open(l.StateDir).Forget(said...)
	switch {
	case errors.Is(err, cards.ErrUnusable): // It must not keep a wrong rule in force.
		return "Your words may still be on a card, since " + err.Error(), nil
	case len(unread) > 0:
		return "Your words stay on card " + strings.Join(unread, ", ") + ", since its asker has yet to get them.", nil
	}
	return "", err
}

// Recall implements bridge.Memory, with as much as fits a phone.
func (l Lookup) Recall(dir, words string) (string, bool, error) {
	store, known := l.OpenWorkedIn(dir)
	if !known {
		return NotKnownYet, true, nil
	}
	return forPhone(recall.Recall(store, recall.QueryFromAfar(store, words)))
}

// Brief implements bridge.Memory.
func (l Lookup) Brief(dir, path string) (string, bool, error) {
	store, known := l.OpenWorkedIn(dir)
	if !known {
		return NotKnownYet, true, nil
	}
	return forPhone(recall.Brief(store, recall.NameFromAfar(store, path)))
}

func forPhone(a recall.Answer, err error) (string, bool, error) {
	const most = 4
	for i, s := range a.Sections {
		a.Sections[i].Items = s.Items[:min(len(s.Items), most)]
	}
	return a.Text(), len(a.Sections) > 0, err
}
