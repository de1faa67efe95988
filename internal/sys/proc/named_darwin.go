package proc

import (
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

func ownPIDs() (pids []int) {
	all, _ := unix.SysctlKinfoProcSlice("kern.proc.uid", os.Geteuid()) // A sandbox may forbid the question.
	for i := range all {
		pids = append(pids, int(all[i].Proc.P_pid))
	}
	return pids
}

// workingDir is the one that its shell started it in. The present one cannot be had without cgo.
func workingDir(pid int) string {
	raw, _ := unix.SysctlRaw("kern.procargs2", pid) // A process that is gone has none.
	_, rest, _ := strings.Cut(string(raw), "\x00PWD=")
	dir, _, _ := strings.Cut(rest, "\x00")
	return dir
}
