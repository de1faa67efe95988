package cards

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"beckon/internal/sys/bell"
	"beckon/internal/sys/lockfile"
)

// Link is what the server keeps about one chat. Other processes read its health from here.
type Link struct {
	Address string `json:"address"`
	Name    string `json:"name"`
	// Since is when the chat was first served. What was typed before that is no reply.
	Since time.Time `json:"since"`
	// Bookmark is how far the chat's history has been read, in the platform's own terms.
	Bookmark string `json:"bookmark,omitempty"`

	// Receiving means that events are arriving, as was last confirmed at Heard. If not, Problem says why.
	Receiving bool      `json:"receiving"`
	Heard     time.Time `json:"heard,omitzero"`
	Problem   string    `json:"problem,omitempty"`
	// SendProblem is why the latest send failed, until one succeeds.
	SendProblem string `json:"send_problem,omitempty"`
	// Rival is when another program was last seen listening with the same token.
	Rival time.Time `json:"rival,omitzero"`

	// Active is when the owner last wrote or tapped here, or was last pushed to.
	Active time.Time `json:"active,omitzero"`
	// Warned is when the owner was last told that taps may have been missed.
	Warned time.Time `json:"warned,omitzero"`
}

// Claim makes the caller the one process that listens to the chats and applies deadlines.
func (s *Store) Claim() (release func(), err error) {
	// The short wait outlasts a command that is only checking whether the lock is held.
	release, err = lockfile.Acquire(s.serverLock(), 500*time.Millisecond)
	if errors.Is(err, lockfile.ErrBusy) {
		return nil, fmt.Errorf("another `beckon serve` or `beckon setup` is already running for %s; stop it first "+
			"(if it is the service: `beckon service uninstall`)", s.dir)
	}
	return release, err
}

// Serving reports whether some process holds the claim.
func (s *Store) Serving() bool { return lockfile.Held(s.serverLock()) }

// Watch calls changed whenever there may be something new to send, until ctx ends.
func (s *Store) Watch(ctx context.Context, changed func()) error {
	return bell.Watch(ctx, s.serverBell(), changed)
}

func (s *Store) serverLock() string { return filepath.Join(s.dir, "serve.lock") }
func (s *Store) serverBell() string { return filepath.Join(s.dir, "bell", "serve") }

// StartServing records the server's build and its chats, each given by address and name. From then
// on cards are queued for those chats. One that is new gets the cards that have been open since recently.
func (tx *Tx) StartServing(build string, chats []Link, recently time.Time) {
	put(tx, metaBucket, "build", build)
	tx.dropAll(metaBucket, faultPrefix) // All is tried afresh, so one that stands is soon back.
	for _, old := range tx.Links() {
		if !slices.ContainsFunc(chats, func(l Link) bool { return l.Address == old.Address }) {
			tx.index(chatsBucket, old.Address, false)
			tx.dropAll(outboxBucket, old.Address+"/")
			tx.dropAll(notesBucket, old.Address+"/")
		}
	}
	for _, chat := range chats {
		link, known := get[Link](tx, chatsBucket, chat.Address)
		if !known {
			link = Link{Address: chat.Address, Name: chat.Name, Since: tx.now}
			for _, c := range tx.OpenSince(recently) {
				tx.SetQueued(chat.Address, c.ID, true)
			}
		}
		link.Receiving, link.Problem, link.SendProblem = false, "", ""
		put(tx, chatsBucket, chat.Address, link)
	}
}

// ServerBuild identifies the binary that last served.
func (tx *Tx) ServerBuild() string {
	build, _ := get[string](tx, metaBucket, "build")
	return build
}

// Links returns the chats that were last served.
func (tx *Tx) Links() []Link {
	var links []Link
	for _, chat := range tx.keys(chatsBucket, "", "") {
		if link, found := get[Link](tx, chatsBucket, chat); found {
			links = append(links, link)
		}
	}
	return links
}

// Link returns what is kept about a chat.
func (tx *Tx) Link(chat string) Link {
	link, _ := get[Link](tx, chatsBucket, chat)
	return link
}

// EditLink changes what is kept about a chat that is being served.
func (tx *Tx) EditLink(chat string, edit func(*Link)) {
	if before, known := get[Link](tx, chatsBucket, chat); known {
		link := before
		if edit(&link); link != before {
			link.Problem, link.SendProblem = tx.store.line(link.Problem), tx.store.line(link.SendProblem)
			put(tx, chatsBucket, chat, link)
		}
	}
}
