package proc

import (
	"bytes"
	"os"
	"strconv"
)

func inspect(pid int) (started string, running bool) {
	stat, err := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	if err != nil {
		return "", false
	}
	// Fields are counted from after the command's name, which may hold spaces: see proc_pid_stat(5).
	const state, startTime = 0, 19
	fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:])
	if len(fields) <= startTime || string(fields[state]) == "Z" {
		return "", false
	}
	return string(fields[startTime]), true
}

func namespace() string {
	name, _ := os.Readlink("/proc/self/ns/pid")
	return name
}
