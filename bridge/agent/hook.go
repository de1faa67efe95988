package agent

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"beckon/cards"
	"beckon/config"
	"beckon/internal/sys/journal"
	"beckon/internal/sys/redact"
	"beckon/internal/sys/text"
)

const (
	// maxPayload leaves room for a few images in one batch of calls.
	maxPayload = 32 << 20
	// patience is the longest that a hook keeps the agent waiting, apart from a hold or a dialog.
	patience = 2500 * time.Millisecond
	// waitPatience applies once it is waiting anyway, when giving up would drop an answer.
	waitPatience = 15 * time.Second
)

// Client translates between one agent's hooks and the engine.
type Client interface {
	Decode(payload []byte) (Input, error)
	// Encode writes the response, and returns the exit code that goes with it.
	Encode(out Output, stdout, stderr io.Writer) (exitCode int, err error)
}

// Hook is one run of `beckon hook`.
type Hook struct {
	Client         Client
	Paths          config.Paths
	Stdin          io.Reader
	Stdout, Stderr io.Writer

	mu       sync.Mutex // Guards the fields below, and the Client.
	in       Input
	cfg      config.Config
	answered bool
	exitCode int
}

// Run handles one payload and returns the exit code. Whatever goes wrong, it
// returns in good time, blocks nothing, and tells the person. It may leave work
// running, so the process must then exit.
func (h *Hook) Run() int {
	go prepareState()
	watchdog := time.NewTimer(patience)
	done := make(chan error, 1)
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				done <- fmt.Errorf("internal error: %v", cause)
			}
		}()
		growStack(0)
		done <- h.work(func() { watchdog.Reset(waitPatience) })
	}()

	var fault error
	select {
	case fault = <-done:
	case <-watchdog.C:
		fault = errors.New("it gave up after too long a wait; the disk is slow, another process holds the store, or the input never ended")
	}
	if fault != nil {
		_ = h.respond(Output{}, fault, nil) // There is nobody left to tell.
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.exitCode
}

func (h *Hook) work(alive func()) error {
	cfg, configErr := config.Load(h.Paths.Config)
	in, err := h.read(cfg)
	if err != nil {
		return err
	}
	return NewEngine(h.Paths.State, cfg).handlePatiently(in, alive, func(out Output, fault error) error { return h.respond(out, fault, configErr) })
}

func (h *Hook) read(cfg config.Config) (Input, error) {
	payload, err := io.ReadAll(io.LimitReader(h.Stdin, maxPayload+1))
	if err != nil {
		return Input{}, fmt.Errorf("read the hook's input: %w", err)
	}
	if len(payload) > maxPayload {
		_, _ = io.Copy(io.Discard, h.Stdin) // Or the client's write would fail.
		return Input{}, fmt.Errorf("the hook's input is over the limit of %d MiB", maxPayload>>20)
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.cfg = cfg
	h.in, err = h.Client.Decode(payload)
	return h.in, err
}

// respond writes the first response, and only logs the faults of any later one.
func (h *Hook) respond(out Output, fault, configErr error) (err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if fault != nil {
		out.Notice = strings.TrimSpace(h.report("beckon could not check this step, and replies may not reach the agent", fault) + "\n" + out.Notice)
	}
	if configErr != nil && out.Notice == "" {
		out.Notice = h.report("beckon is using defaults for what it could not read in its config", configErr)
	}
	if h.answered {
		return errors.New("the response came too late")
	}
	h.answered = true
	h.exitCode, err = h.Client.Encode(out, h.Stdout, h.Stderr)
	return err
}

// report logs a fault and words it for the person, unless this session has been told.
func (h *Hook) report(effect string, cause error) string {
	notice := effect + ": " + text.Clip(text.Line(redact.Clean(cause.Error(), h.cfg.Secrets()...)), 1000)
	if h.alreadyTold(notice) {
		return ""
	}
	_ = journal.Append(filepath.Join(h.Paths.State, "hook.log"), struct { // The notice gets out even if this fails.
		Version int       `json:"version"`
		Time    time.Time `json:"time"`
		Fault   string    `json:"fault"`
	}{1, time.Now(), notice})
	return notice
}

func (h *Hook) alreadyTold(notice string) bool {
	unseen := h.in.Moment == Ignored || h.in.Moment == Rung || h.in.Moment == Aborted || h.in.Moment == Ended || h.answered
	if unseen || cards.CheckSessionID(h.in.Session) != nil {
		return false
	}
	sum := sha256.Sum256([]byte(notice))
	marker := filepath.Join(cards.Open(h.Paths.State).SessionDir(h.in.Session), fmt.Sprintf("told-%x", sum[:8]))
	return errors.Is(os.Mkdir(marker, 0o700), fs.ErrExist)
}

// growStack takes the stack that a hook needs in one step, while there is nothing on it to move. Left to double
// under deep calls, it has the runtime page in the tables of each function on it, all over a large binary.
//
//go:noinline
func growStack(i int) byte {
	var room [24 << 10]byte
	return room[i]
}

// prepareState has encoding/json learn the state's types on another core, while the config and the payload are read.
func prepareState() {
	growStack(0)
	_, _ = json.Marshal(state{}) // Only what it caches is wanted.
}
