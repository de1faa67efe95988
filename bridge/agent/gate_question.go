package agent

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"beckon/bridge"
	"beckon/cards"
	"beckon/detect/guard"
	"beckon/internal/state"
	"beckon/internal/sys/text"
)

const questionVersion = 1

// A question is what the guard asks the owner about one command. It is masked.
// Where the client opens the dialog, it waits in a file for that dialog's hook, whose payload does not have it.
type question struct {
	state.Format
	// Command is a digest.
	Command string   `json:"command"`
	Title   string   `json:"title"`
	Facts   []string `json:"facts"`
}

func (g gate) questionOf(verdict guard.Verdict) *question {
	q := &question{Command: digest(g.in.Command.Text), Title: g.mask("Let the agent " + verdict.Title + "?")}
	for _, fact := range append([]string{verdict.Reason}, verdict.Lost...) {
		q.Facts = append(q.Facts, g.mask(fact))
	}
	return q
}

// askOwner refuses the command unless the owner allows it, or the client's own dialog takes the question over.
func (g gate) askOwner(found objection) (Output, error) {
	const unanswered = "\nIt needs the owner's yes, and none came. Do not look for another way to do the same. " +
		"Go on with other work, or end your turn and say what you need."
	q := found.question
	out := Output{Refuse: found.refusal + unanswered, Notice: "beckon stopped a command. " + q.Facts[0]}

	switch g.in.Command.Route {
	case NoRoute:
		const outdated = " These hooks are too old to ask you; run `beckon install %s --yes`, and restart the session."
		out.Notice += fmt.Sprintf(outdated, g.in.Agent)
		return out, nil
	case ByDialog:
		if err := state.SaveInPlace(g.files.Question(g.in.Subagent), questionVersion, q); err != nil {
			return out, err // The dialog would pass for an ordinary one, which an earlier answer might cover.
		}
		return Output{Ask: text.Clean("beckon: " + strings.Join(q.Facts, "\n- "))}, nil
	}

	answer, err := g.awaitAnswer(q)
	switch {
	case answer.Decision == nil:
		out.Notice = strings.TrimSpace(out.Notice + " No answer came from you.\n" + answer.Notice)
		return out, err
	case answer.Decision.Allow:
		return Output{Notice: answer.Notice}, err
	}
	denied := strings.TrimPrefix(answer.Decision.Reason, "[beckon] ")
	return Output{Refuse: denied + "\n" + found.refusal, Notice: answer.Notice}, err
}

// awaitAnswer handles the question as a dialog whose hook runs ahead of the client.
func (g gate) awaitAnswer(q *question) (answer Output, fault error) {
	in := g.in
	in.Moment, in.Dialogs, in.Command = Asking, Ahead, nil
	in.Dialog = g.in.Command.Dialog()
	in.Dialog.guard, in.Dialog.onlyHere = q, true
	err := g.handle(in, func() {}, func(out Output, err error) error {
		answer, fault = out, err
		return nil
	})
	return answer, errors.Join(fault, err)
}

func (g gate) forgetQuestion() {
	_ = os.Remove(g.files.Question(g.in.Subagent)) // There is seldom one.
}

// findQuestion sees whether the guard had the client open this dialog.
func (d *dialogs) findQuestion() {
	if d.in.Dialog.guard != nil {
		return
	}
	var q question
	isItsCommand := func(command string) bool { return digest(command) == q.Command }
	err := state.Load(d.files.Question(d.in.Subagent), questionVersion, &q)
	if err == nil && slices.ContainsFunc(d.in.Dialog.Commands, isItsCommand) {
		d.in.Dialog.guard = &q
	}
}

// canBeAnswered reports whether a card that only a chat can answer is worth waiting for.
// That the owner is at the desk makes no difference, since no dialog will open there.
func (d *dialogs) canBeAnswered(tx *cards.Tx, draft cards.Card) bool {
	draft.Created = d.now
	isHeld := bridge.NewQuiet(d.Store, tx, d.Config.Notify).Hold(draft).Why != ""
	return d.Config.Hold > 0 && bridge.Reachable(d.Store, tx) && !isHeld
}
