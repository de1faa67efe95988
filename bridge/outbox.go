package bridge

import (
	"fmt"
	"slices"

	"beckon/cards"
	"beckon/internal/records"
)

// A chat is named by its address, which changes with the bot or its owner.
// Message ids and button tokens mean nothing outside their own chat.

// Post is how far one card has got in one chat.
type Post struct {
	// Tokens has one secret per option, for its button. It is stored before the first send.
	Tokens []string `json:"tokens,omitempty"`
	// Tries counts the sends begun. More tries than Messages means that the chat may hold a copy unknown to us.
	Tries    int      `json:"tries,omitempty"`
	Messages []Posted `json:"messages,omitempty"`
	// Silent is how the card was sent. Wanted means that the owner asked for it, so nothing may hold it back.
	Silent bool `json:"silent,omitempty"`
	Wanted bool `json:"wanted,omitempty"`
	// Waited means that it was held back, so it is owed however old it is by then.
	Waited bool `json:"waited,omitempty"`
	// Announced means that one push has told of it along with others.
	Announced bool `json:"announced,omitempty"`
	Reminded  bool `json:"reminded,omitempty"`
	// TapInDoubt means that the deadline passed in a gap that may have lost a tap. OfferedAgain means that
	// it was postponed for that, and WantsCopy that the card has yet to be sent anew.
	TapInDoubt   bool `json:"tap_in_doubt,omitempty"`
	OfferedAgain bool `json:"offered_again,omitempty"`
	WantsCopy    bool `json:"wants_copy,omitempty"`
	// Undecided has the words on a permission that wait for Allow or Deny.
	Undecided []Parked `json:"undecided,omitempty"`
	// Extras has the tokens of the buttons that only some states of a card show, by action.
	Extras map[string]string `json:"extras,omitempty"`
	// Cuts has where each part of a long body ends. Those go before the card's own message, which has the rest.
	// Parts counts the ones that have been sent. AsFile means that the body is too long even for that.
	Cuts   []int `json:"cuts,omitempty"`
	Parts  int   `json:"parts,omitempty"`
	AsFile bool  `json:"as_file,omitempty"`
	// FileQueued and WholeQueued mean that notes have taken over the card's file, and all of its words.
	FileQueued  bool `json:"file_queued,omitempty"`
	WholeQueued bool `json:"whole_queued,omitempty"`
	// Shown is the card's revision that the chat is up to date with.
	Shown int `json:"shown,omitempty"`
}

// Note is a message of beckon's own that waits to be sent, such as why a reply did nothing.
type Note struct {
	// ID is set by the store.
	ID      string   `json:"id"`
	Text    string   `json:"text"`
	Buttons []Button `json:"buttons,omitempty"`
	Silent  bool     `json:"silent,omitempty"`
	// Prompted means that it answers what the owner has just done, so no quiet rule holds it back.
	Prompted bool `json:"prompted,omitempty"`
	// Replaces is the message to edit, instead of sending a new one.
	Replaces string `json:"replaces,omitempty"`
	// Card is where replies to the note go, or else About.
	Card  string  `json:"card,omitempty"`
	About Subject `json:"about,omitzero"`
	// Topic is where it goes. By default that is the topic of Session, or else of the card's session.
	Topic   string `json:"topic,omitempty"`
	Session string `json:"session,omitempty"`
	// More follows Text. A note may be of any length: it goes in parts, with its buttons on the last, or as a file.
	More []Piece `json:"more,omitempty"`
	// File is sent with the note, which then has no buttons.
	File *cards.File `json:"file,omitempty"`

	// FileName is what More is called if it goes as a file, and AsFile means that it does. NoFile means that it cannot.
	FileName string `json:"file_name,omitempty"`
	AsFile   bool   `json:"as_file,omitempty"`
	NoFile   bool   `json:"no_file,omitempty"`
	// Parts counts those that have been sent.
	Parts int `json:"parts,omitempty"`
}

// A Piece is some lines of a note.
type Piece struct {
	Kind PieceKind `json:"kind,omitempty"`
	Text string    `json:"text"`
	// Language names the syntax of Literal text.
	Language string `json:"language,omitempty"`
}

// PieceKind says whose words a piece has, and so how it is shown.
type PieceKind string

// The kinds of piece.
const (
	// OwnWords is beckon's.
	OwnWords PieceKind = ""
	// Said is someone else's words, quoted as they are. Prose is an agent's Markdown, quoted and formatted.
	Said  PieceKind = "said"
	Prose PieceKind = "prose"
	// Literal is a command, a diff or a file's text, in a code block.
	Literal PieceKind = "literal"
)

// Outbox returns the cards that a chat may not be up to date with, oldest first.
func (tx Tx) Outbox(chat string) []cards.Card {
	return tx.Cards(tx.Records().Keys(records.Outbox, chat+"/", ""))
}

// SetQueued puts a card in a chat's outbox or takes it out.
func (tx Tx) SetQueued(chat, card string, queued bool) {
	db := tx.Records()
	db.Index(records.Outbox, chat+"/"+card, queued)
	if queued {
		db.RingServer()
	}
}

// Post returns a card's state in a chat, which is zero before the first send.
func (tx Tx) Post(chat, card string) Post {
	p, _ := records.Get[Post](tx.Records(), records.Posts, card+"/"+chat)
	return p
}

// SavePost stores a card's state in a chat.
func (tx Tx) SavePost(chat, card string, p Post) {
	records.Put(tx.Records(), records.Posts, card+"/"+chat, p)
}

// AddNote queues a note for a chat.
func (tx Tx) AddNote(chat string, n Note) {
	db := tx.Records()
	n.Text, n.More = db.Clean(n.Text), slices.Clone(n.More)
	for i, piece := range n.More {
		n.More[i].Text = db.Clean(piece.Text)
	}
	tx.addMaskedNote(chat, n)
}

// addMaskedNote is AddNote for what comes from a stored card, and must be shown just as it is there.
func (tx Tx) addMaskedNote(chat string, n Note) {
	n.ID = fmt.Sprintf("%020d", tx.Records().Count("notes"))
	tx.saveNote(chat, n)
}

func (tx Tx) saveNote(chat string, n Note) {
	db := tx.Records()
	records.Put(db, records.Notes, chat+"/"+n.ID, n)
	db.RingServer()
}

// Notes returns a chat's queued notes, oldest first.
func (tx Tx) Notes(chat string) []Note {
	db := tx.Records()
	var notes []Note
	for _, id := range db.Keys(records.Notes, chat+"/", "") {
		if n, found := records.Get[Note](db, records.Notes, chat+"/"+id); found {
			n.ID = id
			notes = append(notes, n)
		}
	}
	return notes
}

// DropNote removes a note from the queue.
func (tx Tx) DropNote(chat, id string) { tx.Records().Delete(records.Notes, chat+"/"+id) }

// FirstSight records an event and reports whether it is new. Because it shares
// the transaction with the event's effect, an event sent twice acts once.
func (tx Tx) FirstSight(chat, event string) bool {
	db := tx.Records()
	if db.Has(records.Seen, chat+"/"+event) {
		return false
	}
	records.Put(db, records.Seen, chat+"/"+event, true)
	db.PruneLater(records.Seen, chat+"/"+event, tx.Now())
	return true
}
