package errand

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"beckon/cards"
	"beckon/internal/test/testkit"
)

func TestASessionStartsOnlyInAFolderThatThisMachineLists(t *testing.T) {
	r := newRig(t)
	c := r.result(cards.Errand{Kind: cards.ErrandNew, Folder: cards.Folder{Path: r.repo.Dir}, Args: "Fix it"})
	testkit.Contains(t, fmt.Sprint(c.Title, c.Facts), "“new ", "was not carried out", "does not list that folder")
}

func TestADiffDoesNotWaitForAClientToStart(t *testing.T) {
	r, bin := newRig(t), t.TempDir()
	testkit.Check(t, os.WriteFile(filepath.Join(bin, "claude"), []byte("#!/bin/sh\nexec sleep 100\n"), 0o700))
	t.Setenv("PATH", bin+":"+os.Getenv("PATH"))
	r.Config.Start.Folders = []string{r.repo.Dir}
	r.request(cards.Errand{Kind: cards.ErrandNew, Folder: cards.Folder{Path: r.repo.Dir}, Args: "Fix it"})
	r.request(cards.Errand{Kind: cards.ErrandDiff})
	ctx, stop := context.WithCancel(t.Context())
	var serving sync.WaitGroup
	defer serving.Wait()
	defer stop()
	serving.Go(func() { testkit.Check(t, r.Serve(ctx)) })
	testkit.Eventually(t, "a notice", func() bool { return len(r.notices()) > 0 })
	if all := r.notices(); len(all) != 1 || all[0].Title != "No change" {
		t.Errorf("the notices are %+v", all)
	}
}

func TestASessionIsContinuedOnceWhenItsLimitResets(t *testing.T) {
	for name, c := range map[string]struct {
		meanwhile func(*cards.Tx)
		mail      int
		shown     string
	}{
		"idle":   {func(*cards.Tx) {}, 1, "The limit has reset"},
		"ended":  {func(tx *cards.Tx) { tx.EndSession("s1") }, 1, "“resume” was not carried out"},
		"halted": {func(tx *cards.Tx) { tx.HaltFor(cards.Card{Origin: cards.Origin{Session: "s1"}}) }, 0, "stopped it"},
		"typed":  {func(tx *cards.Tx) { tx.RecordTyping("s1") }, 0, "typed a prompt in it since"},
		"exited": {func(tx *cards.Tx) { tx.CancelContinuing("s1") }, 0, "ended it"},
	} {
		t.Run(name, func(t *testing.T) {
			r, resets := newRig(t), time.Now().Add(5*time.Hour)
			notice, err := r.Store.Raise(cards.Card{
				Kind: cards.Notice, Title: "Limit", Origin: cards.Origin{Session: "s1"},
				Limit: cards.Limit{Resets: resets},
			})
			testkit.Check(t, err)
			wantMail := func(want int) {
				testkit.Check(t, r.Drain(t.Context()))
				r.do(func(tx *cards.Tx) {
					if mail := tx.Mailbox("s1"); len(mail) != want {
						t.Errorf("the mail is %+v, want %d", mail, want)
					}
				})
			}
			for range 2 {
				r.request(cards.Errand{Kind: cards.ErrandContinue, Args: notice.ID})
				wantMail(0)
			}
			r.do(c.meanwhile)
			r.Store = r.Store.WithClock(func() time.Time { return resets.Add(time.Minute) })
			wantMail(c.mail)
			wantMail(c.mail)
			testkit.Contains(t, fmt.Sprint(r.notices()), c.shown)
		})
	}
}

func TestAStartThatThisMachineGetsToLateIsRefusedByName(t *testing.T) {
	r := newRig(t)
	r.request(cards.Errand{Kind: cards.ErrandNew, Folder: cards.Folder{Path: "~/src/shop"}, Args: "Fix it"})
	r.Store = r.Store.WithClock(func() time.Time { return time.Now().Add(time.Hour) })
	testkit.Check(t, r.Drain(t.Context()))
	testkit.Contains(t, fmt.Sprint(r.notices()), "“new shop” was not carried out", "Send it again")
}
