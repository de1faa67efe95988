package agent

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"beckon/cards"
	"beckon/detect/watch"
	"beckon/internal/activity"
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
	// These are set only if they are all that the call does: a command that runs in the agent's folder, with no
	// special rights; the files that it writes; the file that it reads. No grant covers a call that has none.
	Runs   string
	Writes []string
	Reads  string

	Questions []Question

	// Failure is set if the client would not take beckon's last decision on this dialog, which is still open.
	// Only a new answer decides it then: a grant would fail in the same way, for ever.
	Failure string

	// unmasked is set if Detail repeated a password of the project's, and is Detail as it was. It is never stored.
	unmasked string
	// guard is set if the guard has stopped the call. onlyHere then means that the client opens no dialog of its own.
	guard    *question
	onlyHere bool
	// grant is the one that would cover the call, and paused is the command that waits for this dialog.
	grant  *cards.Grant
	paused *activity.Command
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
	// WithAnother means that the client refused the call only because the DM denied another.
	WithAnother bool
	// MayBeRestart means that a client which shuts down refuses its dialogs in the same way.
	MayBeRestart bool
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
// There are none if it is left to the desk, or if the owner has already allowed this call, or granted its kind.
func (d *dialogs) open(syncStore func(first func(*cards.Tx)) bool) (ids []string, isGranted bool) {
	isAgain := d.in.Dialog.Failure != ""
	if !d.off && !isAgain && d.readsOwnInbox() {
		d.out.Decision = &Decision{Allow: true}
		return nil, true
	}
	d.findQuestion()
	if needed, exists := d.grantNeeded(); exists {
		d.in.Dialog.grant = &needed
	}
	var drafts []cards.Card
	if d.in.Dialogs != DeskOnly {
		drafts = d.draftCards() // This reads memory, so not under the store's lock.
	}
	var (
		isAllowed bool
		refused   error
	)
	synced := syncStore(func(tx *cards.Tx) {
		if isAgain {
			d.settleUntaken(tx)
		}
		switch session, _ := tx.Session(d.in.Session); {
		case d.off:
		case !isAgain && d.isAllowedExactly(session):
			isAllowed = true
		case !isAgain && d.isGranted(session):
			isAllowed, isGranted = true, true
		case d.in.Dialogs == DeskOnly, !d.isWorthACard(tx, drafts[0]):
			d.waitAtDesk(tx, d.in)
		default:
			ids, refused = raiseAll(tx, drafts)
			if refused != nil {
				d.waitAtDesk(tx, d.in)
			}
		}
	})
	if synced && isAllowed {
		d.out.Decision = &Decision{Allow: true}
		return nil, isGranted
	}
	d.pauseCommand()
	if !synced {
		return nil, false
	}
	d.fail(refused)
	return ids, false
}

func (d *dialogs) isWorthACard(tx *cards.Tx, draft cards.Card) bool {
	if d.in.Dialog.onlyHere {
		return d.canBeAnswered(tx, draft)
	}
	return !d.in.stalls() || d.answerIsLikely(tx, draft)
}

func (d *dialogs) isAllowedExactly(session cards.Session) bool {
	mayBeKept := d.in.Dialog.Command != "" && d.in.Dialog.guard == nil
	return mayBeKept && !session.Halted && slices.Contains(session.Allowed, d.in.commandDigest())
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
