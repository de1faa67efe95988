package proc

import (
	"errors"
	"strconv"

	"golang.org/x/sys/unix"
)

func inspect(pid int) (started string, running bool) {
	const zombie = 5 // SZOMB, in sys/proc.h.
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil { // It is gone, or a sandbox forbids the question.
		return "", !errors.Is(unix.Kill(pid, 0), unix.ESRCH)
	}
	return strconv.FormatInt(info.Proc.P_starttime.Nano(), 10), info.Proc.P_stat != zombie
}

func describe(pid int) (parent int, args []string) {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return 0, nil
	}
	raw, _ := unix.SysctlRaw("kern.procargs2", pid) // Another user's process shows none.
	return int(info.Eproc.Ppid), parseProcArgs(raw)
}

func namespace() string { return "" }
