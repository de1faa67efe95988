package proc

import (
	"os"
	"strconv"
	"syscall"
)

func ownPIDs() (pids []int) {
	entries, _ := os.ReadDir("/proc") // Without it, no process is known.
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		var info syscall.Stat_t
		if err == nil && syscall.Stat("/proc/"+entry.Name(), &info) == nil && int(info.Uid) == os.Geteuid() {
			pids = append(pids, pid)
		}
	}
	return pids
}

func workingDir(pid int) string {
	dir, _ := os.Readlink("/proc/" + strconv.Itoa(pid) + "/cwd") // A process that is gone has none.
	return dir
}
