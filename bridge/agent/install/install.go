package install

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"beckon/internal/state"
	"beckon/internal/sys/redact"
	"beckon/internal/sys/self"
	"beckon/internal/sys/userfile"
)

// MaxSettings is the size of the largest file that is read or edited.
const MaxSettings = 4 << 20

// BackupSuffix names the copy that is kept beside a settings file.
const BackupSuffix = ".beckon-backup"

// Request names the settings file to edit.
type Request struct {
	Path string
	// StateDir is where beckon notes the files that it is installed in.
	StateDir string
	// Apply writes the change. Without it, the change is only shown.
	Apply bool
	Out   io.Writer
}

// Install registers this program's hooks, and lets the agent ask. Running it again changes nothing.
func (t Target) Install(ctx context.Context, r Request) error {
	if t.NeedsSh && runtime.GOOS == "windows" {
		return fmt.Errorf("beckon cannot hook %s on Windows; run both in WSL", t.Title)
	}
	executable, err := self.LastingPath()
	if err != nil {
		return err
	}
	plan := t.Plan(ctx, executable)
	if plan.Unsupported != nil {
		return fmt.Errorf("%s; %s", plan.Unsupported.What, plan.Unsupported.Fix)
	}
	changes, err := t.changes(r, plan, func(f file, before []byte) ([]byte, error) { return f.Add(before) })
	if err != nil {
		return err
	}
	if r.Apply {
		if err := plan.selfTest(ctx); err != nil {
			return fmt.Errorf("the hook failed its self-test, so nothing was changed: %w", err)
		}
		fmt.Fprintln(r.Out, "The hook passed its self-test.")
		if err := userfile.Write(t.record(r), []byte(absolute(r.Path))); err != nil {
			return err
		}
	}
	if plan.Warning != "" {
		fmt.Fprintln(r.Out, plan.Warning)
	}
	if source, _ := read(r.Path); source != nil {
		if _, unreadable := plan.Settings.Fault(source); unreadable != nil {
			fmt.Fprintf(r.Out, "%s cannot read %s, so the hooks will not run: %v.\n", t.Title, r.Path, unreadable)
		}
	}
	if len(changes) == 0 {
		fmt.Fprintf(r.Out, "Already installed in %s; nothing changed.\n", r.Path)
		return nil
	}
	return r.make(changes, fmt.Sprintf("Installed in %s. %s", r.Path, plan.Next))
}

// Uninstall removes what Install added.
func (t Target) Uninstall(ctx context.Context, r Request) error {
	executable, err := os.Executable()
	if err != nil {
		return err
	}
	changes, err := t.changes(r, t.Plan(ctx, executable), file.restore)
	if err != nil {
		return err
	}
	if len(changes) == 0 {
		fmt.Fprintf(r.Out, "beckon is not installed in %s; nothing changed.\n", r.Path)
	} else if err := r.make(changes, fmt.Sprintf("Removed from %s.", r.Path)); err != nil {
		return err // The record stays, so that the doctor and a purge still find these hooks.
	}
	if r.Apply {
		_ = os.Remove(t.record(r)) // There may be none.
	}
	return nil
}

// A file is one that a plan edits. One that is all beckon's own has no backup.
type file struct {
	Editor
	path, backup string
}

func (t Target) files(r Request, plan Plan) []file {
	user, _ := t.UserSettings() // With no home folder, no file is the user's.
	path := absolute(r.Path)
	settings := file{plan.Settings, r.Path, r.Path + BackupSuffix}
	if _, own := plan.Settings.(OwnFile); own {
		settings.backup = ""
	} else if path != user && strings.HasSuffix(filepath.ToSlash(path), t.ProjectSettings) {
		// In a project git does not ignore it, and it may hold secrets.
		settings.backup = t.record(r) + state.BackupSuffix
	}
	if plan.Rules == nil {
		return []file{settings}
	}
	return []file{settings, {Editor: plan.Rules, path: filepath.Join(filepath.Dir(r.Path), plan.RulesPath)}}
}

func (f file) restore(before []byte) ([]byte, error) {
	if len(bytes.TrimSpace(before)) == 0 {
		return before, nil
	}
	// Only the backup knows which empty lists and same-named rules were the user's own.
	if original, err := read(f.backup); err == nil && original != nil && !f.Holds(original) {
		if again, err := f.Add(original); err == nil && bytes.Equal(again, before) {
			return original, nil
		}
	}
	return f.Remove(before)
}

type change struct {
	file
	before, after []byte
}

// changes works them all out before any is made.
func (t Target) changes(r Request, plan Plan, edit func(file, []byte) ([]byte, error)) (changes []change, err error) {
	for _, f := range t.files(r, plan) {
		before, err := read(f.path)
		if err != nil {
			return nil, err
		}
		after, err := edit(f, before)
		if err != nil {
			return nil, fmt.Errorf("%s was left alone: %w", f.path, err)
		}
		if !bytes.Equal(before, after) {
			changes = append(changes, change{f, before, after})
		}
	}
	return changes, nil
}

func (r Request) make(changes []change, done string) error {
	if !r.Apply {
		for _, c := range changes {
			fmt.Fprintln(r.Out, redact.Mask(string(diff.Diff(c.path, c.before, c.path, c.after))))
		}
		fmt.Fprintln(r.Out, "Nothing was changed. Add --yes to make this change.")
		return nil
	}
	for _, c := range changes {
		if c.before != nil && c.backup != "" {
			if err := userfile.Write(c.backup, c.before); err != nil {
				return fmt.Errorf("back up the settings: %w", err)
			}
			fmt.Fprintf(r.Out, "The old settings are in %s.\n", c.backup)
		}
		if err := c.write(); err != nil {
			return fmt.Errorf("write %s: %w", c.path, err)
		}
	}
	fmt.Fprintln(r.Out, done)
	return nil
}

func (c change) write() error {
	if c.after == nil {
		return os.Remove(c.path)
	}
	return userfile.Write(c.path, c.after)
}

// read returns nil for a missing file.
func read(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err == nil && !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file", path)
	}
	return userfile.Read(path, MaxSettings)
}

// record is the file in the state folder whose content is the path of settings that beckon was installed in.
func (t Target) record(r Request) string {
	return state.Dir(r.StateDir).InstallRecord(t.Name, absolute(r.Path))
}

func absolute(path string) string {
	path, _ = filepath.Abs(path) // It fails only if the working folder is gone, and then so does all else.
	return path
}
