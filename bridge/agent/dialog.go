package agent

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"beckon/cards"
	"beckon/detect/watch"
	"beckon/internal/memory/learn"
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
	// Commands and Files are what a permission would run and edit, as the calls will give them. They are never shown.
	Commands, Files []string

	Questions []Question

	// unmasked is set if Detail repeated a password of the project's, and is Detail as it was. It is never stored.
	unmasked string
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
	// Said is what the person typed as they refused the call. It is the owner's word, like a prompt in mid-turn.
	Said string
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

// entries returns what the owner said in the call's dialog.
func (r Result) entries() (said []watch.Entry) {
	if r.Plan != "" {
		said = append(said, watch.Entry{Kind: watch.Plan, By: watch.Owner, Text: r.Plan})
	}
	for _, q := range r.Answered {
		said = append(said, watch.Entry{
			Kind: watch.Answer, By: watch.Owner, Text: q.Answer, Question: q.Text, Options: learn.OptionsOf(q.Options),
		})
	}
	return said
}

// dialogs mirrors the client's dialogs as cards, and records what came of each. All its state is in the store.
type dialogs struct {
	*hookRun
	warnings *warnings
}

// open raises the dialog's cards within a sync, and returns their ids.
// There are none if the owner has already allowed this command, or if it is left to the desk.
func (d *dialogs) open(syncStore func(first func(*cards.Tx)) bool) (ids []string) {
	var drafts []cards.Card
	if d.in.Dialogs != DeskOnly {
		drafts = d.draftCards() // This reads memory, so not under the store's lock.
	}
	var (
		isAllowed bool
		refused   error
	)
	synced := syncStore(func(tx *cards.Tx) {
		switch {
		case d.off:
		case d.isAllowedForSession(tx):
			isAllowed = true
		case d.in.Dialogs == DeskOnly, d.in.stalls() && !d.answerIsLikely(tx, drafts[0]):
			d.waitAtDesk(tx, d.in)
		default:
			ids, refused = raiseAll(tx, drafts)
			if refused != nil {
				d.waitAtDesk(tx, d.in)
			}
		}
	})
	if !synced {
		return nil
	}
	d.fail(refused)
	if isAllowed {
		d.out.Decision = &Decision{Allow: true}
	}
	return ids
}

func (d *dialogs) isAllowedForSession(tx *cards.Tx) bool {
	session, _ := tx.Session(d.in.Session)
	return d.in.Dialog.Command != "" && !session.Halted && slices.Contains(session.Allowed, d.in.commandDigest())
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
