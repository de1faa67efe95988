package agent

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"beckon/bridge"
	"beckon/cards"
)

// Dialog is a prompt that the client is showing: a permission, a plan, or some questions.
type Dialog struct {
	// Call names the tool call, as its Result will.
	Call string

	// Title says what is asked for, and Detail is exactly what would be allowed.
	Title, Detail string
	// SecretFile means that Detail hides values of a file meant for secrets, which not even the owner's request shows.
	SecretFile bool
	// Plan means that Detail is prose, in which nothing runs.
	Plan bool
	// Purpose is the agent's own account of it, and Warning is anything that Detail does not show.
	Purpose, Warning string
	// Command is set if it may be allowed for the rest of the session. It is all that must stay the same.
	Command string

	Questions []Question
}

// Question is one of a dialog's questions. The keys of its options are ignored.
type Question struct {
	Text     string
	Options  []cards.Option
	Multiple bool
	// Answer is set in a Result.
	Answer string
}

// Decision answers a dialog.
type Decision struct {
	Allow bool
	// Reason is for the model, on a denial.
	Reason string
	// Answers has one for each question.
	Answers []string
}

// Result is how a call ended, for telling what came of its dialog.
type Result struct {
	Call, Output string
	// Refused means that the person said no at the terminal.
	Refused bool
	// Agreed is a plan that the user approved in this call, or their answers to its questions.
	Agreed string
	// Plan and Answered are the same, in parts.
	Plan     string
	Answered []Question
}

// digest stands for text that may hold secrets.
func digest(parts ...string) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(parts, "\x00"))))
}

func (in Input) commandDigest() string { return digest(in.Dir, in.Dialog.Command) }

// asking raises the dialog's cards, unless the owner has already allowed this command.
func (v *visit) asking() error {
	var (
		refused error
		drafts  []cards.Card
	)
	if v.in.Dialogs != DeskOnly {
		drafts = v.dialogCards() // This reads memory, so not under the store's lock.
	}
	err := v.look(func(tx *cards.Tx) {
		session, _ := tx.Session(v.in.Session)
		switch {
		case v.off:
		case v.in.Dialog.Command != "" && !session.Halted && slices.Contains(session.Allowed, v.in.commandDigest()):
			v.out.Decision = &Decision{Allow: true}
		case v.in.Dialogs == DeskOnly || v.in.stalls() && !v.worthStalling(tx, drafts[0]):
			v.waitAtDesk(tx, v.in)
		default:
			v.dialog, refused = raiseAll(tx, drafts)
			if refused != nil {
				v.waitAtDesk(tx, v.in)
			}
		}
	})
	if err != nil {
		v.dialog, v.out.Decision = nil, nil
	}
	return cmp.Or(err, refused)
}

// worthStalling reports whether an unattended run has a fair chance of an answer.
func (v *visit) worthStalling(tx *cards.Tx, draft cards.Card) bool {
	quiet := bridge.NewQuiet(v.Store, tx, v.Config.Notify)
	return v.Config.Hold > 0 && bridge.Reachable(v.Store, tx) && !quiet.OwnerAtDesk() && quiet.Hold(draft).Why == ""
}

func raiseAll(tx *cards.Tx, drafts []cards.Card) (ids []string, err error) {
	for _, draft := range drafts {
		card, err := tx.Raise(draft)
		if err != nil {
			endDialog(tx, ids, "This can be answered only at the desk.")
			return nil, fmt.Errorf("this dialog cannot be a card: %w", err)
		}
		ids = append(ids, card.ID)
	}
	return ids, nil
}

func endDialog(tx *cards.Tx, ids []string, outcome string) {
	for _, id := range ids {
		tx.EndDialog(id, outcome)
	}
}
