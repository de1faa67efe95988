package agent

import (
	"os"
	"path/filepath"
	"testing"

	"beckon/cards"
	"beckon/config"
	"beckon/internal/activity"
	"beckon/internal/sys/gitdir"
	"beckon/internal/sys/privacy"
	"beckon/internal/sys/userfile"
	"beckon/internal/test/testkit"
)

func TestOnAMacTheHooksRecordAllThatTheServiceShowsOfAProtectedFolder(t *testing.T) {
	const password = "plum7Orchard"
	home := gitdir.Resolve(t.TempDir())
	t.Setenv("HOME", home)
	before := privacy.Enforced
	privacy.Enforced = true
	defer func() { privacy.Enforced = before }()
	shop, link := filepath.Join(home, "Documents", "shop"), filepath.Join(home, "shop")
	testkit.Check(t, userfile.Write(filepath.Join(shop, ".env"), []byte("DB_PASSWORD="+password+"\n")))
	testkit.Check(t, os.Symlink(shop, link))

	in := Input{Agent: "claude", Session: "s1", Dir: link, Transcript: filepath.Join(home, "transcript.jsonl")}
	r := &run{t: t, Engine: engineIn(t.TempDir(), config.Hint), in: in}
	shown := func() cards.Activity {
		var session cards.Session
		testkit.Check(t, r.Store.View(func(tx *cards.Tx) error {
			session, _ = tx.Session("s1")
			return nil
		}))
		if session.Origin.Dir != shop {
			t.Errorf("the session works in %s", session.Origin.Dir)
		}
		return activity.Of(r.Store, session)
	}
	r.at(Started)
	r.prompt(Prompted)
	r.in.Command = &Command{Text: "./migrate " + password}
	r.at(Calling)
	command := shown().Command
	r.in.Command, r.in.LastWords = nil, "I used "+password+" for it."
	r.at(Stopping)
	all := command + "\n" + shown().LastWords
	testkit.Contains(t, all, "./migrate", "I used")
	testkit.Lacks(t, all, password)
}
