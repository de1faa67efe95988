package shell

import (
	"testing"

	"beckon/detect"
)

func TestAQueryOnlyLooks(t *testing.T) {
	for line, want := range map[string]bool{
		"grep -r cart . | head": true, "go list ./...": true, "npm ls --depth 0": true, "go doc fmt | head": true,
		"go doc fmt > doc.txt": false, "cargo doc": false, "npm run list": false, "make list": false,
		"go list && go test": false, "git commit -m x": false, "ls $(": false,
	} {
		if got := Describe(detect.Event{Tool: detect.Shell, Input: line}).OnlyLooks(); got != want {
			t.Errorf("%s: got %v", line, got)
		}
	}
}
