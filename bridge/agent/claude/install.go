package claude

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/diff"

	"beckon/internal/jsonedit"
	"beckon/internal/redact"
	"beckon/internal/self"
	"beckon/internal/userfile"
)

const maxSettings = 4 << 20

// UserSettings returns the path of the settings that apply in every project.
func UserSettings() (string, error) {
	if dir := os.Getenv("CLAUDE_CONFIG_DIR"); dir != "" {
		return filepath.Join(dir, "settings.json"), nil
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".claude", "settings.json"), err
}

// ProjectSettings is a project's personal settings. Its shared ones are no
// place for a path that exists only on this machine.
const ProjectSettings = ".claude/settings.local.json"

// Installer edits one settings file.
type Installer struct {
	Path string
	// StateDir is where beckon notes the files that it is installed in.
	StateDir string
	// Apply writes the change. Without it, the change is only shown.
	Apply bool
	Out   io.Writer
}

// Install registers this program's hooks and allow rules. Running it again changes nothing.
func (i Installer) Install(ctx context.Context) error {
	executable, err := self.LastingPath()
	if err != nil {
		return err
	}
	s := settings{executable: executable, version: clientVersion(ctx)}
	before, err := readSettings(i.Path)
	if err != nil {
		return err
	}
	after, err := edit(before, s.add)
	if err != nil {
		return i.malformed(err)
	}
	if i.Apply {
		if err := selfTest(ctx, s.handler("SessionStart")); err != nil {
			return fmt.Errorf("the hook failed its self-test, so nothing was changed: %w", err)
		}
		fmt.Fprintln(i.Out, "The hook passed its self-test.")
		if err := userfile.Write(i.record(), []byte(i.absolute())); err != nil {
			return err
		}
	}
	if !s.has(fullSince) {
		fmt.Fprintf(i.Out, "Claude Code %s lacks events that beckon uses, so some replies will wait for your next prompt.\n"+
			"Update it to %s or later, and install again.\n", s.version[1:], fullSince[1:])
	}
	if bytes.Equal(before, after) {
		fmt.Fprintf(i.Out, "Already installed in %s; nothing changed.\n", i.Path)
		return nil
	}
	return i.replace(before, after, "Installed in %s. Restart running sessions, so that replies can wake them.\n")
}

// Uninstall removes what Install added.
func (i Installer) Uninstall(ctx context.Context) error {
	executable, err := os.Executable()
	if err != nil {
		return err
	}
	s := settings{executable: executable, version: clientVersion(ctx)}
	before, err := readSettings(i.Path)
	if err != nil {
		return err
	}
	after, err := edit(before, s.remove)
	if err != nil {
		return i.malformed(err)
	}
	if i.Apply {
		_ = os.Remove(i.record()) // There may be none.
	}
	if len(bytes.TrimSpace(before)) == 0 || bytes.Equal(before, after) {
		fmt.Fprintf(i.Out, "beckon is not installed in %s; nothing changed.\n", i.Path)
		return nil
	}
	// Only the backup knows which empty lists and same-named rules were the user's own.
	if original, err := readSettings(i.backup()); err == nil && original != nil {
		if again, err := edit(original, s.add); err == nil && bytes.Equal(again, before) && !s.hooked(original) {
			after = original
		}
	}
	return i.replace(before, after, "Removed from %s.\n")
}

// backup stays out of a project, where git does not ignore it and it may hold secrets.
func (i Installer) backup() string {
	if strings.HasSuffix(filepath.ToSlash(i.absolute()), ProjectSettings) {
		return i.record() + ".backup"
	}
	return i.Path + ".beckon-backup"
}

func (i Installer) malformed(cause error) error {
	return fmt.Errorf("%s is malformed, so it was left alone: %w; fix it first (Claude Code allows no comments or trailing commas there)", i.Path, cause)
}

func (i Installer) replace(before, after []byte, done string) error {
	if !i.Apply {
		change := redact.Mask(string(diff.Diff(i.Path, before, i.Path, after)))
		fmt.Fprintf(i.Out, "%s\nNothing was changed. Add --yes to make this change.\n", change)
		return nil
	}
	if before != nil {
		if err := userfile.Write(i.backup(), before); err != nil {
			return fmt.Errorf("back up the settings: %w", err)
		}
		fmt.Fprintf(i.Out, "The old settings are in %s.\n", i.backup())
	}
	if err := userfile.Write(i.Path, after); err != nil {
		return fmt.Errorf("write %s: %w", i.Path, err)
	}
	fmt.Fprintf(i.Out, done, i.Path)
	return nil
}

// readSettings returns nil for a missing file.
func readSettings(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err == nil && info.Size() > maxSettings:
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB", path, maxSettings>>20)
	}
	return os.ReadFile(path)
}

func edit(source []byte, change func(*jsonedit.Document) error) ([]byte, error) {
	doc, err := jsonedit.Parse(source)
	if err != nil {
		return nil, err
	}
	if err := change(doc); err != nil {
		return nil, err
	}
	return doc.Bytes(), nil
}

// clientVersion assumes a current client if none answers.
func clientVersion(ctx context.Context) string {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	client := exec.CommandContext(ctx, "claude", "--version")
	client.WaitDelay = time.Second
	output, _ := client.Output()
	if version := regexp.MustCompile(`\d+\.\d+\.\d+`).Find(output); version != nil {
		return "v" + string(version)
	}
	return fullSince
}

// selfTest runs the handler as the client would, on state of its own.
func selfTest(ctx context.Context, h handler) error {
	home, err := os.MkdirTemp("", "beckon-self-test")
	if err != nil {
		return err
	}
	defer os.RemoveAll(home)
	ctx, cancel := context.WithTimeout(ctx, time.Duration(h.Timeout)*time.Second)
	defer cancel()
	hook := exec.CommandContext(ctx, h.Command, h.Args...)
	if h.Args == nil {
		hook = exec.CommandContext(ctx, "sh", "-c", h.Command)
	}
	hook.Env = append(os.Environ(), "BECKON_HOME="+home)
	hook.Stdin = strings.NewReader(`{"hook_event_name":"SessionStart","session_id":"self-test","source":"startup"}`)
	output, err := hook.Output()
	if err != nil {
		return err
	}
	var r response
	if json.Unmarshal(output, &r) != nil || r.Specific.Context == "" || r.SystemMessage != "" {
		return fmt.Errorf("it answered %q", output)
	}
	return nil
}
