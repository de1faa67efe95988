package agent

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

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
		newClient := func() Client { return scripted{r.in} }
		(&Hook{NewClient: newClient, Paths: paths, Stdin: strings.NewReader(""), Stdout: &told}).Run()
	}
	if strings.Count(told.String(), "could not check") != 1 ||
		!strings.Contains(told.String(), "did not go to your DM") {
		t.Errorf("the person was told %q", &told)
	}
}

// stalled is a client whose decoder waits, as on a lock that another process holds.
type stalled struct {
	scripted
	release chan struct{}
}

func (s stalled) Decode([]byte) (Input, error) {
	<-s.release
	return Input{}, nil
}

func TestAStalledDecoderDoesNotHoldUpTheWatchdog(t *testing.T) {
	client := stalled{release: make(chan struct{})}
	dir := t.TempDir()
	var told strings.Builder
	hook := &Hook{
		NewClient: func() Client { return client }, Stdin: strings.NewReader(""), Stdout: &told,
		Paths: config.Paths{Config: filepath.Join(dir, "config.toml"), State: dir},
	}
	exited, returned := make(chan int, 1), make(chan int)
	hook.Exit = func(code int) { exited <- code }
	go func() { returned <- hook.Run() }()
	defer func() {
		close(client.release)
		<-returned
	}()
	select {
	case <-exited:
		testkit.Contains(t, told.String(), "it gave up after too long a wait")
	case <-time.After(10 * hookTimeout):
		t.Fatal("the hook is still waiting for its decoder")
	}
}
