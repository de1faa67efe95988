package turn

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"beckon/cards"
	"beckon/config"
	"beckon/detect/scope"
	"beckon/internal/sys/git"
)

// Hooked returns a session's turn, if its hooks have taken a baseline of this work tree.
func Hooked(stateDir string, cfg config.Config, session string, repo git.Repo) (*Turn, error) {
	if err := cards.CheckSessionID(session); err != nil {
		return nil, err
	}
	t, err := ForSession(stateDir, cfg, session).Load()
	if err == nil && t.Root != repo.Root {
		err = fmt.Errorf("session %s works in another repository", session)
	}
	return t, err
}

// Find returns the turn that a command in the current folder means: that of the
// named session, or of the calling agent's, or else the latest in the work tree.
func Find(stateDir string, cfg config.Config, named, calling string) (*Turn, error) {
	repo, err := git.Open(".")
	if err != nil {
		return nil, err
	}
	if named != "" {
		return Hooked(stateDir, cfg, named, repo)
	}
	if t, err := Hooked(stateDir, cfg, calling, repo); err == nil {
		return t, nil
	}
	latest, err := ForTree(stateDir, cfg, repo).Load()
	if err != nil && !errors.Is(err, ErrNoBaseline) || err == nil && calling != "" {
		return latest, err
	}
	sessions, _ := os.ReadDir(filepath.Join(stateDir, "sessions"))
	for _, entry := range sessions {
		if !ForSession(stateDir, cfg, entry.Name()).changedSince(latest.Began) {
			continue
		}
		if t, hookedErr := Hooked(stateDir, cfg, entry.Name(), repo); hookedErr == nil && t.Began.After(latest.Began) {
			latest, err = t, nil
		}
	}
	return latest, err
}

func (store Store) changedSince(moment time.Time) bool {
	info, err := os.Stat(store.path())
	return err == nil && info.ModTime().After(moment)
}

// Session is the id of the one that the turn belongs to, if any.
func (t *Turn) Session() string { return t.store.session }

// IsHooked reports whether the turn belongs to a session.
func (t *Turn) IsHooked() bool { return t.store.session != "" }

// Narrow keeps a report's files that are among the paths that a person typed, or are in one.
// A mistyped path is not checked.
func (t *Turn) Narrow(r *Report, typed []string) {
	repo, wanted := git.Repo{Root: t.Root}, map[string]bool{}
	for _, path := range typed {
		full, _ := filepath.Abs(path) // The current folder has been found once already.
		name, inside := repo.Name(full)
		// The current folder may be a link to here.
		if target, err := filepath.EvalSymlinks(full); err == nil && !inside {
			name, inside = repo.Name(target)
		}
		_, missing := os.Lstat(full)
		for _, f := range r.Files {
			if name == "." || strings.HasPrefix(f.Path+"/", name+"/") {
				wanted[f.Path], missing = true, nil
			}
		}
		if missing != nil || !inside {
			r.NotChecked = append(r.NotChecked, Show(path)+" (no such file in this repository)")
		}
	}
	r.Files = slices.DeleteFunc(r.Files, func(f scope.File) bool { return !wanted[f.Path] })
}
