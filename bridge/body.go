package bridge

import (
	"fmt"
	"slices"

	"beckon/cards"
)

// A card's body is the agent's own words at length: an answer, a plan or a diff. None of it is ever left out.

func isPlan(card cards.Card) bool { return card.Kind == cards.Dialog && card.Prompt.Plan }

// showsDiff reports whether a diff is what the card is for, and so needs no button.
func showsDiff(card cards.Card) bool {
	return card.Kind == cards.Notice && card.Report == nil && card.Diff != ""
}

func diffOf(card cards.Card) Piece { return Piece{Kind: Literal, Text: card.Diff, Language: "diff"} }

func diffName(card cards.Card) string { return "change-" + card.ID + ".diff" }

func bodyOf(card cards.Card) []Piece {
	summary := Piece{Kind: Prose, Text: card.Summary}
	switch {
	case isPlan(card):
		return []Piece{summary, {Kind: Prose, Text: card.Prompt.Detail}}
	case showsDiff(card):
		return []Piece{{Kind: Said, Text: card.Summary}, diffOf(card)}
	case card.Kind == cards.Dialog && card.Prompt.Grants: // A code block in it could pass for the command.
		summary.Kind = Said
	}
	return []Piece{summary}
}

// bodyName is that of the body's file.
func bodyName(card cards.Card) string {
	switch {
	case isPlan(card):
		return "plan-" + card.ID + ".md"
	case showsDiff(card):
		return diffName(card)
	}
	return "answer-" + card.ID + ".md"
}

// wordsOf has, uncut, all that a card's message may shorten.
func wordsOf(card cards.Card) []Piece {
	pieces := []Piece{{Kind: Said, Text: card.Title}}
	for _, fact := range card.Facts {
		pieces = append(pieces, Piece{Kind: Said, Text: "• " + fact})
	}
	if card.Kind == cards.Dialog && !isPlan(card) {
		pieces = append(pieces, Piece{Kind: Literal, Text: card.Prompt.Detail})
	}
	if card.Kind == cards.Dialog && card.Prompt.Cut {
		pieces = append(pieces, Piece{Text: notAllKept})
	}
	for i, o := range card.Options {
		line := fmt.Sprintf("%d %s", i+1, o.Label)
		if o.Consequence != "" {
			line += ": " + o.Consequence
		}
		pieces = append(pieces, Piece{Kind: Said, Text: line})
	}
	if card.Report != nil {
		for _, line := range card.Report.Lines {
			pieces = append(pieces, Piece{Text: line.String()})
		}
		pieces = append(pieces, objectionOf(*card.Report)...)
	}
	return pieces
}

func objectionOf(report cards.Report) []Piece {
	if report.Objection == "" {
		return nil
	}
	return []Piece{
		{Text: "The reviewer objects. This is a model's opinion, which beckon has not checked:"},
		{Kind: Said, Text: report.Objection},
	}
}

// compose puts pieces under each other, each shown as its kind says.
func (r *Router) compose(pieces []Piece) Rich {
	var all []Rich
	for _, piece := range pieces {
		if piece.Kind == Prose && r.Markdown != nil {
			all = append(all, quoted(r.Markdown(piece.Text)))
		} else {
			all = append(all, piece.asWritten())
		}
	}
	return stack(all...)
}

func (p Piece) asWritten() Rich {
	switch p.Kind {
	case OwnWords:
		return own(p.Text)
	case Literal:
		return literal(p.Text, p.Language)
	}
	return quoted(Rich{Text: p.Text})
}

// noteOn is for a card's words that the owner is waiting to see.
func noteOn(card cards.Card, heading, fileName string, pieces []Piece) Note {
	return Note{Text: heading, More: pieces, FileName: fileName, Card: card.ID, Silent: true, Prompted: true}
}

// queueFiles follows a card's message with its file, and with all its words if that could not show them.
func (s *sender) queueFiles(tx Tx, v view) {
	card, post := v.card, tx.Post(s.info.Address, v.card.ID)
	owesFile, owesWhole := card.File != nil && !post.FileQueued, (v.wentShort || post.AsFile) && !post.WholeQueued
	if owesFile {
		note := noteOn(card, card.File.Name, card.File.Name, nil)
		note.File = card.File
		tx.addMaskedNote(s.info.Address, note)
		post.FileQueued = true
	}
	if owesWhole {
		note := noteOn(card, "In full:", bodyName(card), bodyOf(card))
		if v.wentShort {
			note.FileName, note.More = "card-"+card.ID+".txt", slices.Insert(wordsOf(card), 1, note.More...)
		}
		note.AsFile = true
		tx.addMaskedNote(s.info.Address, note)
		post.WholeQueued = true
	}
	if owesFile || owesWhole {
		tx.SavePost(s.info.Address, card.ID, post)
	}
}
