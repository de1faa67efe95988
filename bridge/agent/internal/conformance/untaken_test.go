package conformance

import (
	"fmt"
	"strings"
	"testing"

	"beckon/internal/test/testkit"
)

// These tests play OpenCode's plugin, which finds out only after a hook whether its client takes the response.

const (
	shellCall = `"hook":"execute.after","call":{"name":"shell","state":{"status":"completed","input":{"command":"ls"}}}`
	makeAsked = `"hook":"event","call":{"name":"shell","state":{"input":{"command":"make deploy"}}},` +
		`"event":{"type":"permission.asked","data":{"id":"p1","action":"shell","resources":["make deploy"]}}`
	unsent  = `,"mail":"unsent"`
	failure = `,"failure":"HTTP 503"`
)

func (d desk) fromPlugin(fields string) string {
	return fmt.Sprintf(`{"api":2,"session":"s1","turn":"t1","directory":%q,%s}`, d.Project, fields)
}

type pluginAnswer struct {
	Context, Mail, Halt string
	Wake                bool
}

func (d desk) openCode(fields string) pluginAnswer {
	d.T.Helper()
	output := d.Feed(d.fromPlugin(fields), "hook", "opencode").Stdout
	if output == "" {
		return pluginAnswer{}
	}
	return testkit.Decode[pluginAnswer](d.T, output)
}

func openCodeInATurn(t *testing.T) desk {
	d := newDesk(t, "")
	d.serve()
	d.openCode(`"hook":"start"`)
	d.openCode(`"hook":"prompt","prompt":"Tidy the notes"`)
	return d
}

func (d desk) tell(words string) {
	d.T.Helper()
	d.dm.Type("tell " + words)
	d.dm.Await(words, "queued")
}

func TestMailThatTheClientDidNotTakeComesAgainAtTheNextCall(t *testing.T) {
	d := openCodeInATurn(t)
	d.tell(ownersWords)
	first := d.openCode(shellCall)
	testkit.Contains(t, first.Mail, ownersWords)
	testkit.Contains(t, first.Context, first.Mail)
	testkit.Contains(t, d.openCode(shellCall+unsent).Mail, ownersWords)
	testkit.Lacks(t, d.openCode(shellCall).Context, ownersWords)
	d.dm.Await(ownersWords, "picked up by the agent")
}

func TestAStopThatCouldNotBeTurnedBackIsReportedAndItsMailWakesTheAgent(t *testing.T) {
	const stop = `"hook":"idle","last_words":"They are tidy."`
	d := openCodeInATurn(t)
	d.tell(ownersWords)
	testkit.Contains(t, d.openCode(stop).Mail, ownersWords)
	d.wantNothing(d.openCode(stop + unsent + failure).Context)
	testkit.Lacks(t, d.dm.Await("has finished its turn", "They are tidy.").Text, "it got its mail")
	if !d.openCode(`"hook":"bell"` + unsent).Wake {
		t.Fatal("the agent is not woken")
	}
	testkit.Contains(t, d.openCode(`"hook":"wake"`+unsent).Mail, ownersWords)
}

func TestAFailedWakeUpIsToldOnceAndTriedAgain(t *testing.T) {
	d := openCodeInATurn(t)
	d.openCode(`"hook":"idle"`)
	d.tell(ownersWords)
	for try := range 3 {
		if !d.openCode(`"hook":"bell"`).Wake {
			t.Fatalf("there is no wake-up after %d that failed", try)
		}
		testkit.Contains(t, d.openCode(`"hook":"wake"`).Mail, ownersWords)
		d.openCode(`"hook":"wake.failed"` + unsent + failure)
	}
	if d.session().Working {
		t.Error("the session counts as working")
	}
	d.tell("and be brief") // Its receipt comes after every earlier notice.
	d.dm.Await("could not be woken", "HTTP 503", "type a prompt")
	if notices := d.dm.Find("could not be woken"); len(notices) != 1 {
		t.Errorf("the DM holds %+v", notices)
	}
	d.dm.Await(ownersWords, "queued")

	d.openCode(`"hook":"wake"`)
	d.openCode(shellCall)
	d.dm.Await("could not be woken", "The agent has got it since")
}

func TestADialogWhoseAnswerDidNotTakeIsAskedAgainDespiteAGrant(t *testing.T) {
	d := openCodeInATurn(t)
	const editAsked = `"hook":"event","call":{"name":"edit","state":{"input":{"path":"notes.txt"}}},` +
		`"event":{"type":"permission.asked","data":{"id":"p1","action":"edit","resources":["notes.txt"],` +
		`"metadata":{"files":[{"file":"notes.txt","patch":"+tidy"}]}}}`
	hook := d.begin("opencode", d.fromPlugin(editAsked))
	d.dm.Tap(d.dm.Await("+tidy"), "Allow edits in this repository")
	testkit.Contains(t, d.outputOf(hook), `"allow":true`)

	hook = d.begin("opencode", d.fromPlugin(editAsked+failure))
	d.dm.Await("Answered: Allow edits", "It did not take")
	d.dm.Tap(d.dm.Await("+tidy", "did not take: HTTP 503", "at the desk"), "Allow")
	testkit.Contains(t, d.outputOf(hook), `"allow":true`)
	d.openCode(`"hook":"event","event":{"type":"permission.replied","data":{"requestID":"p1","reply":"once"}}`)
	d.dm.Await("HTTP 503", "It was allowed, and the agent has gone on")
}

func TestADenialThatTheDeskOvertookIsNotCalledDelivered(t *testing.T) {
	d := openCodeInATurn(t)
	hook := d.begin("opencode", d.fromPlugin(makeAsked))
	d.dm.Tap(d.dm.Await("make deploy"), "Deny")
	decided := testkit.Decode[struct{ Decision struct{ Reason string } }](t, d.outputOf(hook)).Decision
	d.openCode(`"hook":"event","event":{"type":"permission.replied","data":{"requestID":"p1","reply":"once"}},` +
		fmt.Sprintf(`"decided":{"allow":false,"reason":%q}`, decided.Reason))
	d.dm.Await("Too late: it had been allowed at the desk")
}

func TestARequestThatFellWithAnotherDoesNotBlameTheDesk(t *testing.T) {
	d := openCodeInATurn(t)
	denied := d.begin("opencode", d.fromPlugin(makeAsked))
	other := d.begin("opencode", d.fromPlugin(strings.NewReplacer("p1", "p2", "deploy", "lint").Replace(makeAsked)))
	d.dm.Await("make lint")
	d.dm.Tap(d.dm.Await("make deploy"), "Deny")
	testkit.Contains(t, d.outputOf(denied), `only about \"make deploy\"`)
	d.openCode(`"hook":"event","another_denied":true,` +
		`"event":{"type":"permission.replied","data":{"requestID":"p2","reply":"reject"}}`)
	d.dm.Await("make lint", "It was denied with the other request")
	d.wantNothing(d.outputOf(other))
}
