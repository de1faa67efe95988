package main

import (
	"fmt"
	"testing"

	"beckon/internal/test/fake/fakechat"
	"beckon/internal/test/fake/fakellm"
	"beckon/internal/test/fake/fakenet"
	"beckon/internal/test/testkit"
)

func TestASpokesReportIsSentBeforeItsReviewerObjects(t *testing.T) {
	server, dm, model := fakenet.NewNATS(t), fakechat.NewTelegram(t), fakellm.New(t, "openai")
	relay := func(name string) string {
		return fmt.Sprintf("[relay]\nurl = %q\nname = %q\n", server.Wire().URL, name)
	}
	reported := make(chan struct{})
	model.Reply(func(string, string) string {
		select {
		case <-reported:
		case <-t.Context().Done():
		}
		return `{"objection":"The limit is still 3.","step":1}`
	})
	laptop := newProject(t, "[notify]\naway = \"0s\"\ngrace = \"0s\"\n"+relay("laptop")+model.Config+"review = true")
	hub := testkit.NewHome(t, "[notify]\naway = \"0s\"\ngrace = \"0s\"\n"+dm.Config+relay("home"))
	for _, machine := range []*testkit.Home{hub, laptop.Home} {
		machine.Start("serve")
		machine.Run("relay", "wait")
	}

	laptop.prompt("Raise the retry limit")
	laptop.bash("grep RETRY retry.py")
	laptop.stop("It is 5 now.")
	dm.Await("It is 5 now.")
	close(reported)
	dm.Await("It is 5 now.", "The limit is still 3. (step 1: grep RETRY retry.py)")
}

func TestNoEvidenceIsKeptUnlessTheReviewerIsOn(t *testing.T) {
	p := newProject(t, fakellm.New(t, "openai").Config+"judge = true")
	p.prompt("Raise the retry limit")
	p.bash("grep RETRY retry.py")
	if kept := p.Read("beckon/state/sessions/s1/evidence.jsonl"); kept != "" {
		t.Errorf("kept %s", kept)
	}
}
