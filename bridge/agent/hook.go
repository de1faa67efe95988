package agent

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"beckon/cards"
	"beckon/config"
	"beckon/internal/state"
	"beckon/internal/sys/journal"
	"beckon/internal/sys/redact"
	"beckon/internal/sys/text"
)

const (
	// maxPayload leaves room for a few images in one batch of calls.
	maxPayload = 32 << 20
	// hookTimeout is the longest that a hook keeps the agent waiting, apart from a hold or a dialog.
	hookTimeout = 2500 * time.Millisecond
	// waitingTimeout applies once it is waiting anyway, when giving up would drop an answer.
	waitingTimeout = 15 * time.Second
	// reportTimeout is how long a hook that has given up may take to log that.
	reportTimeout = 500 * time.Millisecond
)

var errTooSlow = errors.New("it gave up after too long a wait; " +
	"the disk is slow, another process holds the store, or the input never ended")

// Client translates between one agent's hooks and the engine.
type Client interface {
	Decode(payload []byte) (Input, error)
	// Encode writes the response, and returns the exit code that goes with it.
	// It must also work on a client that has decoded nothing.
	Encode(out Output, stdout, stderr io.Writer) (exitCode int, err error)
}

// Hook is one run of `beckon hook`.
type Hook struct {
	NewClient      func() Client
	Paths          config.Paths
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Exit ends the process when the work has stalled.
	Exit func(code int)

	// mu guards the fields below. The watchdog needs it to respond, so nothing that can stall runs under it.
	mu sync.Mutex
	// client is nil until it has decoded the payload.
	client   Client
	in       Input
	cfg      config.Config
	answered bool
	exitCode int
}

// Run handles one payload and returns the exit code. Whatever goes wrong, it ends in good time, blocks nothing,
// and tells the person. The work stays on the caller's thread, since a handover would slow every hook.
func (h *Hook) Run() (exitCode int) {
	watchdog := time.AfterFunc(hookTimeout, h.giveUp)
	defer watchdog.Stop()
	defer func() {
		if cause := recover(); cause != nil {
			exitCode = h.finish(fmt.Errorf("internal error: %v", cause))
		}
	}()
	return h.finish(h.work(func() { watchdog.Reset(waitingTimeout) }))
}

// giveUp must not itself wait for the disk, which may be what has stalled.
func (h *Hook) giveUp() {
	reported := make(chan struct{})
	go func() {
		defer close(reported)
		h.finish(errTooSlow)
	}()
	select {
	case <-reported:
	case <-time.After(reportTimeout):
		_ = h.write(Output{Notice: couldNotCheck + ": " + errTooSlow.Error()}) // There is nobody left to tell.
	}
	h.Exit(h.finish(nil))
}

// finish reports a fault, if there is one, and returns the exit code of whichever response went out.
func (h *Hook) finish(fault error) int {
	if fault != nil {
		_ = h.respond(Output{}, fault, nil) // There is nobody left to tell.
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.exitCode
}

func (h *Hook) work(beforeWait func()) error {
	cfg, configErr := config.Load(h.Paths.Config)
	in, err := h.read(h.NewClient(), cfg)
	if err != nil {
		return err
	}
	respond := func(out Output, fault error) error { return h.respond(out, fault, configErr) }
	return NewEngine(h.Paths.State, cfg).handle(in, beforeWait, respond)
}

func (h *Hook) read(client Client, cfg config.Config) (Input, error) {
	payload, err := io.ReadAll(io.LimitReader(h.Stdin, maxPayload+1))
	if err != nil {
		return Input{}, fmt.Errorf("read the hook's input: %w", err)
	}
	if len(payload) > maxPayload {
		_, _ = io.Copy(io.Discard, h.Stdin) // Or the client's write would fail.
		return Input{}, fmt.Errorf("the hook's input is over the limit of %d MiB", maxPayload>>20)
	}
	in, err := client.Decode(payload) // It may read files and take locks.
	h.mu.Lock()
	defer h.mu.Unlock()
	h.client, h.in, h.cfg = client, in, cfg
	return in, err
}

const couldNotCheck = "beckon could not check this step, and replies may not reach the agent"

// respond logs a fault only after the response, which a slow disk must not hold up.
func (h *Hook) respond(out Output, fault, configErr error) error {
	if fault != nil {
		notice := h.news(couldNotCheck, fault)
		defer h.log(notice)
		out.Notice = strings.TrimSpace(notice + "\n" + out.Notice)
	}
	if configErr != nil && out.Notice == "" {
		out.Notice = h.news("beckon is using defaults for what it could not read in its config", configErr)
		defer h.log(out.Notice)
	}
	return h.write(out)
}

// write sends the first response, and no later one.
func (h *Hook) write(out Output) (err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.answered {
		return errors.New("the response came too late")
	}
	h.answered = true
	client := h.client
	if client == nil { // The first may still be decoding.
		client = h.NewClient()
	}
	h.exitCode, err = client.Encode(out, h.Stdout, h.Stderr)
	return err
}

// A loggedFault is a line of the hooks' log.
type loggedFault struct {
	Version int       `json:"version"`
	Time    time.Time `json:"time"`
	Fault   string    `json:"fault"`
}

func (h *Hook) log(notice string) {
	if notice != "" {
		line := loggedFault{Version: 1, Time: time.Now(), Fault: notice}
		_ = journal.Append(state.Dir(h.Paths.State).HookLog(), line) // The notice is out already.
	}
}

// news words a fault for the person. It is "" if this session has been told.
func (h *Hook) news(effect string, cause error) string {
	h.mu.Lock()
	in, secrets, answered := h.in, h.cfg.Secrets(), h.answered
	h.mu.Unlock()
	notice := effect + ": " + text.Clip(text.Line(redact.Clean(cause.Error(), secrets...)), 1000)
	isUnseen := answered || slices.Contains([]Moment{Ignored, BellChanged, Aborted, Ended}, in.Moment)
	if isUnseen || cards.CheckSessionID(in.Session) != nil {
		return notice
	}
	marker := state.Dir(h.Paths.State).Session(in.Session).Told(notice)
	if errors.Is(os.Mkdir(marker, 0o700), fs.ErrExist) {
		return ""
	}
	return notice
}
