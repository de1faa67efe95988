package agent

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"beckon/config"
	"beckon/detect/watch"
	"beckon/internal/test/fixture"
	"beckon/internal/test/testkit"
)

func TestFormat1OpensWhole(t *testing.T) {
	fixture.WantWholeLines[agentState](t, "sessions/*/main.json")
	fixture.WantWholeLines[agentState](t, "sessions/*/subagent-*")
}

// The fixture's session is in mid-turn, in a loop that has had its hints and its card.
func TestAnUpgradeInMidTurnKeepsTheEpisode(t *testing.T) {
	const alert = "u4j9"
	dir := filepath.Dir(fixture.Paths(t, "sessions")[0])
	engine := engineIn(dir, config.Hint)
	r := &run{t: t, Engine: engine, in: Input{Agent: "claude", Session: "s1", Turn: "p1", Dir: t.TempDir()}}
	loaded, err := loadState(r.filesOf("s1").Agent(""), r.in)
	testkit.Check(t, err)
	if got := loaded.Episodes["loop"].Card; got != alert {
		t.Fatalf("the loop's card is %q", got)
	}
	r.quiet(r.at(BellChanged)) // It is still in its turn.
	if stored, _ := os.ReadFile(r.filesOf("s1").Agent("")); bytes.Contains(stored, []byte(`"alert"`)) {
		t.Errorf("the card is stored twice: %s", stored)
	}
	r.at(Aborted)
	testkit.Contains(t, r.card(alert).Outcome, "cut short")
}

func TestReleasedFlagsKeepTheirMeaning(t *testing.T) {
	r := begin(t, config.Hint)
	r.loop()
	alert := r.alerts(1)
	r.choose(alert, watch.Correct)
	r.at(Called, failing)
	r.at(Called, failing)
	question := r.mail("use SQLite")

	path := r.filesOf("s1").Agent("")
	stored, err := os.ReadFile(path)
	testkit.Check(t, err)
	before, after, _ := strings.Cut(string(stored), `"episodes":`)
	_, after, _ = strings.Cut(after, "}}")
	released := `"alert":"` + alert + `","answered":true,"defied":25,"offered":["` + question + `.1"],"early":true`
	testkit.Check(t, os.WriteFile(path, []byte(before+released+after), 0o600))

	r.quiet(r.at(Called, failing))
	r.wantUnread(question, false)
	testkit.Contains(t, r.card(alert).Outcome, "The correction did not work")
}
