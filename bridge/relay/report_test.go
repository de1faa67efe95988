package relay

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"beckon/bridge"
	"beckon/cards"
	"beckon/internal/activity"
	files "beckon/internal/state"
	"beckon/internal/test/testkit"
)

func turnEnd() cards.Card {
	return cards.Card{
		Kind: cards.Notice, Title: "Done", Origin: cards.Origin{Session: "s1"}, Facts: []string{"It took long."},
		Report: &cards.Report{Lines: []cards.ReportLine{{Mark: "✗", Text: "go test failed", Wrong: true}}},
	}
}

func TestAReportIsSentBackOnceAndWithOnlyWhatTheOwnerSaw(t *testing.T) {
	_, hub, laptop := pair(t)
	id := laptop.raise(turnEnd())
	mirror := hub.awaitMirror(id)
	if !slices.Equal(mirror.Facts, turnEnd().Facts) || !slices.Equal(mirror.Report.Lines, turnEnd().Report.Lines) {
		t.Errorf("the mirror is %+v", mirror)
	}
	laptop.kill()
	laptop.do(func(tx *cards.Tx) { tx.SetObjection(id, "Step 4 skips a test.") })
	hub.do(func(tx *cards.Tx) {
		must(t)(tx.SendBack(id, "Telegram"))
		_, err := tx.SendBack(id, "Telegram")
		testkit.Contains(t, fmt.Sprint(err), "already")
	})
	laptop.start()
	hub.wantMail(id, "sent back:")
	if laptop.card(id).Mail[0].Objection || hub.card(id).Report.Objection == "" || hub.card(id).CanSendBack() {
		t.Errorf("the card is %+v, and its mirror %+v", laptop.card(id), hub.card(id))
	}
}

func TestTheLongestAnswerAndDiffCrossWhole(t *testing.T) {
	_, hub, laptop := pair(t)
	for _, answer := range []string{"a", "界", "🙂"} {
		c := turnEnd()
		c.Summary, c.Diff = strings.Repeat(answer, cards.MaxAnswerLen), strings.Repeat("+\t\"x\"\n", 50_000)+"+end"
		if mirror := hub.awaitMirror(laptop.raise(c)); mirror.Summary != c.Summary || mirror.Diff != c.Diff {
			t.Errorf("%d and %d bytes crossed", len(mirror.Summary), len(mirror.Diff))
		}
	}
	c := turnEnd() // JSON doubles all of this.
	c.Summary, c.Diff = strings.Repeat(`"`, 400_000), strings.Repeat("\"\"\"\"\n", 60_000)
	mirror := hub.awaitMirror(laptop.raise(c))
	if mirror.Summary != c.Summary || !strings.Contains(mirror.Diff, "The rest is cut") {
		t.Errorf("%d and %d bytes crossed", len(mirror.Summary), len(mirror.Diff))
	}
}

func TestLiveDetailsAndFoldersReachTheHubAndGrantsAreTakenBack(t *testing.T) {
	_, hub, laptop := pair(t)
	command := activity.Command{Text: "make password=hunter2hunter2", Since: time.Now().Add(-time.Hour)}
	testkit.Check(t, activity.Begin(files.Session(laptop.store.SessionDir("s1")), "", command))
	laptop.do(func(tx *cards.Tx) {
		tx.SetFolders("", []string{"~/src/shop"})
		tx.EditSession("s1", func(s *cards.Session) {
			s.Allowed = []string{"digest"}
			s.Grants = []cards.Grant{{Kind: cards.AllowEdits, Root: "/home", Repo: "shop"}}
		})
	})
	hub.await("the details", func(tx *cards.Tx) bool {
		isFull := func(s cards.Session) bool { return s.Activity != nil && len(s.Grants) > 0 }
		return slices.ContainsFunc(tx.LiveSessions(), isFull)
	})
	s := hub.session()
	isOnTime := s.Activity.Since.Sub(command.Since).Abs() < time.Minute
	if s.Activity.Command != "make password=[masked]" || !isOnTime || s.Grants[0].Root != "" || s.AllowedCount != 1 {
		t.Errorf("the session is %+v, doing %+v", s, s.Activity)
	}

	const task = "use password=hunter2hunter2"
	hub.do(func(tx *cards.Tx) {
		must(t)(tx.TakeBackGrants(s.Origin.Session, "Telegram"))
		e := cards.Errand{Kind: cards.ErrandNew, Folder: tx.FindFolders("shop")[0], Args: task, Via: "Telegram"}
		testkit.Check(t, tx.Request(e))
	})
	hub.awaitNoOrders()
	hub.dm.Await("They are taken back")
	laptop.do(func(tx *cards.Tx) {
		s, _ := tx.Session("s1")
		e, _ := tx.NextErrand()
		if len(s.Grants)+len(s.Allowed) > 0 || e.Args != task || e.Folder != (cards.Folder{Path: "~/src/shop"}) {
			t.Errorf("the session is %+v, and the errand %+v", s, e)
		}
	})
}

func TestTheOwnerIsToldOfAnErrandThatItsMachineNeverTook(t *testing.T) {
	_, hub, laptop := pair(t)
	s := hub.session()
	laptop.stop()
	hub.do(func(tx *cards.Tx) {
		testkit.Check(t, tx.Request(cards.Errand{Kind: cards.ErrandDiff, Session: s.Origin.Session, Via: "Telegram"}))
		Extend(tx).Forget(s.Machine())
	})
	hub.dm.Await("Your “diff” for laptop", "left the relay")
}

func TestASpokeFromBeforeFilesIsAskedForNothingThatItCannotDo(t *testing.T) {
	h, old := bareHub(t), newsOf(sampleCard(0))
	old.Level = 0
	testkit.Check(t, h.hear(t, "laptop", encode(old)))
	testkit.Check(t, h.Store.Update(func(tx *cards.Tx) error {
		id, session := sampleCard(0).ID, tx.LiveSessions()[0].Origin.Session
		_, edit := tx.WriteParcel(id, cards.Parcel{Text: "b", Edit: true}, "Slack")
		_, revoke := tx.TakeBackGrants(session, "Slack")
		diff := tx.Request(cards.Errand{Kind: cards.ErrandDiff, Session: session, Via: "Slack"})
		for _, err := range []error{edit, revoke, diff} {
			testkit.Contains(t, fmt.Sprint(err), "laptop is too old", "upgrade")
		}
		_, err := tx.Choose(id, "a", "Slack")
		return err
	}))
}

func TestAHubFromBeforeFilesStillShowsTheReportAndSaysWhatItLacks(t *testing.T) {
	c := turnEnd()
	c.File, c.Report.Objection, c.Summary = &cards.File{}, "Step 4 skips a test.", strings.Repeat("界", 100_000)
	var n news
	n.addCard(ShareCard(c))
	type earlierCard struct {
		Summary string
		Facts   []string
	}
	got := testkit.Decode[struct{ Cards []earlierCard }](t, string(encode(n))).Cards[0]
	testkit.Contains(t, strings.Join(got.Facts, "\n"), "It took long.", "Upgrade it", "✗ go test failed", "Step 4")
	if len(got.Summary) > 256<<10 || !strings.Contains(got.Summary, "Shortened") {
		t.Errorf("it would get an answer of %d bytes", len(got.Summary))
	}
}

func TestAMachineGetsItsAnswerBeforeTheOthersHearOfTheTap(t *testing.T) {
	h := bareHub(t)
	for i := range 20 {
		name := fmt.Sprint("m", i)
		h.seats[name] = &seat{name: name, identity: "store", run: "run"}
		testkit.Check(t, h.hear(t, name, encode(newsOf(sampleCard(i)))))
	}
	for i := range 5 { // The seats come in a random order, so one round could pass by luck.
		asker := fmt.Sprint("m", i)
		var out outgoing
		out.add("other", downlink{})
		testkit.Check(t, update(h.Store, func(tx Tx) error {
			must(t)(tx.Choose(sampleCard(i).ID, "a", "Slack"))
			tx.RecordAct(bridge.Act{At: time.Now()})
			h.address(tx, &out)
			for _, o := range tx.Orders(asker + ".store") {
				tx.Mirrors().TakeOrder(asker+".store", o.Number, o.ID)
			}
			return nil
		}))
		if len(out) != len(h.seats)+1 || out[0].Subject != downlinkSubject(asker) {
			t.Errorf("the first of %d is for %s, and not for %s", len(out), out[0].Subject, asker)
		}
	}

	var out outgoing
	out.add("laptop", downlink{Refusal: "first"})
	out.add("other", downlink{})
	out.add("laptop", downlink{Orders: []cards.Order{{ID: "second"}}})
	testkit.Contains(t, string(out[0].Data), "first")
	testkit.Contains(t, string(out[1].Data), "second")
}
