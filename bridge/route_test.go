package bridge_test

import (
	"testing"

	"beckon/bridge"
	"beckon/cards"
	"beckon/internal/test/testkit"
)

func freeText(title string) cards.Card {
	return cards.Card{Title: title, Origin: cards.Origin{Session: "s1"}}
}

func TestWithSeveralSessionsBareTextGoesOnlyToACardThatIsLast(t *testing.T) {
	conform(t, func(_ *testing.T, r *rig) {
		r.registerSession("s2", false)
		buried, _ := r.ask(freeText("Which port?"))
		r.Type("/status")
		r.Await("last active")
		r.Type("how far is the migration?")
		r.Tap(r.Await("Which card or session"), "repo-s2")
		r.Await("You chose repo-s2 [s2]")
		r.wantMail("s2", "steer:how far is the migration?")
		r.want(buried, cards.StatusOpen)
	})
}

func TestWithSeveralSessionsTheLastCardOrQuestionTakesBareText(t *testing.T) {
	conform(t, func(_ *testing.T, r *rig) {
		r.registerSession("s2", false)
		r.ask(bridge.TurnNotice(cards.Origin{Session: "s2"}, "Shall I push?", true))
		r.Type("not yet")
		r.wantMail("s2", "steer:not yet")
		id, _ := r.ask(freeText("Which port?"))
		r.Type("8080")
		r.want(id, cards.StatusAnswered, "answer:8080")
		r.Await("repo-s1", "[s1]", "Answered: “8080”")
	})
}

func TestWithOneSessionBareTextNeverAsksWhich(t *testing.T) {
	conform(t, func(t *testing.T, r *rig) {
		r.Type("Tell me what you changed")
		r.Await("repo-s1", "[s1]", "Your message")
		r.wantMail("s1", "steer:Tell me what you changed")

		port, _ := r.ask(freeText("Which port?"))
		r.Type("/status")
		r.Await("last active")
		r.Type("8080")
		r.Await("That went to the open card", "repo-s1 [s1]", "#"+port)
		r.want(port, cards.StatusAnswered, "answer:8080")

		host, _ := r.ask(freeText("Which host?"))
		database, _ := r.ask(question("Which database?"))
		r.Type("go slowly")
		r.Await("answers no card", host, database)
		r.Type("sqlite")
		r.want(host, cards.StatusOpen)
		r.want(database, cards.StatusAnswered, "answer:lite")
		if asked := r.Find("Nothing is sent until you choose"); len(asked) > 0 {
			t.Errorf("it asked: %+v", asked)
		}
	})
}

func TestBareTextUnderAnEndedSessionsNoticeIsNotGivenToAnother(t *testing.T) {
	conform(t, func(_ *testing.T, r *rig) {
		r.registerSession("s2", true)
		r.do(func(tx *cards.Tx) { tx.EndSession("s2") })
		r.ask(bridge.TurnNotice(cards.Origin{Session: "s2"}, "Done.", false))
		r.Type("now delete the branch")
		r.Await("Which session")
		r.wantMail("s1")
	})
}

func TestStopAllHaltsEverySessionAndAnswersNothing(t *testing.T) {
	conform(t, func(t *testing.T, r *rig) {
		r.registerSession("s2", false)
		id, m := r.ask(freeText("Which port?"))
		r.Type("Stop all")
		if !r.halted("s1") || !r.halted("s2") {
			t.Error("not both were halted")
		}
		r.Reply(m, "resume everything")
		if r.halted("s1") || r.halted("s2") {
			t.Error("not both were resumed")
		}
		r.want(id, cards.StatusOpen)
	})
}

func TestTextThatCouldBeACommandOrAnAnswerAsks(t *testing.T) {
	conform(t, func(_ *testing.T, r *rig) {
		for _, words := range []string{"Tell the customer we refund in full", "Recall the release"} {
			id, _ := r.ask(freeText("What now?"))
			r.Type(words)
			r.want(id, cards.StatusOpen)
			r.Tap(r.Await("Which did you mean"), "Answer #"+id)
			r.want(id, cards.StatusAnswered, "answer:"+words)
			r.do(func(tx *cards.Tx) { tx.PickUp(id + ".1") })
		}

		id, _ := r.ask(freeText("Which folder?"))
		r.Type("tell run the tests")
		r.drain()
		r.Tap(r.Await("Which did you mean"), "The command")
		r.wantMail("s1", "steer:run the tests")
		r.Type("/tmp")
		r.want(id, cards.StatusAnswered, "answer:/tmp")
	})
}

func TestACommandsWordCanStillBeTheAnswer(t *testing.T) {
	conform(t, func(_ *testing.T, r *rig) {
		id, _ := r.ask(freeText("Sort by which field?"))
		r.Type("status")
		r.Await("last active")
		r.Tap(r.Await("Was it your answer"), "Answer #"+id)
		r.want(id, cards.StatusAnswered, "answer:status")

		draft := question("Which way?")
		draft.Options[1].Label = "Back"
		id, _ = r.ask(draft)
		r.Type("back")
		r.Tap(r.Await("Which did you mean"), "Answer #"+id)
		r.want(id, cards.StatusAnswered, "answer:lite")
	})
}

func TestASteeredQuestionTakesNoMoreBareTextAndCanBeClosed(t *testing.T) {
	conform(t, func(_ *testing.T, r *rig) {
		id, m := r.ask(question("Which database?"))
		r.Reply(m, "neither, use files")
		steered := r.Await("Your words chose no option")
		r.Type("2")
		r.Await("Your message")
		r.Tap(steered, "Close")
		r.Await("Closed.", "#"+id)
		r.want(id, cards.StatusCancelled, "steer:neither, use files")
	})
}

func TestRepliesToTheOwnersCommandsMakeNoSound(t *testing.T) {
	t.Parallel()
	r := newRig(t, onTelegram)
	r.start()
	commands := []string{"status", "cards", "away", "back", "mute 2 hours", "mute off", "tell go on", "stop"}
	for _, words := range commands {
		r.Type(words)
	}
	r.drain()
	r.Await("Stopping this session")
	for _, m := range r.Find() {
		if !m.Silent {
			t.Errorf("this made a sound: %s", m.Text)
		}
	}
	testkit.Contains(t, r.Await("Muted until").Text, "mute off")
}

func TestStopAllIsKnownWithMoreWordsOrAskedAbout(t *testing.T) {
	orders := []string{"Stop all agents now", "STOP EVERYTHING NOW!!", "please stop both", "stop all the builds"}
	for _, words := range orders {
		t.Run(words, func(t *testing.T) {
			t.Parallel()
			r := newRig(t, onTelegram)
			r.registerSession("s2", false)
			r.start()
			id, _ := r.ask(freeText("Which port?"))
			r.Type(words)
			if words == "stop all the builds" {
				r.Tap(r.Await("Which did you mean", "stop all"), "The command")
			}
			if !r.halted("s1") || !r.halted("s2") {
				t.Error("not both were halted")
			}
			r.want(id, cards.StatusOpen)
		})
	}
}

func TestNoCommandEatsTheOwnersWords(t *testing.T) {
	t.Parallel()
	r := newRig(t, onTelegram)
	r.start()
	sentences := []string{"Tell Bob the deploy is done", "tell support we refund", "Recall that we use pnpm"}
	for _, words := range sentences {
		r.Type(words)
		r.drain()
		r.Tap(r.Await("Which did you mean"), "repo-s1")
	}
	r.Type("b2b2 is the flag")
	r.Type("/resume but use the real db")
	r.wantMail("s1", "steer:"+sentences[0], "steer:"+sentences[1], "steer:"+sentences[2],
		"steer:b2b2 is the flag", "steer:but use the real db", "resume:")
}

func TestAButtonOfBeckonsQuestionCanBeTyped(t *testing.T) {
	conform(t, func(t *testing.T, r *rig) {
		r.registerSession("s2", false)
		r.Type("stop")
		which := r.Await("Which session")
		r.drain()
		r.Reply(which, "all")
		if !r.halted("s1") || !r.halted("s2") {
			t.Error("not both were halted")
		}
	})
}

func TestAQuestionThatWasLeftBehindTakesNoBareText(t *testing.T) {
	conform(t, func(_ *testing.T, r *rig) {
		r.registerSession("s2", false)
		r.ask(bridge.TurnNotice(cards.Origin{Session: "s2"}, "Shall I push?", true))
		r.do(func(tx *cards.Tx) { tx.EndSession("s2") })
		r.typePrompt()
		r.Type("run the link checker too")
		r.wantMail("s1", "steer:run the link checker too")
	})
}

func TestANumberThatIsAlsoInALabelIsNotGuessed(t *testing.T) {
	conform(t, func(_ *testing.T, r *rig) {
		draft := question("How many?")
		draft.Options[0].Label, draft.Options[1].Label = "2 replicas", "4 replicas"
		id, m := r.ask(draft)
		r.Reply(m, "2")
		r.Await("it could mean")
		r.want(id, cards.StatusOpen)
	})
}

func TestTheAnswerToARequestForAPasswordIsMaskedWhereItLasts(t *testing.T) {
	conform(t, func(t *testing.T, r *rig) {
		id, m := r.ask(freeText("What is the staging password?"))
		r.Reply(m, "sunflower")
		r.want(id, cards.StatusAnswered, "answer:[masked]")
		r.do(func(tx *cards.Tx) { testkit.Contains(t, tx.Mailbox("s1")[0].Typed, "sunflower") })
	})
}
