package codex

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"beckon/bridge/agent/adapter"
	"beckon/internal/sys/gitdir"
)

// driver implements adapter.Driver with the shared daemon's own protocol. `codex exec` would not do: it must live as
// long as the turn, and rejects each approval that no hook gives.
type driver struct{ host adapter.Host }

func newDriver(host adapter.Host) adapter.Driver { return driver{host} }

type thread struct {
	ID     string
	Status struct{ Type string }
}

// Two of a thread's statuses.
const (
	notLoaded = "notLoaded"
	active    = "active"
)

func (d driver) Start(ctx context.Context, dir, prompt string) (adapter.Stop, error) {
	server, err := connect(ctx, d.host)
	if err != nil {
		return nil, err
	}
	defer server.Close()
	if err := server.checkTrust(dir); err != nil {
		return nil, err
	}
	var started struct{ Thread thread }
	if err := server.call("thread/start", params{Dir: dir}, &started); err != nil {
		return nil, err
	}
	stop := d.stopper(started.Thread.ID)
	if err := server.prompt(started.Thread.ID, prompt); err != nil {
		_ = stop(ctx) // The error says already whether it may be at work.
		return nil, err
	}
	return stop, nil
}

func (d driver) Resume(ctx context.Context, s adapter.Session, prompt string) (adapter.Stop, error) {
	server, status, err := d.look(ctx, s)
	if err != nil {
		return nil, err
	}
	defer server.Close()
	if status == active {
		return nil, adapter.ErrLive
	}
	if err := server.checkTrust(s.Dir); err != nil {
		return nil, err
	}
	if err := server.join(s.ID); err != nil {
		return nil, err
	}
	return d.stopper(s.ID), server.prompt(s.ID, prompt)
}

func (d driver) Compact(ctx context.Context, s adapter.Session, instructions string) error {
	if instructions != "" {
		return errors.New(title + " takes no words after /compact; send it alone")
	}
	server, status, err := d.look(ctx, s)
	if err != nil {
		return err
	}
	defer server.Close()
	switch status {
	case notLoaded:
		return adapter.ErrInTerminal
	case active:
		return adapter.ErrBusy
	}
	if err := server.join(s.ID); err != nil {
		return err
	}
	if err := server.call("thread/compact/start", params{Thread: s.ID}, nil); err != nil {
		return err
	}
	end, err := server.awaitTurn(s.ID)
	switch {
	case err != nil && ctx.Err() != nil:
		return adapter.ErrUnfinished
	case err == nil && end.Turn.Status != "completed":
		return fmt.Errorf("%s did not compact it: %s", title, cmp.Or(end.Turn.Error.Message, end.Turn.Status))
	}
	return err
}

func (d driver) End(ctx context.Context, s adapter.Session) error {
	if !s.Launched {
		return adapter.ErrInTerminal
	}
	return d.stopper(s.ID)(ctx)
}

// stopper archives the thread, which is the daemon's only way to unload one, and puts it back among the others.
func (d driver) stopper(id string) adapter.Stop {
	return func(ctx context.Context) error {
		server, err := connect(ctx, d.host)
		if err != nil {
			return err
		}
		defer server.Close()
		if err := server.call("thread/archive", params{Thread: id}, nil); err != nil {
			return err
		}
		if err := server.call("thread/unarchive", params{Thread: id}, nil); err != nil {
			return adapter.Unsure{Cause: fmt.Errorf("the session has ended, but is left in the archive: %w", err)}
		}
		return nil
	}
}

// look connects, and asks how a session stands in the daemon.
func (d driver) look(ctx context.Context, s adapter.Session) (server *daemon, status string, err error) {
	server, err = connect(ctx, d.host)
	if err != nil {
		return nil, "", err
	}
	var found struct{ Thread thread }
	if err := server.call("thread/read", params{Thread: s.ID}, &found); err != nil {
		_ = server.Close()
		return nil, "", err
	}
	return server, found.Thread.Status.Type, nil
}

// join loads a thread if it must, and subscribes to it.
func (d *daemon) join(id string) error {
	err := d.call("thread/resume", params{Thread: id, Brief: true}, nil)
	if err != nil && strings.Contains(err.Error(), "active writer") {
		return adapter.ErrLive
	}
	return err
}

func (d *daemon) prompt(id, prompt string) error {
	err := d.call("turn/start", params{Thread: id, Input: []userInput{{Type: "text", Text: prompt}}}, nil)
	if err != nil && !errors.Is(err, errRefused) {
		return adapter.Unsure{Cause: err}
	}
	return err
}

// checkTrust asks what the terminal would have asked the user. The daemon itself runs a thread anywhere.
func (d *daemon) checkTrust(dir string) error {
	var read struct {
		Config struct {
			Projects map[string]struct {
				Trust string `json:"trust_level"`
			}
		}
	}
	if err := d.call("config/read", params{Dir: dir}, &read); err != nil {
		return err
	}
	resolved, _ := filepath.EvalSymlinks(dir) // A folder that is gone is not trusted either.
	trust := ""
	for _, folder := range []string{dir, resolved, gitdir.Root(dir), gitdir.Root(cmp.Or(resolved, dir))} {
		trust = cmp.Or(trust, read.Config.Projects[folder].Trust)
	}
	if trust != "trusted" {
		return errors.New(title + " does not trust that folder. Open it there once at the desk, and accept")
	}

	var listed struct {
		Data []struct{ Hooks []listedHook }
	}
	if err := d.call("hooks/list", params{Dirs: []string{dir}}, &listed); err != nil {
		return err
	}
	isOurs := func(h listedHook) bool { return strings.Contains(h.Command, " hook codex") }
	isOff := func(h listedHook) bool {
		return isOurs(h) && (!h.Enabled || h.TrustStatus == "untrusted" || h.TrustStatus == "modified")
	}
	if len(listed.Data) == 0 || !slices.ContainsFunc(listed.Data[0].Hooks, isOurs) ||
		slices.ContainsFunc(listed.Data[0].Hooks, isOff) {
		return errors.New(title + " would not run beckon's hooks there. At the desk, install them and trust them")
	}
	return nil
}
