package testkit

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
)

// Raced reports whether the tests run under the race detector. The binary that they build then does too.
func Raced() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

// raceEnv has a child log its races to a file, since one that is killed has no exit code to tell of them.
func raceEnv() string { return "GORACE=atexit_sleep_ms=0 log_path=" + filepath.Join(scratch, "race") }

// reportRaces prints the races that children have logged, and reports whether there were any.
func reportRaces() bool {
	logs, _ := filepath.Glob(filepath.Join(scratch, "race.*")) // The pattern is well formed.
	for _, log := range logs {
		report, err := os.ReadFile(log)
		fmt.Printf("%s: %v\n%s", filepath.Base(log), err, report)
	}
	return len(logs) > 0
}
