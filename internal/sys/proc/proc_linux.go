package proc

import (
	"bytes"
	"os"
	"strconv"
	"strings"
)

// stat returns the fields after the command's name, which may hold spaces: see proc_pid_stat(5).
func stat(pid int) []string {
	line, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat") // A process that is gone has none.
	return strings.Fields(string(line[bytes.LastIndexByte(line, ')')+1:]))
}

func inspect(pid int) (started string, running bool) {
	const state, startTime = 0, 19
	fields := stat(pid)
	if len(fields) <= startTime || fields[state] == "Z" {
		return "", false
	}
	return fields[startTime], true
}

func describe(pid int) (parent int, args []string) {
	const parentID = 1
	line, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/cmdline") // Likewise.
	if fields := stat(pid); len(fields) > parentID && len(line) > 0 {
		parent, _ = strconv.Atoi(fields[parentID])
		args = strings.Split(strings.TrimSuffix(string(line), "\x00"), "\x00")
	}
	return parent, args
}

func namespace() string {
	name, _ := os.Readlink("/proc/self/ns/pid")
	return name
}
