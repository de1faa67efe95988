package activity

import (
	"fmt"
	"path/filepath"
	"testing"

	"beckon/cards"
	"beckon/internal/state"
	"beckon/internal/sys/privacy"
	"beckon/internal/sys/userfile"
	"beckon/internal/test/testkit"
)

func TestInAProtectedFolderOnlyWordsThatAHookHasMaskedAreShown(t *testing.T) {
	home, store := t.TempDir(), cards.Open(t.TempDir())
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	before := privacy.Enforced
	privacy.Enforced = true
	defer func() { privacy.Enforced = before }()

	transcript := filepath.Join(home, "transcript.jsonl")
	row := `{"type":"gemini","content":"From the transcript","tokens":{"total":7}}`
	testkit.Check(t, userfile.Write(transcript, []byte(row)))
	source := fmt.Appendf(nil, `{"transcript":%q,"said":"From the hook"}`, transcript)
	testkit.Check(t, userfile.Write(state.Session(store.SessionDir("s1")).Agent(""), source))
	for _, c := range []struct {
		folder  string
		working bool
		want    string
	}{{"src", true, "From the transcript"}, {"Documents", false, "From the hook"}, {"Documents", true, ""}} {
		origin := cards.Origin{Session: "s1", Dir: filepath.Join(home, c.folder, "shop")}
		if a := Of(store, cards.Session{Origin: origin, Working: c.working}); a.LastWords != c.want || a.Tokens != 7 {
			t.Errorf("%+v: %+v", c, a)
		}
	}
}
