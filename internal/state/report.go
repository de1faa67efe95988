package state

// The names, in a session's folder, of what its reports are made from.
const (
	deeds        = "deeds.jsonl"
	turns        = "turns.jsonl"
	untoldDiff   = "untold.diff"
	earlierWords = "answer.txt"
)

// Deeds is the journal of its requests, edits, checks and commits.
func (s Session) Deeds() string { return s.join(deeds) }

// Turns is the journal of its finished turns, each with its report.
func (s Session) Turns() string { return s.join(turns) }

// UntoldDiff is the change of a turn that the owner has yet to be told of.
func (s Session) UntoldDiff() string { return s.join(untoldDiff) }

// EarlierWords has a long answer, from a stop that was turned back until the turn's end.
func (s Session) EarlierWords() string { return s.join(earlierWords) }
