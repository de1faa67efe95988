package bridge

import (
	"slices"
	"time"

	"beckon/cards"
	"beckon/internal/records"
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

// StartServing records the server's build and its chats, each given by address and name. From then
// on cards are queued for those chats. One that is new gets those that have been open since recently, and are owed.
func (tx Tx) StartServing(build string, chats []Link, recently time.Time) {
	db := tx.Records()
	isOwed := tx.owedToNewChat()
	records.Put(db, records.Meta, "build", build)
	db.ClearFaults() // All is tried afresh, so one that stands is soon back.
	for _, old := range tx.Links() {
		if !slices.ContainsFunc(chats, func(l Link) bool { return l.Address == old.Address }) {
			db.Delete(records.Chats, old.Address)
			db.DeleteAll(records.Outbox, old.Address+"/")
			db.DeleteAll(records.Notes, old.Address+"/")
		}
	}
	for _, chat := range chats {
		link, known := records.Get[Link](db, records.Chats, chat.Address)
		if !known {
			link = Link{Address: chat.Address, Name: chat.Name, Since: tx.Now()}
			for _, c := range tx.OpenSince(recently) {
				if isOwed(c) || chat.Address == RelayChat {
					tx.SetQueued(chat.Address, c.ID, true)
				}
			}
		}
		link.Receiving = false
		link.Problem, link.SendProblem = "", ""
		records.Put(db, records.Chats, chat.Address, link)
	}
}

// owedToNewChat leaves out the closed cards that an earlier server has had before the owner, on the page or in a chat.
func (tx Tx) owedToNewChat() func(cards.Card) bool {
	db := tx.Records()
	wasServed := db.Has(records.Meta, "build")
	unsent := map[string]bool{}
	for _, link := range tx.Links() {
		for _, id := range db.Keys(records.Outbox, link.Address+"/", "") {
			unsent[id] = unsent[id] || len(tx.Post(link.Address, id).Messages) == 0
		}
	}
	return func(c cards.Card) bool { return c.Status == cards.StatusOpen || !wasServed || unsent[c.ID] }
}

// ServerBuild identifies the binary that last served.
func (tx Tx) ServerBuild() string {
	build, _ := records.Get[string](tx.Records(), records.Meta, "build")
	return build
}

// Links returns the chats that were last served.
func (tx Tx) Links() []Link {
	db := tx.Records()
	var links []Link
	for _, chat := range db.Keys(records.Chats, "", "") {
		if link, found := records.Get[Link](db, records.Chats, chat); found {
			links = append(links, link)
		}
	}
	return links
}

// Link returns what is kept about a chat.
func (tx Tx) Link(chat string) Link {
	link, _ := records.Get[Link](tx.Records(), records.Chats, chat)
	return link
}

// EditLink changes what is kept about a chat that is being served.
func (tx Tx) EditLink(chat string, edit func(*Link)) {
	db := tx.Records()
	if before, known := records.Get[Link](db, records.Chats, chat); known {
		link := before
		edit(&link)
		if link != before {
			link.Problem = db.Line(link.Problem)
			link.SendProblem = db.Line(link.SendProblem)
			records.Put(db, records.Chats, chat, link)
		}
	}
}
