package proc

import (
	"os"
	"slices"
	"strings"
	"testing"
)

func TestAReusedPIDIsADeath(t *testing.T) {
	p := Find(os.Getpid())
	if p.Started == "" {
		t.Skip("this system gives no start times")
	}
	earlier := p
	earlier.Started = "earlier"
	if p.Dead() || !p.Runs() || !earlier.Dead() || earlier.Runs() {
		t.Errorf("itself: dead %v, runs %v; an earlier one: %v, %v", p.Dead(), p.Runs(), earlier.Dead(), earlier.Runs())
	}
}

// An earlier release stored none on macOS.
func TestAProcessWithNoStartTimeGoesByItsPID(t *testing.T) {
	p := Find(os.Getpid())
	p.Started = ""
	if p.Dead() || !p.Runs() {
		t.Errorf("dead %v, runs %v", p.Dead(), p.Runs())
	}
}

func TestAProcessOutOfSightIsNeitherDeadNorRunning(t *testing.T) {
	for _, p := range []Process{{}, {PID: os.Getpid(), Namespace: "another"}} {
		if p.Dead() || p.Runs() {
			t.Errorf("%+v: dead %v, runs %v", p, p.Dead(), p.Runs())
		}
	}
}

const nodeArgs = "\x04\x00\x00\x00/usr/local/bin/node\x00\x00\x00\x00\x00node\x00/opt/a b/gemini\x00\x00-p\x00KEY=k\x00"

func TestAMacsCommandLineIsReadWithoutItsEnvironment(t *testing.T) {
	for raw, want := range map[string][]string{
		nodeArgs:                             {"node", "/opt/a b/gemini", "", "-p"},
		"\x01\x00\x00\x00/bin/sh\x00sh\x00":  {"sh"},
		"\xff\xff\xff\xff/bin/sh\x00sh\x00-": {"sh", "-"},
		"\x00\x00\x00\x00/bin/sh\x00KEY=k":   nil,
		"\x01\x00":                           nil,
	} {
		if got := parseProcArgs([]byte(raw)); !slices.Equal(got, want) {
			t.Errorf("%q gave %q", raw, got)
		}
	}
}

func FuzzProcArgs(f *testing.F) {
	f.Add(nodeArgs)
	f.Fuzz(func(t *testing.T, raw string) {
		if args := parseProcArgs([]byte(raw)); !strings.Contains(raw, strings.Join(args, "\x00")) {
			t.Errorf("%q gave %q", raw, args)
		}
	})
}
