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
	"beckon/detect"
	"beckon/internal/history"
	"beckon/internal/memory"
	"beckon/internal/test/testkit"
)

func TestTheFirstAnswerWinsAndNamesThePage(t *testing.T) {
	r := signedIn(t)
	card := r.raise(decision())
	testkit.Contains(t, r.send("POST", card+"/steer", `{"text":"check the keys"}`).want(http.StatusOK).body,
		`"status":"open"`)
	testkit.Contains(t, r.send("POST", card+"/answer", `{"option":"ship"}`).want(http.StatusOK).body,
		"Answered: Ship it. It is queued for the agent.")
	r.send("POST", card+"/answer", `{"option":"hold"}`).want(http.StatusConflict)
	r.send("POST", card+"/cancel", "").want(http.StatusConflict)
	r.send("POST", r.raise(decision())+"/cancel", "").want(http.StatusOK)

	var got []string
	for _, letter := range r.mailbox() {
		got = append(got, fmt.Sprintf("%s %s via %s", letter.Kind, letter.Option+letter.Text, letter.Via))
	}
	if want := []string{
		"steer check the keys via the web page", "answer ship via the web page", "cancel  via the web page",
	}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestBadInputIsRefusedWithItsCause(t *testing.T) {
	r := signedIn(t)
	card := r.raise(decision())
	for _, c := range []struct{ verb, body, cause string }{
		{"answer", `{"option":"other"}`, "use one of: ship, hold"}, {"answer", "", "no option"},
		{"answer", `{"option":1}`, "JSON"},
		{"answer", ship + ship, "JSON"}, {"steer", `{"text":" "}`, "empty"},
		{"steer", `{"text":"` + strings.Repeat("a", 9000) + `"}`, "limit"},
	} {
		testkit.Contains(t, r.send("POST", card+"/"+c.verb, c.body).want(http.StatusBadRequest).body, c.cause)
	}
	r.send("POST", card+"/answer", ship, "Content-Type: text/plain").want(http.StatusUnsupportedMediaType)
	r.send("POST", "/api/cards/zzz9/answer", ship).want(http.StatusNotFound)
	r.wantUntouched(card)
	for _, path := range []string{
		"/api/cards/zzz9", "/api/sessions/nobody", "/api/sessions/..%2Fpage", "/..%2Fweb.go",
	} {
		r.send("GET", path, "").want(http.StatusNotFound)
	}
	for _, path := range []string{
		"/api/metrics?days=0", "/api/metrics?days=x", "/api/memory", "/api/memory?q=" + strings.Repeat("a", 501),
	} {
		r.send("GET", path, "").want(http.StatusBadRequest)
	}
}

func TestADialogIsShownButNeverAnswered(t *testing.T) {
	r := signedIn(t)
	card := r.raise(cards.Card{
		Kind: cards.Dialog, Title: "Allow this command?", Origin: cards.Origin{Session: "s1"},
		Prompt:  &cards.Prompt{Grants: true, Detail: "make clean && make"},
		Options: []cards.Option{{Key: cards.Allow, Label: "Allow"}, {Key: cards.Deny, Label: "Deny"}},
	})
	for _, verb := range []string{"/answer", "/steer", "/cancel"} {
		for _, body := range []string{`{"option":"allow","text":"allow"}`, `{"option":"deny","text":"no"}`} {
			r.send("POST", card+verb, body).want(http.StatusForbidden)
		}
	}
	r.wantUntouched(card)
	body := r.send("GET", "/api/inbox", "").body
	testkit.Contains(t, body, "make clean && make")
	testkit.Lacks(t, body, "Tap")
}

func TestTheInboxHasUrgentCardsFirstAndSaysWhatBecameOfOthers(t *testing.T) {
	r := signedIn(t)
	empty := r.send("GET", "/api/inbox", "")
	testkit.Contains(t, empty.body, `{"waiting":0,"open":[],"recent":[]}`)
	unchanged := "If-None-Match: " + empty.header.Get("ETag")
	r.send("GET", "/api/inbox", "", unchanged).want(http.StatusNotModified)

	r.update(func(tx *cards.Tx) {
		for _, key := range append(slices.Repeat([]string{"ship"}, 25), "hold") {
			answered, _ := tx.Raise(decision())
			_, _ = tx.Choose(answered.ID, key, "Telegram")
		}
		for range 100 {
			_, _ = tx.Raise(decision())
		}
	})
	r.raise(cards.Card{Title: "Urgent", Urgency: cards.Critical, Origin: cards.Origin{Host: "ci-runner"}})
	in := testkit.Decode[inbox](t, r.send("GET", "/api/inbox", "", unchanged).want(http.StatusOK).body)
	if in.Waiting != 101 || len(in.Open) != 100 || in.Open[0].Origin.Host != "ci-runner" || len(in.Recent) != 20 {
		t.Fatalf("%d waiting, %d listed, %d recent", in.Waiting, len(in.Open), len(in.Recent))
	}
	testkit.Contains(t, in.Recent[0].State[0], "Answered elsewhere (in Telegram): Hold.")
}

func TestADamagedStoreIsAnErrorAndNeverAnEmptyList(t *testing.T) {
	r := signedIn(t)
	testkit.Check(t, os.WriteFile(filepath.Join(r.dir, "cards.db"), []byte(strings.Repeat("junk", 9000)), 0o600))
	for _, path := range []string{
		"/api/cards", "/api/inbox", "/api/sessions", "/api/metrics", "/api/repos", "/api/memory?q=a",
	} {
		testkit.Contains(t, r.send("GET", path, "").want(http.StatusInternalServerError).body, "damaged")
	}
}

func TestATimelineJoinsStepsHintsCardsAndAnswers(t *testing.T) {
	r := signedIn(t)
	r.registerSession(cards.Origin{Session: "s1", Host: "laptop"})
	r.registerSession(cards.Origin{Session: "s2", Host: "ci-runner"})
	r.update(func(tx *cards.Tx) { tx.EndSession("s2") })
	record := func(session string, action detect.Action) {
		testkit.Check(t, history.Record(r.dir, history.Entry{Session: session, Detector: history.Loop, Action: action}))
	}
	testkit.Check(t, history.RecordCall(r.dir, "s1", history.Call{Time: time.Now(), Text: "make", Failed: true}))
	record("s1", detect.Hint)
	record("other", detect.Hint)
	record("s1", detect.Block)
	alert := decision()
	alert.Kind = cards.Alert
	r.send("POST", r.raise(alert)+"/steer", `{"text":"use the other linker"}`).want(http.StatusOK)
	record("s1", detect.Clear)
	record("s1", detect.Clear)

	story := get[timeline](r, "/api/sessions/s1")
	var kinds []string
	for _, e := range story.Events {
		kinds = append(kinds, e.Kind)
	}
	if want := []string{"step", "hint", "card", "answer", "left"}; !slices.Equal(kinds, want) {
		t.Errorf("got %q, want %q", kinds, want)
	}
	eps := story.Episodes
	if len(eps) != 1 || eps[0].Hints != 1 || eps[0].Answer != "use the other linker" || eps[0].Result != "left" {
		t.Errorf("got %+v", eps)
	}
	all := get[[]session](r, "/api/sessions")
	if len(all) != 2 || all[0].State != "idle" || all[1].State != "ended" || all[1].Host != "ci-runner" {
		t.Errorf("got %+v", all)
	}
	testkit.Contains(t, r.send("GET", "/api/sessions/s2", "").want(http.StatusOK).body, `"episodes":[],"events":[]`)
}

func TestMetricsAndMemoryGoByRepository(t *testing.T) {
	r := signedIn(t)
	for i, repo := range []string{"shop-api", "docs"} {
		dir := filepath.Join(t.TempDir(), repo)
		testkit.Check(t, os.Mkdir(dir, 0o700))
		r.registerSession(cards.Origin{Session: fmt.Sprint("s", i), Repo: repo, Dir: dir})
		_, err := memory.For(r.dir, dir).Add(memory.FromNote("Use Postgres for the queue of " + repo))
		testkit.Check(t, err)
		testkit.Check(t, history.Record(r.dir, history.Entry{
			Repo: repo, Detector: history.Work, Action: history.Ended, Turn: time.Now(),
		}))
	}
	r.registerSession(cards.Origin{Session: "remote", Repo: "site", Dir: "/on/another/machine"})

	if repos := get[[]string](r, "/api/repos"); !slices.Equal(repos, []string{"docs", "shop-api", "site"}) {
		t.Errorf("got %q", repos)
	}
	all, one := get[history.Metrics](r, "/api/metrics"), get[history.Metrics](r, "/api/metrics?days=7&repo=docs")
	if all.Turns != 2 || one.Turns != 1 {
		t.Errorf("%d turns in all, and %d in one", all.Turns, one.Turns)
	}
	if found := get[[]recalled](r, "/api/memory?q=postgres"); len(found) != 2 {
		t.Errorf("got %+v", found)
	}
	body := r.send("GET", "/api/memory?q=postgres&repo=docs", "").body
	testkit.Contains(t, body, "the queue of docs")
	testkit.Lacks(t, body, "shop-api")
}

// BenchmarkRoutes times what an open page asks again and again, on a store with ten open cards.
func BenchmarkRoutes(b *testing.B) {
	for _, kept := range []int{100, 10_000} {
		r := signedIn(b)
		r.registerSession(cards.Origin{Session: "s1"})
		r.update(func(tx *cards.Tx) {
			for i := range kept {
				draft := decision()
				draft.Origin.Session = fmt.Sprint("s", i%100)
				card, _ := tx.Raise(draft)
				if i >= 10 {
					_, _ = tx.Choose(card.ID, "ship", surface)
				}
			}
		})
		for _, route := range []string{"inbox", "sessions", "sessions/s1"} {
			b.Run(fmt.Sprintf("%s/cards=%d", route, kept), func(b *testing.B) {
				for b.Loop() {
					r.send("GET", "/api/"+route, "").want(http.StatusOK)
				}
			})
		}
	}
}
