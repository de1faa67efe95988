package conformance

import (
	"testing"

	"beckon/internal/test/testkit"
)

const interrupted = `"hook":"event","event":{"type":"session.execution.interrupted"}`

func TestEscIsUndoneOnlyForMailThatIsNotInTheConversation(t *testing.T) {
	d := openCodeInATurn(t)
	d.tell(ownersWords)
	d.openCode(shellCall)
	d.openCode(interrupted + `,"mail":"sent"`)
	if !d.openCode(`"hook":"bell"`).Wake {
		t.Fatal("mail that the model never got wakes nobody")
	}
	testkit.Contains(t, d.openCode(`"hook":"wake"`).Mail, ownersWords)
	d.openCode(interrupted + `,"mail":"seen"`)
	if d.openCode(`"hook":"bell"`).Wake {
		t.Error("the agent is woken for mail that it has")
	}
	d.dm.Await(ownersWords, "picked up by the agent")
}

func TestMailWakesASessionWhoseStopWasMissed(t *testing.T) {
	d := openCodeInATurn(t)
	d.openCode(shellCall)
	d.tell(ownersWords)
	if d.openCode(`"hook":"bell","turn":"of a second terminal"`).Wake {
		t.Error("an idle terminal has taken over a turn that may be running")
	}
	if !d.openCode(`"hook":"bell"`).Wake {
		t.Error("the agent is not woken")
	}
}

func TestBackgroundWorkStartsNoTurnInAHaltedSession(t *testing.T) {
	d := openCodeInATurn(t)
	d.openCode(`"hook":"idle","background":true`)
	d.dm.Type("stop")
	d.dm.Await("Stopping this session")
	testkit.Contains(t, d.openCode(`"hook":"notified"`).Halt, "halted")
	testkit.Lacks(t, d.openCode(`"hook":"prompt","prompt":"Go on"`).Context, "withheld")
}

func TestADialogThatItsTurnLeftOpenDoesNotBlameTheDesk(t *testing.T) {
	d := openCodeInATurn(t)
	d.begin("opencode", d.fromPlugin(makeAsked))
	d.dm.Await("make deploy")
	d.openCode(interrupted)
	d.dm.Await("make deploy", "The turn ended before it was answered")
}

func TestARunThatEndsOnAQuestionSaysThatItCannotWait(t *testing.T) {
	d := openCodeInATurn(t)
	d.dm.Type("away")
	d.tell("ask me") // Its receipt shows that both have been taken.
	d.openCode(shellCall)
	d.openCode(`"hook":"idle","unattended":true,"last_words":"Shall I push?"`)
	d.dm.Await("Shall I push?", "only if its session is resumed")
}

func TestAFormThatThePluginCannotAnswerIsToldAsAWaitAtTheDesk(t *testing.T) {
	d := openCodeInATurn(t)
	d.dm.Type("away")
	d.openCode(`"hook":"event","event":{"type":"form.created","data":{"form":{"id":"f1",` +
		`"metadata":{"kind":"question"},"fields":[{"description":"Which store?"}]}}}`)
	d.dm.Await("only at the desk", "Which store?")
	d.openCode(shellCall)
	d.dm.Await("Which store?", "no longer open")
}
