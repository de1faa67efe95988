package examples

import (
	"encoding/json"
	"os"
	"testing"

	"beckon/bridge/chat/slack"
	"beckon/internal/test/testkit"
)

func TestTheSlackManifestIsTheOneInTheProgram(t *testing.T) {
	file, err := os.ReadFile("slack-manifest.json")
	testkit.Check(t, err)
	if string(file) != slack.Manifest || !json.Valid(file) {
		t.Errorf("got:\n%s\nwant this, as valid JSON:\n%s", file, slack.Manifest)
	}
}
