package web

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"beckon/cards"
	"beckon/config"
	"beckon/internal/history"
	"beckon/internal/memory"
	"beckon/internal/memory/learn"
	"beckon/internal/sys/privacy"
	"beckon/internal/test/testkit"
)

func (r *rig) mail() (got []string) {
	for _, letter := range r.mailbox() {
		got = append(got, fmt.Sprint(letter.Kind, " ", letter.Option, letter.Text))
	}
	return got
}

func (r *rig) wantMail(want ...string) {
	r.t.Helper()
	if got := r.mail(); !slices.Equal(got, want) {
		r.t.Errorf("the mail is %q, want %q", got, want)
	}
}

func (r *rig) listed(query string) string {
	r.t.Helper()
	var rows []string
	for _, s := range get[[]session](r, "/api/sessions?"+query) {
		rows = append(rows, strings.TrimSpace(s.ID+" "+string(s.Needs)))
	}
	return strings.Join(rows, ", ")
}

func failedTurn(session string) cards.Card {
	return cards.Card{
		Kind: cards.Notice, Title: "The agent has finished its turn", Origin: cards.Origin{Session: session},
		Report: &cards.Report{Lines: []cards.ReportLine{{Mark: "✗", Text: "make failed", Wrong: true}}},
	}
}

func TestSessionsThatNeedTheOwnerComeFirstAndSayWhy(t *testing.T) {
	r := signedIn(t)
	for i := range 30 {
		r.registerSession(cards.Origin{Session: fmt.Sprintf("s%02d", i)})
	}
	r.update(func(tx *cards.Tx) {
		for _, id := range []string{"s10", "s24", "s28"} {
			tx.EditSession(id, func(s *cards.Session) { s.Working = true })
		}
		_, _ = tx.Raise(cards.Card{Title: "Which?", Origin: cards.Origin{Session: "s28"}})
		_, _ = tx.Halt("s26", surface)
		for session, worked := range map[string]bool{"s24": false, "s10": true} {
			alert, _ := tx.Raise(cards.Card{Kind: cards.Alert, Title: "Stuck", Origin: cards.Origin{Session: session}})
			_, _ = tx.Write(alert.ID, "rethink", surface)
			tx.SetWorked(alert.ID, worked, "So far.")
		}
		tx.KeepQuestion("s22", cards.Untold{Words: "Shall I?"}, "")
		_, _ = tx.Raise(failedTurn("s20"))
		_, _ = tx.Raise(failedTurn("s18"))
	})
	r.update(func(tx *cards.Tx) { tx.RecordTyping("s18") })

	const want = "s28 waiting, s26 halted, s24 stuck, s22 asks, s20 failing"
	if got := r.listed(""); !strings.HasPrefix(got, want+", s00, ") {
		t.Errorf("got %s", got)
	}
	for range 3 { // By now the closed cards are on the shelf.
		if got := r.listed("state=needs"); got != want {
			t.Errorf("got %s", got)
		}
	}
}

func TestSessionsAreFoundByTheirTurnsAndFiltered(t *testing.T) {
	r := signedIn(t)
	r.registerSession(cards.Origin{Session: "s1", Repo: "api", Dir: "/home/work/api/cmd", Task: "Fix the Backoff"})
	r.registerSession(cards.Origin{Session: "s2", Repo: "api", Dir: "/home/oss/api"})
	r.registerSession(cards.Origin{Session: "s3", Repo: "site", Dir: "/home/site"})
	r.update(func(tx *cards.Tx) { tx.EndSession("s3") })
	turn := history.Turn{Ended: time.Now(), Request: "add jitter", Answer: "The backoff has it now."}
	testkit.Check(t, history.RecordTurn(r.dir, "s2", turn))

	for query, want := range map[string]string{
		"q=backoff": "s1, s2", "q=JITTER+backoff": "s2", "q=jitter+site": "", "state=ended": "s3",
		"repo=api": "s1, s2", "repo=work/api": "s1", "repo=rk/api": "",
	} {
		if got := r.listed(query); got != want {
			t.Errorf("%s: got %q, want %q", query, got, want)
		}
	}
	r.send("GET", "/api/sessions?state=busy", "").want(http.StatusBadRequest)
	r.send("GET", "/api/sessions?q="+strings.Repeat("a", 501), "").want(http.StatusBadRequest)
}

func TestRepositoriesOfOneNameAreToldApart(t *testing.T) {
	r := signedIn(t)
	for i, root := range []string{"/home/work/api", "/home/oss/api"} {
		r.registerSession(cards.Origin{Session: fmt.Sprint("s", i+1), Repo: "api", Dir: root})
		ended := history.Entry{Repo: "api", Root: root, Action: history.Ended, Turn: time.Now()}
		testkit.Check(t, history.Record(r.dir, ended))
	}
	if place := get[shownCard](r, r.raise(decision())).Place; place != "work/api" {
		t.Errorf("the card is from %q", place)
	}
	testkit.Contains(t, r.send("GET", "/api/sessions", "").body, `"place":"work/api"`, `"place":"oss/api"`)
	testkit.Contains(t, r.send("GET", "/api/repos", "").body, `["oss/api","work/api"]`)
	if m := get[history.Metrics](r, "/api/metrics?repo=oss/api"); m.Turns != 1 || m.Waits != 0 {
		t.Errorf("got %+v", m)
	}
}

func TestWordsGoWithTheOptionThatIsChosen(t *testing.T) {
	r := signedIn(t)
	r.registerSession(cards.Origin{Session: "s1"})
	draft := decision()
	draft.Options[1].Halts = true
	card := r.raise(draft)
	tooLong := `{"option":"ship","text":"` + strings.Repeat("a", 9000) + `"}`
	r.send("POST", card+"/answer", tooLong).want(http.StatusBadRequest)
	r.wantUntouched(card)

	r.send("POST", card+"/answer", `{"option":"ship","text":"but only after 5pm"}`).want(http.StatusOK)
	r.wantMail("answer ship", "steer but only after 5pm")

	halting := r.send("POST", r.raise(draft)+"/answer", `{"option":"hold","text":"wait for me"}`).want(http.StatusOK)
	testkit.Contains(t, halting.body, `"halts":true`)
	testkit.Lacks(t, halting.body, "Reply here")
}

func TestARequestThatIsRepeatedActsOnce(t *testing.T) {
	r := signedIn(t)
	r.registerSession(cards.Origin{Session: "s1"})
	card := r.raise(decision())
	r.send("POST", card+"/steer", `{"text":" "}`, "Idempotency-Key: a").want(http.StatusBadRequest)
	for range 2 {
		r.send("POST", card+"/steer", `{"text":"one"}`, "Idempotency-Key: a").want(http.StatusOK)
		r.send("POST", card+"/answer", `{"option":"ship"}`, "Idempotency-Key: b").want(http.StatusOK)
		r.send("POST", "/api/sessions/s1/tell", `{"text":"two"}`, "Idempotency-Key: c").want(http.StatusOK)
	}
	r.send("POST", card+"/steer", `{"text":"one"}`, "Idempotency-Key: d").want(http.StatusOK)
	r.wantMail("steer one", "answer ship", "steer two", "steer one")
}

func TestASessionIsHaltedResumedAndStrippedOfItsGrants(t *testing.T) {
	r := signedIn(t)
	r.registerSession(cards.Origin{Session: "s1"})
	r.update(func(tx *cards.Tx) {
		tx.EditSession("s1", func(s *cards.Session) {
			s.Allowed, s.Grants = []string{"digest"}, []cards.Grant{{Kind: cards.AllowEdits, Repo: "api"}}
		})
	})
	const route = "/api/sessions/s1"
	testkit.Contains(t, r.send("GET", route, "").body, `"grants":["edits in api","1 exact command"]`)
	for _, step := range [][2]string{{"revoke", "idle"}, {"halt", "halted"}, {"resume", "idle"}} {
		r.send("POST", route+"/"+step[0], "").want(http.StatusOK)
		if story := get[timeline](r, route); story.Session.State != step[1] || len(story.Grants) > 0 {
			t.Errorf("after %s: %+v", step[0], story)
		}
	}
	r.wantMail("steer stop", "resume ")
	r.send("POST", route+"/tell", "").want(http.StatusBadRequest)
	r.send("POST", "/api/sessions/nobody/tell", `{"text":"hello"}`).want(http.StatusNotFound)
	r.update(func(tx *cards.Tx) { tx.EndSession("s1") })
	r.send("POST", route+"/halt", "").want(http.StatusConflict)
}

func TestAReportIsSentBackOnceAndOnlyAsItWasSeen(t *testing.T) {
	r := signedIn(t)
	notice := failedTurn("s1")
	notice.Report.Objection = "It came after the page was drawn."
	card := r.raise(notice)
	testkit.Contains(t, r.send("GET", card, "").body, `"can_send_back":true`)
	testkit.Lacks(t, r.send("POST", card+"/send-back", "").want(http.StatusOK).body, "can_send_back")
	r.send("POST", card+"/send-back", `{"objection":true}`).want(http.StatusConflict)
	if letters := r.mailbox(); len(letters) != 1 || letters[0].Kind != cards.MailSentBack || letters[0].Objection {
		t.Errorf("got %+v", letters)
	}
}

func TestATimelineNamesWhatTheGuardStopped(t *testing.T) {
	r := signedIn(t)
	r.registerSession(cards.Origin{Session: "s1"})
	for _, mode := range []config.Mode{config.Hint, config.Shadow} {
		stopped := history.Entry{Session: "s1", Mode: mode, Detector: "guard", Action: history.Refused}
		testkit.Check(t, history.Record(r.dir, stopped))
	}
	testkit.Contains(t, r.send("GET", "/api/sessions/s1", "").body, "Refused a command", "Would have stopped a command")
}

func TestACardThatWasOnTheScreenDoesNotExpireUnseen(t *testing.T) {
	r := signedIn(t)
	draft := decision()
	draft.Deadline = time.Now().Add(time.Hour)
	shown, hidden := r.raise(draft), r.raise(draft)
	r.send("POST", shown+"/seen", "").want(http.StatusOK)
	r.update(func(tx *cards.Tx) { tx.Expire(draft.Deadline) })
	testkit.Contains(t, get[shownCard](r, shown).State[0], "Expired with no answer")
	testkit.Contains(t, get[shownCard](r, hidden).State[0], "Expired unseen")
}

func TestTimesAreInTheReadersZone(t *testing.T) {
	r := signedIn(t)
	tokyo, err := time.LoadLocation("Asia/Tokyo")
	testkit.Check(t, err)
	draft := decision()
	draft.Deadline = time.Now().Add(time.Hour)
	card := r.raise(draft)
	inTokyo := draft.Deadline.In(tokyo).Format("15:04 MST")
	testkit.Contains(t, r.send("GET", card, "", "Beckon-Zone: Asia/Tokyo").body, inTokyo)
	r.send("GET", card, "", "Beckon-Zone: Nowhere/Known").want(http.StatusOK)

	// These two are more than a day apart.
	testkit.Check(t, history.Record(r.dir, history.Entry{Action: history.Ended, Turn: time.Now()}))
	dayIn := func(zone string) string {
		body := r.send("GET", "/api/metrics", "", "Beckon-Zone: "+zone).body
		return testkit.Decode[history.Metrics](t, body).ByDay[0].Label
	}
	if day := dayIn("Pacific/Kiritimati"); day == dayIn("Pacific/Pago_Pago") {
		t.Errorf("both are %s", day)
	}
}

func TestMemoryIsSearchedWhereNoSessionIsKept(t *testing.T) {
	r := signedIn(t)
	for _, name := range []string{"billing", "deleted"} {
		dir := filepath.Join(t.TempDir(), name)
		testkit.Check(t, os.Mkdir(dir, 0o700))
		_, err := memory.For(r.dir, dir).Add(memory.FromNote("Use Postgres for the queue of " + name))
		testkit.Check(t, err)
		if name == "deleted" {
			testkit.Check(t, os.Remove(dir))
		}
	}
	testkit.Contains(t, r.send("GET", "/api/memory?q=postgres", "").body, "queue of billing", "queue of deleted")
	testkit.Contains(t, r.send("GET", "/api/memory?q=postgres&repo=billing", "").body, "queue of billing")
	testkit.Contains(t, r.send("GET", "/api/repos", "").body, `["billing","deleted"]`)
}

func TestASearchOfMemoryStaysOutOfAProtectedFolder(t *testing.T) {
	before := privacy.Enforced
	privacy.Enforced = true
	t.Cleanup(func() { privacy.Enforced = before })
	r := signedIn(t)
	r.registerSession(cards.Origin{Session: "s1", Repo: "app", Dir: "/Volumes/work/app"})
	if found := get[[]recalled](r, "/api/memory?q=queue"); len(found) != 1 || found[0].Problem != learn.NotKnownYet {
		t.Errorf("got %+v", found)
	}
}

func TestASessionThatAnErrorStoppedNeedsTheOwnerUntilATurnEndsWell(t *testing.T) {
	r := signedIn(t)
	r.registerSession(cards.Origin{Session: "s1"})
	notice := cards.Card{Kind: cards.Notice, Title: "Usage limit", Failed: true, Origin: cards.Origin{Session: "s1"}}
	for _, report := range []*cards.Report{nil, {}} {
		notice.Report = report
		card := get[shownCard](r, r.raise(notice))
		if got := r.listed(""); got != "s1 error" {
			t.Errorf("got %q", got)
		}
		testkit.Contains(t, r.send("GET", "/api/sessions/s1", "").body, `"text":"Usage limit","card":"`+card.ID)
	}
	notice.Failed = false
	r.raise(notice)
	if got := r.listed(""); got != "s1" {
		t.Errorf("got %q", got)
	}
}

func TestAnEndedSessionNamesTheOneThatGetsItsWords(t *testing.T) {
	r := signedIn(t)
	r.registerSession(cards.Origin{Session: "s0"})
	old := r.raise(failedTurn("s0"))
	testkit.Lacks(t, r.send("GET", "/api/sessions/s0", "").body, "continues_as")
	r.registerSession(cards.Origin{Session: "s1"})
	moved := get[cards.Card](r, r.raise(failedTurn("s0")))
	r.update(func(tx *cards.Tx) {
		tx.EndSession("s0")
		tx.NoteMove(&moved, "s1")
	})
	if got := get[timeline](r, "/api/sessions/s0").ContinuesAs; got != "s1" {
		t.Errorf("it continues as %q", got)
	}
	r.send("POST", old+"/steer", `{"text":"try again"}`).want(http.StatusOK)
	testkit.Contains(t, r.send("GET", "/api/sessions/s1", "").body, "try again")
}
