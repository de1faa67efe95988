package evidence_test

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"beckon/detect"
	"beckon/detect/shell"
	"beckon/detect/watch"
	"beckon/internal/evidence"
	"beckon/internal/state"
	"beckon/internal/test/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func prompt(words string) watch.Entry {
	return watch.Entry{Kind: watch.Prompt, By: watch.Owner, Text: words}
}
func stop(words string) watch.Entry {
	return watch.Entry{Kind: watch.Stop, By: watch.Agent, Text: words}
}

func calls(events ...detect.Event) watch.Entry {
	return watch.Entry{Kind: watch.Calls, By: watch.Agent, Calls: shell.DescribeAll(events...)}
}

func ran(command, output string) watch.Entry {
	return calls(detect.Event{Tool: detect.Shell, Input: command, Output: output, Result: detect.Succeeded})
}

func record(t *testing.T, dir string, entries ...watch.Entry) (stateDir string) {
	stateDir = t.TempDir()
	for _, e := range entries {
		testkit.Check(t, evidence.Record(stateDir, "s1", dir, e, "the-bots-own-token"))
	}
	return stateDir
}

func TestNoSecretIsStored(t *testing.T) {
	repo := testkit.NewRepo(t)
	env := repo.Write(".env", "DB_PASSWORD=plum4orchard9\n")
	key := "-----BEGIN PRIVATE KEY-----\n" + strings.Repeat("MIIEvQIBADANBgkqhkiG9w0BAQEFAASC\n", 40)
	stateDir := record(t, repo.Dir,
		prompt("Log in; the password is tulip7garden"),
		ran("cat .env", "COLOUR=mauve"),
		ran("./connect", "refused plum4orchard9 and the-bots-own-token"),
		ran("./keygen", key+"-----END PRIVATE KEY-----"),
		ran("beckon ask --wait 'Which word?'", "marzipan"),
		calls(detect.Event{Tool: detect.Edit, Path: env, New: "SHADE=ochre"}),
		calls(detect.Event{Tool: detect.Read, Path: repo.Path("a.go"), Output: "package private"}),
		watch.Entry{Kind: watch.Mail, By: watch.Owner, Text: "liquorice"},
		stop("What is the password?"), prompt("butterscotch"),
	)
	stored, err := os.ReadFile(state.Dir(stateDir).Session("s1").Evidence())
	testkit.Check(t, err)
	testkit.Contains(t, string(stored), "Log in", "refused", `"a.go"`)
	testkit.Lacks(t, string(stored), "tulip7", "mauve", "plum4", "own-token", "MIIE", "marzipan", "ochre",
		"package private", "liquorice", "butterscotch")
}

func TestALongTurnKeepsItsDeedsAndTheirNumbers(t *testing.T) {
	var entries []watch.Entry
	for turn := range 5 {
		entries = append(entries, prompt(fmt.Sprint("Request ", turn)), ran("true", "earlier"), stop("Done."))
	}
	entries = append(entries, prompt("Go on"), ran("make test", "start "+strings.Repeat("noise ", 9000)+"2 failed"))
	for range 40 {
		entries = append(entries, calls(detect.Event{Tool: detect.Read, Path: "a.go"}))
	}
	entries = append(entries, stop("All pass."))

	d, isReviewable := evidence.DigestOf(evidence.Load(record(t, "", entries...), "s1"))
	shown, err := json.Marshal(d)
	testkit.Check(t, err)
	testkit.Contains(t, string(shown), "Request 2", "Go on", "start noise", "2 failed", "All pass.", `"step":41`)
	testkit.Lacks(t, string(shown), "Request 1", `"earlier"`)
	if _, isShown := d.Step(2); isShown || !isReviewable || d.LeftOut != 17 {
		t.Errorf("got %s", shown)
	}
}

func TestOnlyAFinishedTurnWithAStepIsReviewable(t *testing.T) {
	for _, entries := range [][]watch.Entry{nil, {prompt("Why?"), stop("Because.")}, {prompt("Go"), ran("true", "")}} {
		if d, isReviewable := evidence.DigestOf(evidence.Load(record(t, "", entries...), "s1")); isReviewable {
			t.Errorf("got %+v", d)
		}
	}
}

func TestALongTurnKeepsItsEarlyFailureAndCommit(t *testing.T) {
	failed := calls(detect.Event{Tool: detect.Shell, Input: "make test", Result: detect.Failed})
	entries := []watch.Entry{prompt("Go on"), failed, ran("git commit -am Fix", "")}
	for range 40 {
		entries = append(entries, calls(detect.Event{Tool: detect.Edit, Path: "a.go", Result: detect.Succeeded}))
	}
	d, _ := evidence.DigestOf(evidence.Load(record(t, "", append(entries, stop("Done."))...), "s1"))
	for number, want := range map[int]bool{1: true, 2: true, 3: false, 42: true} {
		if _, isShown := d.Step(number); isShown != want {
			t.Errorf("step %d: shown is %v", number, isShown)
		}
	}
}
