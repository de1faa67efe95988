package agent

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"beckon/config"
	"beckon/detect"
	"beckon/internal/test/testkit"
)

// scripted is a client that sends one event, and shows only what the person is told.
type scripted struct{ in Input }

func (s scripted) Decode([]byte) (Input, error) { return s.in, nil }

func (scripted) Encode(out Output, stdout, _ io.Writer) (int, error) {
	_, err := io.WriteString(stdout, out.Notice)
	return 0, err
}

func TestAFaultSilencesNoOtherNotice(t *testing.T) {
	r := begin(t, config.Hint)
	testkit.Check(t, os.WriteFile(filepath.Join(r.StateDir, "off.json"), []byte("{"), 0o600))
	r.in.Moment, r.in.Calls = Called, []detect.Event{failing}
	paths := config.Paths{Config: filepath.Join(r.StateDir, "config.toml"), State: r.StateDir}
	var told strings.Builder
	for range 7 {
		(&Hook{Client: scripted{r.in}, Paths: paths, Stdin: strings.NewReader(""), Stdout: &told}).Run()
	}
	if strings.Count(told.String(), "could not check") != 1 || !strings.Contains(told.String(), "did not go to your DM") {
		t.Errorf("the person was told %q", &told)
	}
}
