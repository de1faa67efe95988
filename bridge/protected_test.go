package bridge_test

import (
	"testing"

	"beckon/cards"
	"beckon/internal/sys/privacy"
	"beckon/internal/sys/proc"
)

func TestAPathInAProtectedFolderIsLeftForTheErrandToLookFor(t *testing.T) {
	before := privacy.Enforced
	privacy.Enforced = true
	t.Cleanup(func() { privacy.Enforced = before })
	r := newRig(t, onTelegram)
	r.do(func(tx *cards.Tx) {
		tx.RegisterSession(cards.Origin{Session: "s1", Repo: "shop", Dir: "/Volumes/work/shop"}, proc.Process{}, false)
	})
	r.start()
	r.Type("file Makefile")
	r.Type("file a bug")
	r.wantErrands("file|s1|Makefile")
}
