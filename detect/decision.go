package detect

import (
	"time"

	"beckon/detect/prose"
)

// A Decision is something that the owner decided, and that still stands.
type Decision struct {
	prose.Choice
	// ID is its record's in memory. Source and Ref say where it came from, such as "card" and the card's id.
	ID, Source, Ref string
	Time            time.Time
	// Files are those that it names.
	Files []string
	// Only is the one folder that it holds in, if it names one. Except has the paths that an exception takes out of it.
	Only   string
	Except []string
}

// IsLocal reports whether there is any place where it does not hold.
func (d Decision) IsLocal() bool { return d.Only != "" || len(d.Except) > 0 }
