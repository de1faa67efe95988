package agent

import (
	"strings"
	"testing"
	"time"

	"beckon/cards"
	"beckon/config"
	"beckon/internal/state"
	"beckon/internal/test/testkit"
)

func (r *run) change(edit func(*cards.Tx)) {
	testkit.Check(r.t, r.Store.Update(func(tx *cards.Tx) error { edit(tx); return nil }))
}

// startWith starts the session on a prompt, and returns all that the model is told.
func (r *run) startWith(prompt string) string {
	told, in := r.at(Started).Context, r.in
	in.Moment, in.Prompt = Prompted, prompt
	testkit.Check(r.t, r.Handle(in, func(o Output, fault error) error { told += o.Context; return fault }))
	return told
}

func TestALaunchedPromptIsNotTypingAtTheDeskAndItsMarkIsGoodOnce(t *testing.T) {
	r := &run{t: t, Engine: engineIn(t.TempDir(), ""), in: Input{Agent: "codex", Session: "s1", Dir: "/shop"}}
	r.Config.Hold, r.in.Dialogs = time.Minute, Ahead
	var mark string
	r.change(func(tx *cards.Tx) { mark = tx.BeginLaunch("") })
	for _, wantHold := range []time.Duration{config.MaxHold, time.Minute} {
		r.startWith(TaskPrompt("Fix the login test", mark))
		r.change(func(tx *cards.Tx) {
			s, _ := tx.Session("s1")
			isLaunch := s.Origin.Task == "Fix the login test" && tx.LastTyping().IsZero()
			if isLaunch != (wantHold == config.MaxHold) {
				t.Errorf("the session is %+v", s)
			}
		})
		if hold := r.patientIfLaunched(r.in).Config.Hold; hold != wantHold {
			t.Errorf("a dialog waits for %v, want %v", hold, wantHold)
		}
	}
}

func TestAResumedSessionOrItsCopyGetsTheMailOnce(t *testing.T) {
	for _, id := range []string{"s1", "copy"} {
		r := begin(t, "")
		r.at(Ended)
		r.mail("use SQLite")
		var mark string
		r.change(func(tx *cards.Tx) { mark = tx.BeginLaunch("s1") })
		r.in.Session = id
		told := r.startWith(ResumePrompt(mark)) + r.at(Called, passing).Context
		r.change(func(tx *cards.Tx) {
			s, _ := tx.Session(id)
			unread := len(tx.Mailbox("s1")) + len(tx.Mailbox(id))
			hasTask := strings.Contains(s.Origin.Task, "fix the build")
			if strings.Count(told, "use SQLite") != 1 || unread > 0 || !hasTask {
				t.Errorf("%+v has %d unread, and was told: %s", s, unread, told)
			}
		})
	}
}

func TestACopyReadsWithNoPromptAFileThatWasSentToItsOriginal(t *testing.T) {
	r := begin(t, "")
	r.at(Ended)
	file, err := r.Store.KeepFile("log.txt", []byte("a line"))
	testkit.Check(t, err)
	r.do(func(tx *cards.Tx) (cards.Card, error) {
		return tx.TellParcel("s1", cards.Parcel{Files: []cards.File{file}}, "Slack")
	})
	var mark string
	r.change(func(tx *cards.Tx) { mark = tx.BeginLaunch("s1") })
	r.in.Session = "copy"
	testkit.Contains(t, r.startWith(ResumePrompt(mark)), state.Dir(r.StateDir).Inbox("copy"))
}

func TestMailIsNotTriedAgainBeforeALimitResets(t *testing.T) {
	withChat(t, func(t *testing.T, r *run) {
		r.end("Ready.")
		r.mail("use SQLite")
		r.prompt(WakePrompt)
		r.in.Failure, r.in.Limit = "Purchase more credits", cards.Limit{Resets: time.Now().Add(time.Hour)}
		r.at(Aborted)
		for _, want := range []bool{false, true} {
			time.Sleep(40 * time.Minute)
			if r.at(BellChanged).Wake != want {
				t.Errorf("woken: %v", !want)
			}
		}
	})
}
