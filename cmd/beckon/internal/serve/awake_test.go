//go:build unix

package serve

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"beckon/cards"
	"beckon/internal/sys/proc"
	"beckon/internal/sys/userfile"
	"beckon/internal/test/testkit"
)

func TestAMacIsKeptAwakeWhileACardWaitsOrAnAgentWorks(t *testing.T) {
	bin := t.TempDir()
	script := "#!/bin/sh\necho \"$*\" >\"$0.args\"\nexec /bin/sleep 600\n"
	testkit.Check(t, os.WriteFile(filepath.Join(bin, "caffeinate"), []byte(script), 0o700))
	t.Setenv("PATH", bin)
	var later time.Duration
	store := cards.Open(t.TempDir()).WithClock(func() time.Time { return time.Now().Add(later) })
	guard := sleepGuard{store: store}
	var holder proc.Process
	want := func(awake bool, when string) {
		t.Helper()
		testkit.Check(t, guard.adjust(t.Context()))
		if guard.caffeinate != nil {
			holder = proc.Find(guard.caffeinate.Process.Pid)
		}
		if holder.Runs() != awake {
			t.Fatalf("%s, it is awake: %v", when, holder.Runs())
		}
	}
	want(false, "with nothing to do")

	testkit.Check(t, userfile.Write(filepath.Join(store.SessionDir("s1"), "main.json"), nil))
	testkit.Check(t, store.Update(func(tx *cards.Tx) error {
		tx.RegisterSession(cards.Origin{Session: "s1"}, proc.Process{}, false)
		tx.EditSession("s1", func(s *cards.Session) { s.Working = true })
		return nil
	}))
	want(true, "in a turn")
	testkit.Eventually(t, "caffeinate is tied to this process", func() bool {
		args, _ := os.ReadFile(filepath.Join(bin, "caffeinate.args"))
		return string(args) == fmt.Sprintln("-s -w", os.Getpid())
	})
	testkit.Check(t, guard.caffeinate.Process.Kill())
	<-guard.ended
	want(true, "after `killall caffeinate`")
	later = 2 * time.Hour
	want(false, "in a turn that hangs")

	_, err := store.Raise(cards.Card{Kind: cards.Decision, Title: "Which database?"})
	testkit.Check(t, err)
	want(true, "with an open card")
	later += 13 * time.Hour
	want(false, "with a forgotten card")
}
