package claude

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"beckon/bridge/agent/adapter"
	"beckon/bridge/agent/transcript"
	"beckon/internal/sys/text"
)

// inPlace undoes the background mode's default, which is to enter a worktree, and commit and push without asking.
const inPlace = `--settings={"worktree":{"bgIsolation":"none"}}`

// freshInstructions is for a resume, which would otherwise repeat those that the session began with.
const freshInstructions = "--system-prompt-snapshot=off"

// driver implements adapter.Driver with `claude --bg`.
type driver struct{ host adapter.Host }

func newDriver(host adapter.Host) adapter.Driver { return driver{host} }

func (d driver) Start(ctx context.Context, dir, prompt string) (adapter.Stop, error) {
	return d.background(ctx, dir, withoutAttachments(prompt, dir), inPlace)
}

func (d driver) Resume(ctx context.Context, s adapter.Session, prompt string) (adapter.Stop, error) {
	_, isLive, err := d.find(ctx, s)
	if err != nil {
		return nil, err
	}
	if isLive {
		return nil, adapter.ErrLive
	}
	return d.resume(ctx, s, prompt)
}

func (d driver) resume(ctx context.Context, s adapter.Session, prompt string) (adapter.Stop, error) {
	_, isKept, err := d.find(ctx, s, "--all")
	if err != nil {
		return nil, err
	}
	flags := []string{"--resume=" + s.ID}
	// The client keeps a background session's flags, and makes a copy if it is given any again.
	// For one that the user began, that copy is the price of the setting.
	if !s.Launched || !isKept {
		flags = append(flags, inPlace, freshInstructions)
	}
	return d.background(ctx, cmp.Or(firstDir(s.ID), s.Dir), prompt, flags...)
}

// background gives the prompt as input, where no other user's `ps` shows it.
func (d driver) background(ctx context.Context, dir, prompt string, flags ...string) (adapter.Stop, error) {
	printed, err := d.host.Run(ctx, dir, prompt, append([]string{"--bg"}, flags...)...)
	switch {
	case err != nil && strings.Contains(err.Error(), "not trusted"):
		return nil, errors.New(title + " does not trust that folder. Open it there once at the desk, and accept")
	case err != nil:
		return nil, err
	}
	return func(ctx context.Context) error {
		_, after, _ := strings.Cut(text.Clean(printed), "backgrounded · ")
		words := strings.Fields(after)
		if len(words) == 0 {
			return errors.New(title + " did not name the session")
		}
		return d.stop(ctx, words[0])
	}, nil
}

// Compact stops the session and resumes it with the command as its prompt, which is the only way in from outside.
func (d driver) Compact(ctx context.Context, s adapter.Session, instructions string) error {
	running, err := d.inBackground(ctx, s)
	switch {
	case err != nil:
		return err
	case running.Status != "idle":
		return adapter.ErrBusy
	case !s.Launched:
		return errors.New(title + " would do that only to a copy of a session that beckon did not start")
	}
	if err := d.stop(ctx, running.ID); err != nil {
		return err
	}
	began := time.Now()
	command := strings.TrimSpace("/compact " + withoutAttachments(instructions, s.Dir))
	if _, err := d.resume(ctx, s, command); err != nil {
		return fmt.Errorf("the session was stopped for that, and did not start again: %w", err)
	}
	return awaitCompaction(ctx, transcriptOf(s.ID), began)
}

func awaitCompaction(ctx context.Context, path string, began time.Time) error {
	isNew := func(row transcriptRow) bool { return row.Time.After(began) }
	for ; ctx.Err() == nil; time.Sleep(250 * time.Millisecond) {
		// The boundary comes before the command's output, so output with no boundary is a refusal.
		said, hasSaid := transcript.Last(path, "<local-command-std", isNew)
		if _, isDone := transcript.Last(path, `"compact_boundary"`, isNew); isDone {
			return nil
		}
		if hasSaid {
			words := said.Queued.String() + said.Message.Content.text()
			why := inside(words, "local-command-stderr") + inside(words, "local-command-stdout")
			return fmt.Errorf("%s did not compact it: %s", title, cmp.Or(why, "it gave no reason"))
		}
	}
	return adapter.ErrUnfinished
}

func (d driver) End(ctx context.Context, s adapter.Session) error {
	running, err := d.inBackground(ctx, s)
	if err != nil {
		return err
	}
	return d.stop(ctx, running.ID)
}

func (d driver) stop(ctx context.Context, shortID string) error {
	_, err := d.host.Run(ctx, "", "", "stop", shortID)
	return err
}

// listed is a session as `claude agents` gives it. Only one in the background has a short ID.
type listed struct{ ID, SessionID, Kind, Status string }

func (d driver) inBackground(ctx context.Context, s adapter.Session) (listed, error) {
	running, isLive, err := d.find(ctx, s)
	switch {
	case err != nil:
		return running, err
	case !isLive:
		return running, errors.New(title + " says that the session is not running")
	case running.Kind != "background":
		return running, adapter.ErrInTerminal
	}
	return running, nil
}

func (d driver) find(ctx context.Context, s adapter.Session, flags ...string) (_ listed, found bool, err error) {
	var all []listed
	printed, err := d.host.Run(ctx, "", "", append([]string{"agents", "--json"}, flags...)...)
	if err == nil {
		err = json.Unmarshal([]byte(printed), &all)
	}
	if err != nil {
		return listed{}, false, errors.New(title + " could not say whether the session is running: " + err.Error())
	}
	i := slices.IndexFunc(all, func(l listed) bool { return l.SessionID == s.ID })
	if i < 0 {
		return listed{}, false, nil
	}
	return all[i], true, nil
}

// transcriptOf returns "" for a session that has none.
func transcriptOf(session string) string {
	settings, _ := userSettings() // With no home, nothing is found.
	found, _ := filepath.Glob(filepath.Join(filepath.Dir(settings), "projects", "*", session+".jsonl"))
	if len(found) == 0 {
		return ""
	}
	return found[0]
}

// firstDir returns where a session began. Hooks report the folder of its shell, which may have moved since.
func firstDir(session string) string {
	for line := range strings.Lines(string(transcript.Head(transcriptOf(session), 256<<10))) {
		if row, ok := transcript.Decode[transcriptRow]([]byte(line)); ok && row.Dir != "" {
			return row.Dir
		}
	}
	return ""
}
