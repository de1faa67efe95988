package proc

import (
	"path/filepath"
	"strings"
)

// Command is a running process, with its command line.
type Command struct {
	PID, Parent int
	// Args begins with the program.
	Args []string
	// Dir is its working folder, if that is known.
	Dir string
}

// Named returns this user's processes whose program has a name that starts so, if the system says.
func Named(name string) (found []Command) {
	for _, pid := range ownPIDs() {
		parent, args := describe(pid)
		if len(args) > 0 && strings.HasPrefix(filepath.Base(args[0]), name) {
			found = append(found, Command{PID: pid, Parent: parent, Args: args, Dir: workingDir(pid)})
		}
	}
	return found
}
