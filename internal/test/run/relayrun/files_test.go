package relayrun

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"testing"

	"beckon/cards"
	"beckon/internal/test/fake/fakechat"
	"beckon/internal/test/testkit"
)

func TestNoFileIsLostOrDeliveredTwice(t *testing.T) {
	t.Parallel()
	const size = 40
	r := newRun(newFleet(t, 5), size)
	r.fileEvery = 2
	r.play(20, 5)
	r.auditFiles()
	if lost, twice := r.audit(); lost+twice > 0 || r.faults < len(r.kindsOfFault()) {
		t.Errorf("of %d cards, %d were lost and %d applied twice, under %d faults", size, lost, twice, r.faults)
	}
}

func (r *run) hasFiles(number int) bool { return r.fileEvery > 0 && number%r.fileEvery == 0 }

func logName(number int) string { return fmt.Sprintf("run-%d.log", number) }

// contentOf takes several parts to cross, each unlike the others.
func contentOf(kind string, number int) (content []byte) {
	for line := range 15_000 {
		content = fmt.Appendf(content, "%s %d, line %d\n", kind, number, line)
	}
	return content
}

func (r *run) sendLog(number int) {
	if !r.hasFiles(number) {
		return
	}
	m := r.machineOf(number)
	f, err := m.store.KeepFile(logName(number), contentOf("log", number))
	testkit.Check(r.t, err)
	notice := cards.Card{Kind: cards.Notice, Title: f.Name, File: &f, Origin: cards.Origin{Session: session}}
	_, err = m.store.Raise(notice)
	testkit.Check(r.t, err)
	m.ring()
}

func (r *run) sendPhoto(number int, card fakechat.Message) {
	if r.hasFiles(number) {
		photo := fakechat.File{Name: "sketch", Content: contentOf("sketch", number)}
		r.dm.Do(fakechat.Act{On: card.ID, Files: []fakechat.File{photo}})
	}
}

// auditFiles checks that each file got to the other end whole, and once.
func (r *run) auditFiles() {
	withFiles := func(number int) []cards.Mail {
		mail := r.machineOf(number).card(r.ids[number]).Mail
		return slices.DeleteFunc(mail, func(m cards.Mail) bool { return len(m.Files) == 0 })
	}
	for number := 0; number < len(r.ids); number += r.fileEvery {
		if got := r.dm.AwaitFile(logName(number)).File.Content; !bytes.Equal(got, contentOf("log", number)) {
			r.t.Errorf("the owner got %d bytes of %s", len(got), logName(number))
		}
		testkit.Eventually(r.t, fmt.Sprint("the file for card ", number), func() bool {
			return len(withFiles(number)) > 0
		})
	}
	r.awaitCalm()
	mirrors := map[string]int{}
	testkit.Check(r.t, cards.Open(r.home.Beckon+"/state").View(func(tx *cards.Tx) error {
		for _, c := range tx.LatestClosed(2 * len(r.ids)) {
			mirrors[c.Title]++
		}
		return nil
	}))
	for number := 0; number < len(r.ids); number += r.fileEvery {
		mail := withFiles(number)
		got, err := os.ReadFile(mail[0].Files[0].Path)
		if len(mail) != 1 || mirrors[logName(number)] != 1 || !bytes.Equal(got, contentOf("sketch", number)) {
			r.t.Errorf("card %d has %+v (%v), and its log %d mirrors", number, mail, err, mirrors[logName(number)])
		}
	}
}
