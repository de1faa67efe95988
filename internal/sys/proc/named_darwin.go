package proc

import (
	"os"

	"golang.org/x/sys/unix"
)

func ownPIDs() (pids []int) {
	all, _ := unix.SysctlKinfoProcSlice("kern.proc.uid", os.Geteuid()) // A sandbox may forbid the question.
	for i := range all {
		pids = append(pids, int(all[i].Proc.P_pid))
	}
	return pids
}
