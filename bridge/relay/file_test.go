package relay

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats.go"

	"beckon/cards"
	"beckon/internal/sys/proc"
	"beckon/internal/test/testkit"
)

func noise(size int) []byte {
	content := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{byte(size)}).Read(content) // It never fails.
	return content
}

func (m *machine) keep(content []byte) cards.File {
	m.t.Helper()
	f, err := m.store.KeepFile("shot.png", content)
	testkit.Check(m.t, err)
	return f
}

// session waits for the hub to know of one, and returns it.
func (m *machine) session() (s cards.Session) {
	m.t.Helper()
	m.await("a session", func(tx *cards.Tx) bool { return len(tx.LiveSessions()) > 0 })
	m.do(func(tx *cards.Tx) { s = tx.LiveSessions()[0] })
	return s
}

func (m *machine) awaitMirror(id string) cards.Card {
	m.t.Helper()
	m.await("the mirror", func(tx *cards.Tx) bool { _, err := tx.Card(id); return err == nil })
	return m.card(id)
}

func (m *machine) awaitLetters(n int) (letters []cards.Letter) {
	m.t.Helper()
	m.await("the mail", func(tx *cards.Tx) bool { letters = tx.Mailbox("s1"); return len(letters) >= n })
	return letters
}

func must(t *testing.T) func(cards.Card, error) {
	return func(_ cards.Card, err error) { t.Helper(); testkit.Check(t, err) }
}

func fileNotice(f cards.File) cards.Card {
	return cards.Card{Kind: cards.Notice, Title: f.Name, File: &f, Origin: cards.Origin{Session: "s1"}}
}

// awaitPart returns once a part from the middle of a file has gone by.
func awaitPart(t *testing.T, wiretap *nats.Subscription) {
	t.Helper()
	for {
		m, err := wiretap.NextMsg(time.Minute)
		testkit.Check(t, err)
		if c, _ := decode[crate](m.Data); len(c.Cargo.Data) > 0 && c.Cargo.Offset > 0 {
			return
		}
	}
}

func TestFilesCrossBothWaysWithTheExampleServersPermissions(t *testing.T) {
	_, _, hub, laptop := guardedPair(t)
	up, down := noise(3*partBytes+1), noise(2*partBytes)
	mirror := hub.awaitMirror(laptop.raise(fileNotice(laptop.keep(up))))
	if got, err := hub.store.ReadFile(*mirror.File); !bytes.Equal(got, up) || len(mirror.Facts) > 0 {
		t.Errorf("the mirror is %+v: %v", mirror, err)
	}
	p := cards.Parcel{Text: "like this", Files: []cards.File{hub.keep(down), hub.keep(nil)}}
	hub.do(func(tx *cards.Tx) { must(t)(tx.WriteParcel(mirror.ID, p, "Telegram")) })
	l := laptop.awaitLetters(1)[0]
	if got, err := os.ReadFile(l.Files[0].Path); !bytes.Equal(got, down) || l.Typed != p.Text || len(l.Files) != 2 {
		t.Errorf("the mail is %+v: %v", l.Mail, err)
	}
	hub.wantMail(mirror.ID, "steer:like this")
	if shown := hub.card(mirror.ID).Mail[0].Files[0]; shown.Path != "" || shown.Name != "shot.png" {
		t.Errorf("the hub knows %+v", shown)
	}
}

func TestAFileArrivesOnceThoughEitherEndDiesInTheMiddle(t *testing.T) {
	server, hub, laptop := pair(t)
	session, content := hub.session().Origin.Session, noise(8<<20)
	tap := func(subject string) *nats.Subscription {
		conn := connect(t, server)
		wiretap, err := conn.SubscribeSync(subject)
		testkit.Check(t, err)
		testkit.Check(t, conn.Flush())
		return wiretap
	}
	wiretap := tap(beatSubject("laptop"))
	id := laptop.raise(fileNotice(laptop.keep(content)))
	awaitPart(t, wiretap)
	hub.kill()
	if got, err := hub.store.ReadFile(*hub.start().awaitMirror(id).File); !bytes.Equal(got, content) {
		t.Errorf("the hub has %d bytes: %v", len(got), err)
	}

	wiretap = tap(downlinkSubject("laptop"))
	p := cards.Parcel{Files: []cards.File{hub.keep(content[1:])}}
	hub.do(func(tx *cards.Tx) { must(t)(tx.TellParcel(session, p, "Telegram")) })
	awaitPart(t, wiretap)
	laptop.kill()
	laptop.start()
	hub.awaitNoOrders()
	letters := laptop.awaitLetters(1)
	if got, err := os.ReadFile(letters[0].Files[0].Path); !bytes.Equal(got, content[1:]) || len(letters) != 1 {
		t.Errorf("the session has %d letters, and %d bytes: %v", len(letters), len(got), err)
	}
}

func TestATapAndAStopGoAheadOfAFileButLaterWordsDoNot(t *testing.T) {
	hub, laptop := &machine{t: t, store: cards.Open(t.TempDir())}, &machine{t: t, store: cards.Open(t.TempDir())}
	photo := hub.keep(noise(10))
	laptop.keep(noise(10))
	laptop.do(func(tx *cards.Tx) { tx.RegisterSession(cards.Origin{Session: "s1"}, proc.Process{}, false) })
	id, other := laptop.raise(question("Which database?")), laptop.raise(question("And for tests?"))
	var m cards.Machine
	hub.do(func(tx *cards.Tx) {
		m = Extend(tx).Meet("laptop", "a", time.Now())
		testkit.Check(t, Extend(tx).Mirror(m, ShareCard(laptop.card(id))))
		testkit.Check(t, Extend(tx).Mirror(m, ShareCard(laptop.card(other))))
		session := "s1@" + m.Key()
		must(t)(tx.TellParcel(session, cards.Parcel{Text: "photo", Files: []cards.File{photo}}, "Slack"))
		must(t)(tx.Tell(session, "later", "Slack"))
		must(t)(tx.Choose(id, "lite", "Slack"))
		must(t)(tx.Write(other, "first", "Slack"))
		must(t)(tx.Choose(other, "pg", "Slack"))
		must(t)(tx.Halt(session, "Slack"))
		must(t)(tx.Tell("s2@"+m.Key(), "to another", "Slack"))
	})
	for _, step := range []struct {
		isAcross bool
		want     string
	}{{false, "choose, halt, tell to another"}, {true, "parcel photo, tell later, write first, choose"}} {
		var got []string
		hub.do(func(tx *cards.Tx) {
			across := func(files ...cards.File) bool { return step.isAcross || len(files) == 0 }
			for _, o := range Extend(tx).dueOrders(m.Key(), across) {
				got = append(got, strings.TrimSpace(string(o.Kind)+" "+o.Text))
				laptop.do(func(theirs *cards.Tx) { Extend(tx).Confirm(m, Extend(theirs).Obey(o)) })
			}
		})
		laptop.do(func(tx *cards.Tx) {
			if s, _ := tx.Session("s1"); strings.Join(got, ", ") != step.want || !s.Halted {
				t.Errorf("after %q, halted is %v", got, s.Halted)
			}
		})
	}
}

func TestAJobHandsOverItsFileOrTheHubSaysThatItCouldNot(t *testing.T) {
	server, hub, _ := pair(t)
	for _, hubIsUp := range []bool{true, false} {
		job := newMachine(t, server, "ci")
		job.ephemeral = true
		job.start().up()
		if !hubIsUp {
			hub.stop()
		}
		id := job.raise(fileNotice(job.keep(noise(2<<20 + len(fmt.Sprint(hubIsUp))))))
		job.stop()
		if !hubIsUp {
			hub.start()
		}
		mirror := hub.awaitMirror(id)
		saysMissing := strings.Contains(fmt.Sprint(mirror.Facts), "could not be brought across")
		if (mirror.File != nil) != hubIsUp || saysMissing == hubIsUp {
			t.Errorf("the mirror is %+v", mirror)
		}
	}
}

func TestAFileThatIsGoneHoldsUpNothingAndTheOwnerIsTold(t *testing.T) {
	_, hub, laptop := pair(t)
	session := hub.session().Origin.Session
	laptop.kill()
	photo := hub.keep(noise(10))
	hub.do(func(tx *cards.Tx) {
		must(t)(tx.TellParcel(session, cards.Parcel{Files: []cards.File{photo}}, "Telegram"))
		must(t)(tx.Tell(session, "later", "Telegram"))
		testkit.Check(t, os.WriteFile(tx.Records().Dir.KeptFile(photo.ID), noise(11)[:10], 0o600))
	})
	laptop.start()
	hub.dm.Await("That was not used", "shot.png", "send it again")
	if letters := laptop.awaitLetters(1); len(letters) != 1 || letters[0].Text != "later" {
		t.Errorf("the mail is %+v", letters)
	}
}

func TestAFaultyPeerGetsOnlySoMuchOfTheDisk(t *testing.T) {
	f := &ferry{End: bareEnd(t, "hub"), rations: map[string]ration{}}
	for _, part := range []cargo{
		{File: "../cards.db", Size: 1, Data: []byte("x")},
		{File: strings.Repeat("a", 32), Size: cards.MaxFileSize + 1},
		{File: strings.Repeat("a", 32), Size: -1},
	} {
		_, err := f.unload("ci", part)
		testkit.Contains(t, fmt.Sprint(err), "no valid id or size")
	}
	part, refusal := cargo{File: strings.Repeat("a", 32), Size: 9, Offset: 1, Data: make([]byte, 1<<20)}, error(nil)
	for range mostBytesPerHour>>20 + 1 {
		_, refusal = f.unload("ci", part)
	}
	testkit.Contains(t, fmt.Sprint(refusal), "200 MiB of files in an hour")
	_, err := f.unload("laptop", part)
	testkit.Check(t, err)
}
