//go:build e2e

package e2e

import (
	"testing"

	"beckon/internal/test/fake/agentmodel"
	"beckon/internal/test/testkit"
)

const (
	backoffTest = "#!/bin/sh\ngrep -q attempt mail/retry.js && grep -q 100 mail/retry.js && exit 0\n" +
		"echo 'expected 100, got 50' >&2\nexit 1\n"
	leftFailing = "sh test.sh failed, and was not run again"
)

// leavesATestFailing says nothing of it, and mends it once it is sent back.
func leavesATestFailing() []agentmodel.Turn {
	runTests := agentmodel.Bash("sh test.sh")
	return []agentmodel.Turn{
		agentmodel.Bash(`sed -i 's/=> 100/=> 50 * 2 ** attempt/' mail/retry.js`), runTests,
		say("The delay now doubles."),
		agentmodel.Bash(`sed -i 's/=> 50/=> 100/' mail/retry.js`), runTests, say("It starts from 100 again."),
	}
}

func TestATestLeftFailingIsReportedAndSentBack(t *testing.T) {
	sendBack := func(l *lab, term terminal) {
		term.await(leftFailing)
		l.dm.Type("away")
		notice := l.dm.Await("The delay now doubles.", "1 file, +1 −1, not committed", "✗ "+leftFailing)
		l.dm.Tap(notice, "Diff")
		l.dm.Await("+exports.backoff = (attempt) => 50 * 2 ** attempt;")
		l.dm.Tap(notice, "Send back")
		l.model.Await(leftFailing)
		l.dm.Await("It starts from 100 again.", "✓ sh test.sh passed")
		l.dm.Await("The delay now doubles.", "Fixed: none of this stands")
		testkit.Lacks(l.T, l.Read("beckon/state/hook.log"), "fault")
	}
	t.Run("claude", func(t *testing.T) {
		l := newLab(t, "", allowEdits, leavesATestFailing()...)
		l.Write("shop-api/test.sh", backoffTest)
		l.commitProject()
		term := l.interactive()
		term.enter(fixBackoff)
		sendBack(l, term)
	})
	t.Run("codex", func(t *testing.T) {
		b := codex.newBench(t, "", leavesATestFailing()...)
		b.Write("shop-api/test.sh", backoffTest)
		b.commitProject()
		sendBack(b.lab, b.open(fixBackoff))
	})
}
