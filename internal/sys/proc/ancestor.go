package proc

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Ancestor returns the PID of the nearby parent whose program or script has a name that
// starts so, and its command line. The PID is 0 if there is none, or the system does not say.
func Ancestor(name string) (pid int, args []string) {
	const nearby = 3 // There may be a shell or two between.
	pid = os.Getppid()
	for range nearby {
		parent, args := describe(pid)
		if len(args) == 0 {
			break
		}
		script := 1 + slices.IndexFunc(args[1:], func(arg string) bool { return !strings.HasPrefix(arg, "-") })
		if strings.HasPrefix(filepath.Base(args[0]), name) || strings.HasPrefix(filepath.Base(args[script]), name) {
			return pid, args
		}
		pid = parent
	}
	return 0, nil
}
