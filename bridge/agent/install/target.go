// Package install puts beckon's hooks in an agent's settings, takes them out
// again, and checks them. Each client's package describes its client as a Target.
package install

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// Target is one agent's client.
type Target struct {
	// Name is the client's command, and the AGENT of `beckon hook`. Title is for people.
	Name, Title string
	// UserSettings finds the file that applies in every project, and ProjectSettings is a project's own.
	UserSettings    func() (string, error)
	ProjectSettings string
	// NeedsSh means that the hooks are written for a POSIX shell.
	NeedsSh bool
	// Plan says how to hook up the beckon at this path.
	Plan func(ctx context.Context, executable string) Plan

	// InspectPlugin is set if a plugin can give the client the hooks instead. It returns the settings file that
	// enables the plugin in the working folder, if any, and what keeps it from working.
	InspectPlugin func(ctx context.Context) (file string, problem *Problem)
	// Limits, if set, says what beckon cannot do in the version that the user has.
	Limits func(ctx context.Context) string
	// Leftovers, if set, names what the user added by hand: in the UserFolder, and in these projects.
	Leftovers func(l *Leftovers, userFolder string, projects []string)
}

// UserFolder is where the client keeps the user's own settings. It is laid out as a project's folder of settings is.
func (t Target) UserFolder() string {
	folder, _ := t.UserSettings() // With no home folder nothing is found there.
	for range strings.Count(t.ProjectSettings, "/") {
		folder = filepath.Dir(folder)
	}
	return folder
}

// Plan is all that installing one beckon in one client takes.
type Plan struct {
	Settings Editor
	// Rules, if set, is a file of beckon's own that lets the agent ask. RulesPath is from the settings' folder.
	Rules     Editor
	RulesPath string

	// Hook is the command as the client runs it, and Start is a payload that starts a session.
	Hook  []string
	Start string

	// Unsupported is set if the client cannot run these hooks. They can still be removed.
	Unsupported *Problem
	// Warning is shown at every install, and Next after one that changed something.
	Warning, Next string
	// Verify, if set, says why the client would not run the hooks. It sees each file that has them, and the user's
	// settings.
	Verify func(ctx context.Context, path string, source []byte) *Problem
}

// Editor changes the content of one file. Nil content is no file.
type Editor interface {
	// Add leaves in place what is already right, and replaces what an earlier install left.
	Add(source []byte) ([]byte, error)
	Remove(source []byte) ([]byte, error)
	// Holds reports whether anything of beckon's is there.
	Holds(source []byte) bool
	// Fault says what Add would have to put right. An error means that the client cannot read it.
	Fault(source []byte) (string, error)
}

// Found reports whether the user has this client.
func (t Target) Found() bool {
	if _, err := exec.LookPath(t.Name); err == nil {
		return true
	}
	settings, err := t.UserSettings()
	if err == nil {
		_, err = os.Stat(settings)
	}
	return err == nil
}

// Locate makes a UserSettings for a file that is under the folder in a variable, or else under one in the home folder.
func Locate(variable, otherwise, file string) func() (string, error) {
	return func() (string, error) {
		if dir := os.Getenv(variable); dir != "" {
			return filepath.Join(dir, file), nil
		}
		home, err := os.UserHomeDir()
		return filepath.Join(home, otherwise, file), err
	}
}

// selfTest runs the hook as the client would, on state of its own.
func (p Plan) selfTest(ctx context.Context) error {
	home, err := os.MkdirTemp("", "beckon-self-test")
	if err != nil {
		return err
	}
	defer os.RemoveAll(home)
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	hook := exec.CommandContext(ctx, p.Hook[0], p.Hook[1:]...)
	hook.Env = append(os.Environ(), "BECKON_HOME="+home)
	hook.Stdin = strings.NewReader(p.Start)
	output, err := hook.Output()
	if err != nil {
		return err
	}
	// On a fault the hook has only a notice, or has one as well.
	if !json.Valid(output) || !strings.Contains(string(output), "[beckon]") ||
		strings.Contains(string(output), `"systemMessage"`) {
		return fmt.Errorf("it answered %q", output)
	}
	return nil
}
