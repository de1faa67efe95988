package mcp

import (
	"beckon/bridge/agent/internal/letter"
	"beckon/cards"
)

// standing is a card as its asker needs to see it.
type standing struct {
	ID      string       `json:"id"`
	Title   string       `json:"title"`
	Status  cards.Status `json:"status" jsonschema:"open, answered, expired or cancelled"`
	Mail    []word       `json:"mail,omitempty" jsonschema:"all that you are to be told, oldest first"`
	Outcome string       `json:"outcome,omitempty"`
	Held    string       `json:"held,omitempty" jsonschema:"why the card is in no chat yet"`
	Earlier string       `json:"earlier,omitempty" jsonschema:"the user's earlier answer to the same question"`
	Next    string       `json:"next,omitempty" jsonschema:"what to do now"`
}

type word struct {
	ID     string         `json:"id" jsonschema:"hook context with this id is the same mail"`
	Kind   cards.MailKind `json:"kind" jsonschema:"answer, steer, default, correction, cancel, edit or voice"`
	Option string         `json:"option,omitempty" jsonschema:"the key of the choice"`
	Label  string         `json:"label,omitempty"`
	Text   string         `json:"text,omitempty" jsonschema:"the user's own words"`
	Via    string         `json:"via,omitempty"`
	Note   string         `json:"note,omitempty" jsonschema:"how to take the text, and any files that came with it"`
}

func (c caller) describe(card cards.Card) standing {
	s := standing{ID: card.ID, Title: card.Title, Status: card.Status, Outcome: card.Outcome}
	for _, m := range card.Mail {
		chosen, _ := card.Option(m.Option)
		s.Mail = append(s.Mail, word{
			ID: m.ID, Kind: m.Kind, Option: m.Option, Label: chosen.Label,
			Text: m.Text, Via: m.Via, Note: letter.Note(m),
		})
	}
	switch {
	case card.Status == cards.StatusExpired && len(card.Mail) == 1:
		s.Next = "Nobody answered by the deadline, so any default applies. The owner did not choose it, and it " +
			"approves nothing further."
	case card.Status != cards.StatusOpen:
	case c.hooked && card.Origin.Session != "":
		s.Next = "The answer will come as hook context, so go on with other work or end your turn."
	default:
		s.Next = "No hook will bring the answer. Call check with this id, and with wait_seconds if you cannot go " +
			"on without it."
	}
	return s
}
