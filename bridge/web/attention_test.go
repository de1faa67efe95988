package web

import (
	"fmt"
	"net/http"
	"net/url"
	"testing"
	"time"

	"beckon/cards"
	"beckon/detect/report"
	"beckon/internal/history"
	"beckon/internal/test/testkit"
)

func permission() cards.Card {
	return cards.Card{
		Kind: cards.Dialog, Title: "Allow this command?", Origin: cards.Origin{Session: "s1"},
		Prompt:  &cards.Prompt{Grants: true, Detail: "npm publish\n  --access public"},
		Options: []cards.Option{{Key: cards.Allow, Label: "Allow"}, {Key: cards.Deny, Label: "Deny"}},
	}
}

func TestAFailureOutlastsRoutineReportsInTheInbox(t *testing.T) {
	r := signedIn(t)
	r.raise(failedTurn("night"))
	failure := get[cards.Card](r, r.raise(failedTurn("night")))
	r.update(func(tx *cards.Tx) {
		for range 22 {
			_, _ = tx.Raise(cards.Card{Kind: cards.Notice, Title: "Done", Report: &cards.Report{}})
		}
	})
	in := get[inbox](r, "/api/inbox")
	if len(in.Recent) != 21 || in.Recent[20].ID != failure.ID || in.Earlier != 3 {
		t.Errorf("%d are listed, and %d earlier", len(in.Recent), in.Earlier)
	}
}

func TestATurnThatRaisedNoNoticeIsSentBackOnce(t *testing.T) {
	r := signedIn(t)
	r.registerSession(cards.Origin{Session: "s1"})
	turn := history.Turn{Ended: time.Now(), Report: []report.Line{{Mark: report.Bad, Text: "make failed"}}}
	testkit.Check(t, history.RecordTurn(r.dir, "s1", turn))
	r.update(func(tx *cards.Tx) { tx.KeepUntold("s1", cards.Untold{Report: history.CardReport(turn.Report)}) })
	const route = "/api/sessions/s1"
	testkit.Contains(t, r.send("GET", route, "").body, `"can_send_back":true`)

	r.send("POST", route+"/send-back", `{"ended":"2020-01-01T00:00:00Z"}`).want(http.StatusConflict)
	seen := fmt.Sprintf(`{"ended":%q}`, turn.Ended.Format(time.RFC3339Nano))
	r.send("POST", route+"/send-back", seen).want(http.StatusOK)
	r.send("POST", route+"/send-back", seen).want(http.StatusConflict)
	r.wantMail("sent back ")
	story := r.send("GET", route, "").body
	testkit.Contains(t, story, "Sent back.")
	testkit.Lacks(t, story, "can_send_back")
	r.update(func(tx *cards.Tx) {
		if untold := tx.TakeUntold(); len(untold) > 0 {
			t.Errorf("it would be told again: %+v", untold)
		}
	})
}

func TestWordsGoWithAHaltAndDoNotLiftIt(t *testing.T) {
	r := signedIn(t)
	r.registerSession(cards.Origin{Session: "s1"})
	card := r.raise(decision())
	r.send("POST", "/api/sessions/s1/halt", `{"text":"wrong branch"}`).want(http.StatusOK)
	r.wantMail("steer wrong branch", "steer stop")
	if !get[shownCard](r, card).Halted {
		t.Error("the open card does not say that its session is halted")
	}
}

func TestASearchFindsAllThatACardShows(t *testing.T) {
	r := signedIn(t)
	r.registerSession(cards.Origin{Session: "s1"})
	id := get[cards.Card](r, r.raise(permission())).ID
	r.send("POST", "/api/sessions/s1/tell", `{"text":"use the staging registry"}`).want(http.StatusOK)
	for search, want := range map[string]bool{
		"npm publish": true, id: true, "#" + id: true, "staging": true,
		`"publish --access" npm`: true, "“Staging registry”": true, `"registry staging"`: false,
	} {
		if got := r.listed("q=" + url.QueryEscape(search)); (got != "") != want {
			t.Errorf("%s: got %q", search, got)
		}
	}
}

func TestASessionNoLongerAsksOnceItsAnswerIsOnItsWay(t *testing.T) {
	r := signedIn(t)
	r.registerSession(cards.Origin{Session: "s1"})
	r.update(func(tx *cards.Tx) { tx.KeepQuestion("s1", cards.Untold{Words: "Shall I?"}, "") })
	r.send("POST", "/api/sessions/s1/tell", `{"text":"yes"}`).want(http.StatusOK)
	if got := r.listed(""); got != "s1" {
		t.Errorf("got %q", got)
	}
}

func TestWordsToASessionAtAPromptSayThatItStillWaits(t *testing.T) {
	r := signedIn(t)
	r.registerSession(cards.Origin{Session: "s1"})
	const tell, yes, waits = "/api/sessions/s1/tell", `{"text":"yes go ahead"}`, "does not answer the prompt"
	testkit.Lacks(t, r.send("POST", tell, yes).body, waits)
	testkit.Contains(t, r.send("GET", r.raise(permission()), "").body, `"no_chat":true`)
	testkit.Contains(t, r.send("POST", tell, yes).body, waits)
}
