package guard

import "beckon/detect/watch"

type (
	// Act is one command of a line that the guard has to judge.
	Act struct{}
	// Selection is some files.
	Selection struct{}
	// File is one of them.
	File struct{}
	// Stash is one of git's.
	Stash struct{}
	// Push is a forced one.
	Push struct{}
	// Overwrite is what it drops.
	Overwrite struct{}
	// State is what the guard knows of a session.
	State struct{}
)

// Read returns the acts of a command line that is to start in dir. It only parses. An ordinary line has none.
func Read(_, _ string) []Act { return nil }

// Observe takes the next entry of the session.
func (s *State) Observe(watch.Entry) {}

// Judge rules on the acts of one call.
func (s *State) Judge(World, []Act) Verdict { return Verdict{} }

// Allow records the owner's yes to a verdict.
func (s *State) Allow(string) {}
