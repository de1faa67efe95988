package install

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"beckon/bridge/agent"
	"beckon/internal/state"
)

// Problem is something wrong with the hooks, and what to do about it.
type Problem struct {
	What, Fix string
	// Absent means only that beckon is not installed in this client.
	Absent bool
}

// Inspect checks the hooks in the user's settings and wherever else they were installed. It returns the files that
// have them.
func (t Target) Inspect(ctx context.Context, stateDir string) (files []string, problem *Problem) {
	reinstall := "run `beckon install " + t.Name + " --yes`"
	user, _ := t.UserSettings()
	recorded := t.Recorded(stateDir)
	// Planning may run the client, which is not worth it for one that has never heard of beckon.
	executable, _ := os.Executable()
	source, _ := read(user)
	if len(recorded) == 0 && !bytes.Contains(source, []byte("beckon")) &&
		!bytes.Contains(source, []byte(filepath.Base(executable))) {
		return nil, t.absent(reinstall)
	}
	plan := t.Plan(ctx, executable)
	for _, path := range slices.Compact(slices.Sorted(slices.Values(append(recorded, user)))) {
		fix := reinstall
		if path != user {
			fix = "run `beckon install " + t.Name + " --yes --settings " + agent.Quote(path) + "`"
		}
		source, err := read(path)
		if err == nil && source == nil { // Its project may have been deleted.
			continue
		}
		_, unreadable := plan.Settings.Fault(source)
		if err == nil && unreadable == nil && !plan.Settings.Holds(source) && !slices.Contains(recorded, path) {
			continue
		}
		if plan.Unsupported != nil {
			return nil, plan.Unsupported
		}
		if problem := t.inspectFiles(t.files(Request{Path: path}, plan), fix); problem != nil {
			return nil, problem
		}
		files = append(files, path)
	}
	if len(files) == 0 {
		return nil, t.absent(reinstall)
	}
	if problem := plan.verify(ctx, append(files, user)); problem != nil {
		return nil, problem
	}
	if err := plan.selfTest(ctx); err != nil {
		return nil, &Problem{
			What: "the hook failed its self-test: " + err.Error(), Fix: "build beckon again, and " + reinstall,
		}
	}
	return files, nil
}

func (t Target) absent(fix string) *Problem {
	return &Problem{What: "they are not registered with " + t.Title, Fix: fix, Absent: true}
}

// Recorded returns the settings files that beckon noted as it was installed in them.
func (t Target) Recorded(stateDir string) (paths []string) {
	folder := os.DirFS(state.Dir(stateDir).Installed()) // Its own path is no pattern.
	records, _ := fs.Glob(folder, t.Name+"-????????????")
	for _, record := range records {
		if path, err := fs.ReadFile(folder, record); err == nil {
			paths = append(paths, string(path))
		}
	}
	return paths
}

func (t Target) inspectFiles(files []file, reinstall string) *Problem {
	for _, f := range files {
		source, err := read(f.path)
		what := ""
		if err == nil {
			what, err = f.Fault(source)
		}
		switch {
		case err != nil:
			return &Problem{
				What: fmt.Sprintf("%s cannot be read by %s: %v", f.path, t.Title, err),
				Fix:  "correct that file, then " + reinstall,
			}
		case what != "":
			return &Problem{What: f.path + ": " + what, Fix: reinstall}
		}
	}
	return nil
}

func (p Plan) verify(ctx context.Context, paths []string) *Problem {
	for _, path := range slices.Compact(slices.Sorted(slices.Values(paths))) {
		if source, _ := read(path); source != nil && p.Verify != nil {
			if problem := p.Verify(ctx, path, source); problem != nil {
				return problem
			}
		}
	}
	return nil
}
