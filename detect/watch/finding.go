package watch

import "beckon/detect"

// Remind is the action for a finding that is no trouble: the entry touches on something that was decided before.
const Remind detect.Action = "reminded"

// Finding is what a detector makes of an entry. It has all that is needed to act on it.
type Finding struct {
	Script
	// Action is detect.Stay for trouble that is seen, or seen to end, and needs no new word.
	Action  detect.Action
	Verdict detect.Verdict
	// Hint is what the agent is told, with detect.Hint and Remind.
	Hint string
	// Facts and Diff go on the card, with detect.Block and detect.Persist.
	Facts []string
	Diff  string
	// Ends means that the episode is over, and its card needs no more news.
	Ends bool
	// Outcome, if set, is what the card now says, in place of one of the script's.
	Outcome string
}

// Script is the fixed wording of one kind of trouble. Each topic has its own episodes, and so its own card.
type Script struct {
	// Topic names it in the journal, in `replay` and on its cards.
	Topic string
	// Heading goes before the verdict's title on a card. SubagentHeading, if set, replaces it for a subagent.
	Heading, SubagentHeading string
	// Options are the card's. One has the key Accept.
	Options []Option
	// Correction is what the agent is told when the owner chooses Correct. Cites adds the card's first fact to it.
	Correction string
	Cites      bool
	// ShowsLastWords puts the agent's last words on the card, up to this length.
	ShowsLastWords int
	// OnFinishedWork means that the card is about work that is done. It offers no Stop and has no default.
	// It is replaced rather than revised, so that an answer never covers more than the owner saw.
	OnFinishedWork bool
	Outcomes       Outcomes
}

// Outcomes are what a card says when its trouble has ended.
type Outcomes struct {
	// ByItself is for trouble that ended before the agent had an answer.
	ByItself string
	// Fixed and LeftBehind are for a correction after which the agent mended the trouble, or only moved on.
	Fixed, LeftBehind string
	// WithTurn is for an answered card whose turn has ended. Set it for trouble that lasts only while the agent works.
	WithTurn string
}

// Option is a choice on a card or in a dialog.
type Option struct{ Key, Label, Consequence string }

// The keys of a script's options.
const (
	Correct = "rethink"
	Accept  = "keep"
)
