package agent

import (
	"os"
	"path/filepath"
	"testing"

	"beckon/config"
	"beckon/detect"
	"beckon/internal/test/testkit"
)

// editsAndSays ends a turn that made one edit.
func (r *run) editsAndSays(file, lastWords string) Output {
	r.t.Helper()
	r.at(Called, detect.Event{Tool: detect.Edit, Path: r.in.Dir + "/" + file, Input: r.in.Turn, New: "x = 1"})
	r.in.LastWords = lastWords
	return r.at(Stopping)
}

func TestThePromptHookHintsAtTheSecondComplaint(t *testing.T) {
	r := begin(t, config.Hint)
	r.editsAndSays("cart.py", "Fixed.")
	testkit.Lacks(t, r.says("The cart is still broken").Context, "Reproduce")
	r.editsAndSays("cart.py", "Fixed for good.")
	testkit.Contains(t, r.says("Still broken").Context, "Reproduce the fault", `"cart.py"`)
	r.alerts(0)
}

func TestAFactIsRecordedAndNotSaid(t *testing.T) {
	r := begin(t, config.Stop)
	r.says("Implement the export of invoices")
	if out := r.editsAndSays("README.md", "I implemented the export."); out.Context != "" || out.Halt != "" {
		t.Errorf("got %+v", out)
	}
	r.alerts(0)
	verdicts, err := os.ReadFile(filepath.Join(r.StateDir, "verdicts.jsonl"))
	testkit.Check(t, err)
	testkit.Contains(t, string(verdicts), `"action":"fact"`, "only documents")
}
