package faultrun

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"beckon/cards"
	"beckon/internal/test/fake/fakechat"
	"beckon/internal/test/testkit"
)

// A transfer is one turn: the agent sends a picture and ends on a long answer, and the owner replies with a file.
type transfer struct {
	name     string
	findings int
	// chat is where the owner replies, and mishaps strike as the picture, the answer and the reply are sent.
	chat    int
	mishaps [3]mishap

	// card is the answer's.
	card string
}

func planTransfers(seed uint64, count int) []*transfer {
	d := dice{rand.New(rand.NewPCG(seed, 1))}
	all := make([]*transfer, count)
	for n := range all {
		// The sizes make parts in one chat, in two or in all three, or a file.
		x := &transfer{name: fmt.Sprintf("turn%dx", n), findings: []int{10, 25, 50, 120}[n%4], chat: n % chats}
		killAt := d.IntN(len(x.mishaps))
		for i, op := range []fakechat.Op{fakechat.Upload, fakechat.Send, fakechat.Download} {
			m := d.mishap()
			m.kill, m.op = i == killAt, op
			m.fault = pick(d, fakechat.RateLimit, fakechat.BadGateway, fakechat.Cut, fakechat.CutAfter)
			x.mishaps[i] = m
		}
		x.mishaps[2].chat = x.chat
		all[n] = x
	}
	return all
}

func (x *transfer) finding(n int) string { return fmt.Sprintf("Finding %d of %s:", n, x.name) }

func (x *transfer) answer() (answer string) {
	for n := range x.findings {
		answer += fmt.Sprintf("**%s** %s\n\n", x.finding(n), strings.Repeat("So it is. ", 26))
	}
	return answer
}

func (x *transfer) picture(from string) []byte {
	return []byte("\x89PNG\r\n\x1a\n" + strings.Repeat(x.name+" from "+from+"\x00", 2000))
}

func TestFaultsLoseNoPartAndNoFile(t *testing.T) {
	const sessions, cardsPerTransfer = 4, 5
	r := newRun(t, "away = \"0s\"\n")
	transfers := planTransfers(*seed, max(sessions, *cardCount/cardsPerTransfer))
	var all sync.WaitGroup
	for n := range sessions {
		a := newAgent(r.Home, fmt.Sprint("s", n))
		r.agents[a.session] = a
		all.Go(func() {
			for i := n; i < len(transfers) && !t.Failed(); i += sessions {
				r.transfer(a, transfers[i])
			}
		})
	}
	all.Wait()
	if t.Failed() {
		return
	}
	r.settle()
	for _, a := range r.agents {
		for a.step() {
		}
	}
	for i, x := range transfers {
		r.checkReceived(fmt.Sprint("s", i%sessions), x)
	}
	t.Logf("seed %d, %d turns: %v", *seed, len(transfers), r)
}

// transfer returns once each chat has the whole answer and the picture, and the owner's file is in the mail.
func (r *run) transfer(a *agent, x *transfer) {
	var strikes sync.WaitGroup
	defer strikes.Wait()
	path := filepath.Join(r.Dir, "tmp", x.name+".png")
	testkit.Check(r.T, os.WriteFile(path, x.picture("the agent"), 0o600))
	strikes.Go(func() { r.strike(x.mishaps[0]) })
	r.With("CLAUDE_CODE_SESSION_ID="+a.session).Run("send", path)

	answer, err := json.Marshal(x.answer())
	testkit.Check(r.T, err)
	strikes.Go(func() { r.strike(x.mishaps[1]) })
	a.hook("Stop", `"last_assistant_message":`+string(answer))
	for _, dm := range r.dms {
		testkit.Eventually(r.T, "all of "+x.name+" in "+dm.Name, func() bool { return x.isWholeIn(dm) })
		if !bytes.Equal(dm.AwaitFile(x.name+".png").File.Content, x.picture("the agent")) {
			r.T.Errorf("the picture of %s was changed in %s", x.name, dm.Name)
		}
	}

	dm := r.dms[x.chat]
	first := dm.Find(x.finding(0))[0] // It may be from a send that was never answered.
	x.card = first.Text[strings.LastIndexByte(first.Text, '#')+1:]
	strikes.Go(func() { r.strike(x.mishaps[2]) })
	file := fakechat.File{Name: "screen.png", Content: x.picture("the owner")}
	again := dm.Do(fakechat.Act{On: first.ID, Text: "see " + x.name, Files: []fakechat.File{file}})
	r.mu.Lock()
	r.repeats = append(r.repeats, again)
	r.mu.Unlock()
	testkit.Eventually(r.T, "the owner's file for "+x.name, func() bool { return len(r.mailOn(x.card)) > 0 })
	a.prompt()
}

// isWholeIn reports whether a chat has every finding, each first shown after the one before, or else the file.
func (x *transfer) isWholeIn(dm *fakechat.DM) bool {
	isWhole := func(m fakechat.Message) bool {
		return strings.TrimSpace(string(m.File.Content)) == strings.TrimSpace(x.answer())
	}
	var shown string
	for _, m := range dm.Find(x.name) {
		shown += m.Text
	}
	var places []int
	for n := range x.findings {
		places = append(places, strings.Index(shown, x.finding(n)))
	}
	return places[0] >= 0 && slices.IsSorted(places) || slices.ContainsFunc(dm.Files(), isWhole)
}

func (r *run) mailOn(id string) (mail []cards.Mail) {
	testkit.Check(r.T, cards.Open(r.Beckon+"/state").View(func(tx *cards.Tx) error {
		card, err := tx.Card(id)
		mail = card.Mail
		return err
	}))
	return mail
}

// checkReceived wants the owner's file whole in the inbox, and told once, to its own session alone.
func (r *run) checkReceived(session string, x *transfer) {
	mail := r.mailOn(x.card)
	if len(mail) != 1 || len(mail[0].Files) != 1 || mail[0].Text != "see "+x.name {
		r.T.Errorf("the mail on %s is %+v", x.name, mail)
		return
	}
	path := mail[0].Files[0].Path
	content, err := os.ReadFile(path)
	if err != nil || !bytes.Equal(content, x.picture("the owner")) {
		r.T.Errorf("the owner's file for %s has %d bytes: %v", x.name, len(content), err)
	}
	for id, a := range r.agents {
		letters := a.letters[x.card]
		wasToldOnce := len(letters) == 1 && strings.Contains(letters[0], path)
		if id == session && !wasToldOnce || id != session && letters != nil {
			r.T.Errorf("of %s, %s was told %q", x.name, id, letters)
		}
	}
}
