package claude

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"beckon/bridge/agent"
	"beckon/internal/jsonedit"
	"beckon/internal/self"
)

// record is the file in the state folder whose content is the path of settings that beckon was installed in.
func (i Installer) record() string {
	return filepath.Join(i.StateDir, "installed", fmt.Sprintf("claude-%.6x", sha256.Sum256([]byte(i.absolute()))))
}

func (i Installer) absolute() string {
	path, _ := filepath.Abs(i.Path) // It fails only if the working folder is gone, and then so does all else.
	return path
}

// Problem is something wrong with the hooks, and what to do about it.
type Problem struct{ What, Fix string }

// Inspect checks the hooks in the user's settings and wherever else they were installed. It returns the files that have them.
func Inspect(ctx context.Context, stateDir string) (files []string, problem *Problem) {
	user, _ := UserSettings()
	var recorded []string
	records, _ := filepath.Glob(filepath.Join(stateDir, "installed", "claude-????????????"))
	for _, record := range records {
		if path, err := os.ReadFile(record); err == nil {
			recorded = append(recorded, string(path))
		}
	}
	executable, _ := os.Executable()
	s := settings{executable: executable, version: clientVersion(ctx)}
	for _, path := range slices.Compact(slices.Sorted(slices.Values(append(recorded, user)))) {
		reinstall := "run `beckon install claude --yes`"
		if path != user {
			reinstall = "run `beckon install claude --yes --settings " + agent.Quote(path) + "`"
		}
		source, err := readSettings(path)
		if err == nil && source == nil { // Its project may have been deleted.
			continue
		}
		var doc *jsonedit.Document
		if err == nil {
			doc, err = jsonedit.Parse(source)
		}
		var switches struct{ DisableAllHooks bool }
		_ = json.Unmarshal([]byte(strings.TrimPrefix(string(source), "\ufeff")), &switches) // Malformed settings are reported just below.
		switch {
		case err != nil:
			return nil, &Problem{fmt.Sprintf("%s cannot be read, so Claude Code ignores it: %v", path, err), "correct that file, then " + reinstall}
		case switches.DisableAllHooks:
			return nil, &Problem{path + " switches all hooks off", "remove disableAllHooks from it"}
		case !s.hooked(source) && !slices.Contains(recorded, path):
			continue
		}
		if what := s.fault(doc); what != "" {
			return nil, &Problem{path + ": " + what, reinstall}
		}
		files = append(files, path)
	}
	if len(files) == 0 {
		return nil, &Problem{"they are not registered with Claude Code", "run `beckon install claude --yes`"}
	}
	if err := selfTest(ctx, s.handler("SessionStart")); err != nil {
		return nil, &Problem{"the hook failed its self-test: " + err.Error(), "build beckon again, and run `beckon install claude --yes`"}
	}
	return files, nil
}

// fault says what is wrong with the handlers. It runs none: one that is not this very program could be anything.
func (s settings) fault(doc *jsonedit.Document) string {
	var missing []string
	good := map[string]bool{s.executable: true, agent.Quote(s.executable): true}
	for _, event := range s.events() {
		handlers := s.ours(doc, event)
		if len(handlers) == 0 {
			missing = append(missing, event)
		}
		for _, h := range handlers {
			program := strings.TrimSuffix(h.Command, " hook claude")
			if good[program] {
				continue
			}
			path, err := exec.LookPath(strings.Trim(program, `'"`))
			if err != nil {
				return fmt.Sprintf("the %s hook runs %s, which is missing or cannot be run", event, program)
			}
			if good[program] = self.BuildOf(path) == self.Build(); !good[program] {
				return fmt.Sprintf("the %s hook runs %s, which is another version of beckon", event, program)
			}
		}
	}
	if len(missing) > 0 {
		return "no hook is registered for " + strings.Join(missing, ", ")
	}
	return ""
}
