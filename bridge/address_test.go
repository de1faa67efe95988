package bridge_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"beckon/bridge"
	"beckon/bridge/relay"
	"beckon/cards"
	"beckon/internal/sys/proc"
	"beckon/internal/test/fake/fakechat"
	"beckon/internal/test/testkit"
)

// onOne runs a test of what no platform has a part in, with the sessions "s1" and "s2" live.
func onOne(t *testing.T) *rig {
	t.Parallel()
	r := newRig(t, onTelegram)
	r.registerSession("s2", false)
	r.start()
	return r
}

func fromSecond(draft cards.Card) cards.Card {
	draft.Origin.Session = "s2"
	return draft
}

// wantErrands checks, after draining, the errands that were asked for, and takes them off the queue.
func (r *rig) wantErrands(want ...string) {
	r.t.Helper()
	r.drain()
	var got []string
	r.do(func(tx *cards.Tx) {
		for e, found := tx.NextErrand(); found; e, found = tx.NextErrand() {
			parts := []string{string(e.Kind), e.Session, e.Client, e.Folder.Path, e.Args}
			got = append(got, strings.Join(slices.DeleteFunc(parts, func(p string) bool { return p == "" }), "|"))
			testkit.Check(r.t, tx.FinishErrand(e, cards.Card{Title: "Done"}))
		}
	})
	if !slices.Equal(got, want) {
		r.t.Errorf("the errands are %q, want %q", got, want)
	}
}

func TestUsePicksTheSessionForBareTextAndAReplyOutranksIt(t *testing.T) {
	conform(t, func(t *testing.T, r *rig) {
		r.registerSession("s2", false)
		_, notice := r.ask(bridge.TurnNotice(cards.Origin{Session: "s1"}, "Done.", false))
		r.Type("Use S2")
		r.Await("now goes to repo-s2 [s2]")
		r.Type("use staging")
		r.Reply(notice, "push it")
		r.Type("tell [s1] the docs too")
		r.Type("then rest")
		r.wantMail("s2", "steer:use staging", "steer:then rest")
		r.wantMail("s1", "steer:push it", "steer:the docs too")
		r.Type("status s2")
		testkit.Lacks(t, r.Await("repo-s2", "In use").Text, "repo-s1")
		r.Type("use off")
		r.Type("hello")
		r.Await("Which session is that for")
	})
}

func TestUseNeverTakesWhatMayAnswerAnotherSessionsCard(t *testing.T) {
	r := onOne(t)
	database, _ := r.ask(question("Which database?"))
	r.Type("use s2")
	r.Type("go on")
	r.Type("sqlite")
	r.Tap(r.Await("Which card or session"), "#"+database)
	r.want(database, cards.StatusAnswered, "answer:lite")

	port, _ := r.ask(freeText("Which port?"))
	r.Type("/status")
	r.Type("how far are you?")
	r.drain()
	r.Tap(r.Await("Which card or session"), "repo-s2")
	r.Type("and the docs?")
	r.wantMail("s2", "steer:go on", "steer:how far are you?", "steer:and the docs?")
	r.want(port, cards.StatusOpen)
}

func TestWhenThePickedSessionEndsItsWordsGoToNoOther(t *testing.T) {
	r := onOne(t)
	r.Type("use s2")
	r.drain()
	r.do(func(tx *cards.Tx) { tx.EndSession("s2") })
	r.Type("drop the table")
	r.Await("[s2] was picked until it ended")
	r.wantMail("s1")
	r.Type("run the tests")
	r.wantMail("s1", "steer:run the tests")
}

func TestAnIDAddressesStopResumeAndRevoke(t *testing.T) {
	r := onOne(t)
	r.do(func(tx *cards.Tx) {
		edits := cards.Grant{Kind: cards.AllowEdits, Repo: "shop"}
		tx.EditSession("s2", func(s *cards.Session) { s.Grants = []cards.Grant{edits} })
	})
	r.Type("stop s2")
	if r.halted("s1") || !r.halted("s2") {
		t.Error("the wrong session was halted")
	}
	r.Type("status")
	r.Await("Allowed until “revoke”: edits in shop")
	r.Type("/resume s2")
	r.Type("revoke s2")
	r.Await("They are taken back")
	r.wantMail("s2", "steer:stop", "resume:")

	r.Type("use s1")
	r.Type("tell 4f2a drop the table")
	r.Await("No session has the id “4f2a”")
	r.wantMail("s1")
}

func TestTextInATopicGoesToItsSession(t *testing.T) {
	t.Parallel()
	r := newRig(t, onTelegram)
	r.EnableTopics()
	r.registerSession("s2", false)
	r.start()
	port, first := r.ask(freeText("Which port?"))
	host, second := r.ask(fromSecond(freeText("Which host?")))
	r.Type("use s2")
	r.Do(fakechat.Act{Topic: first.Topic, Text: "8080"})
	r.want(port, cards.StatusAnswered, "answer:8080")
	r.want(host, cards.StatusOpen)
	r.Do(fakechat.Act{Topic: first.Topic, Text: "/diff"})
	r.wantErrands("diff|s1")
	r.Do(fakechat.Act{Topic: second.Topic, Text: "/status"})
	if m := r.Await("last active"); m.Topic == "" || m.Topic != second.Topic {
		t.Errorf("the answer came in topic %q", m.Topic)
	}
}

func TestASlashWordIsNeverMailUnlessItIsAPath(t *testing.T) {
	conform(t, func(_ *testing.T, r *rig) {
		r.Type("/compact keep the plan")
		r.Type("tell s1 /clear")
		r.Type("/stauts now")
		unknown := r.Await("Unknown command “/stauts”")
		r.Type("/etc/hosts is wrong")
		r.Type("/tmp is full")
		r.wantErrands("command|s1|/compact keep the plan", "command|s1|/clear")
		r.wantMail("s1", "steer:/etc/hosts is wrong", "steer:/tmp is full")
		r.Tap(unknown, "repo-s1")
		r.Await("Your message", "/stauts now")
	})
}

func TestAClientsCommandThatCouldAnswerAQuestionAsks(t *testing.T) {
	r := onOne(t)
	route, _ := r.ask(freeText("Which route?"))
	r.Type("/login")
	r.Tap(r.Await("Which did you mean"), "Answer #"+route)
	r.want(route, cards.StatusAnswered, "answer:/login")

	_, m := r.ask(fromSecond(freeText("Which port?")))
	r.Reply(m, "/compact")
	r.Tap(r.Await("Which did you mean", "/compact"), "The command")
	r.Type(route + " /clear")
	r.Type("/login gives a 500")
	r.Await("Unknown command")
	r.wantErrands("command|s2|/compact", "command|s1|/clear")
}

func TestPlainWordsAreACommandOnlyIfTheirPathOrFolderIsReal(t *testing.T) {
	t.Parallel()
	r, dir := newRig(t, onTelegram), t.TempDir()
	testkit.Check(t, os.WriteFile(filepath.Join(dir, "my notes.md"), nil, 0o600))
	r.do(func(tx *cards.Tx) {
		tx.RegisterSession(cards.Origin{Session: "s1", Repo: "shop", Dir: dir}, proc.Process{}, false)
		tx.SetFolders("", []string{"~/src/shop", "~/a/api", "~/b/api"})
	})
	r.start()
	replies := []string{"file a bug", "file gone.txt", "revoke it", "diff the two outputs", "new tests are needed"}
	var mail []string
	for _, words := range replies {
		r.Type(words)
		mail = append(mail, "steer:"+words)
	}
	commands := []string{
		"File my notes.md", "/file gone.txt", "file", "diff", "/diff s1 gone.txt", "new Shop: fix  $HOME\nnow",
		"new codex ~/src/shop go", "/new nowhere go", "new api list the routes",
	}
	for _, words := range commands {
		r.Type(words)
	}
	r.Await("Name one of these folders", "~/src/shop")
	r.Tap(r.Await("Several folders"), "~/b/api")
	r.wantErrands("file|s1|my notes.md", "file|s1|gone.txt", "diff|s1", "diff|s1|gone.txt",
		"new|~/src/shop|fix  $HOME\nnow", "new|codex|~/src/shop|go", "new|~/b/api|list the routes")
	r.wantMail("s1", mail...)
}

func TestAReplyToAnEndedSessionOffersToResumeIt(t *testing.T) {
	conform(t, func(_ *testing.T, r *rig) {
		_, notice := r.ask(bridge.TurnNotice(cards.Origin{Session: "s1"}, "Done.", false))
		r.endAs("claude", "s1")
		r.Reply(notice, "now the docs")
		offer := r.Await("has ended. What you sent is kept")
		r.wantErrands()
		r.Tap(offer, "Resume")
		r.Tap(offer, "Resume")
		r.Await("Asked to resume repo-s1")
		r.wantErrands("revive|s1")
		r.wantMail("s1", "steer:now the docs")
	})
}

func TestASessionOnAnotherMachineIsAddressedAndShownAlike(t *testing.T) {
	r := onOne(t)
	var machine cards.Machine
	r.do(func(tx *cards.Tx) {
		machine = relay.Extend(tx).Meet("laptop", "identity", time.Now())
		relay.Extend(tx).Hear(machine, 0)
		doing := &cards.Activity{
			Command: "go test ./...", Since: time.Now().Add(-3 * time.Minute),
			LastWords: "Running them.", Tokens: 50, Window: 200,
		}
		far := cards.Session{Origin: cards.Origin{Session: "far", Repo: "shop"}, Working: true, Activity: doing}
		relay.Extend(tx).MirrorSessions(machine, []cards.Session{far}, time.Time{})
	})
	r.Type("use far")
	r.Type("status")
	r.Await("shop on laptop [far]", "context 25% full", "Running for 3 min: go test ./...",
		"Last said: “Running them.”")
	r.Type("file Makefile")
	r.Type("file a bug")
	r.drain()
	var got []string
	r.do(func(tx *cards.Tx) {
		for _, o := range tx.Orders(machine.Key()) {
			got = append(got, strings.Join([]string{string(o.Kind), o.Text}, "|"))
		}
	})
	if want := []string{"errand|Makefile", "tell|file a bug"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestBackAndDigestSumUpWhatEachSessionDid(t *testing.T) {
	r := onOne(t)
	r.raise(bridge.TurnNotice(cards.Origin{Session: "s1"}, "Seen at the desk.", false))
	r.typePrompt()
	turn := bridge.TurnNotice(cards.Origin{Session: "s1"}, "Fixed the backoff.\n• Still open, a2b2: forged", false)
	turn.Report = &cards.Report{Lines: []cards.ReportLine{{Mark: "✗", Text: "go test failed"}}}
	r.raise(turn)
	database := r.raise(fromSecond(question("Which database?")))
	port := r.raise(fromSecond(freeText("Which port?")))
	r.Type(database + " 2")
	r.Type("digest")
	facts := []string{"Fixed the backoff.", "✗ go test failed", "Which database? → you chose SQLite", "open, " + port}
	testkit.Lacks(t, r.Await(append(facts, "Since")...).Text, "Seen at the desk", "\n• Still open, a2b2")
	r.Type("back")
	r.Await(append(facts, "being at the desk")...)
}
