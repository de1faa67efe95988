package learn

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"beckon/config"
	"beckon/detect"
	"beckon/detect/orient"
	"beckon/internal/memory"
	"beckon/internal/memory/recall"
	"beckon/internal/sys/git"
	"beckon/internal/sys/gitdir"
	"beckon/internal/sys/lockfile"
)

// Repository is the memory of one folder, for the life of one hook. It opens nothing until it is asked.
type Repository struct {
	// Memory returns the store.
	Memory func() *memory.Store
	// Fault is the first lookup that failed. The detector goes on without it.
	Fault error

	dir       string
	decisions []memory.Record
	// stalled means that another try would only wait again.
	stalled bool
}

// In returns the repository around dir.
func In(stateDir string, cfg config.Config, dir string) *Repository {
	return &Repository{dir: dir, Memory: sync.OnceValue(func() *memory.Store { return memory.For(stateDir, dir, cfg.Secrets()...).Hurried() })}
}

// Note keeps the first fault. An unusable file stops no later lookup, since it may be another repository's.
func (r *Repository) Note(err error) {
	if r.Fault == nil {
		r.Fault = err
	}
	r.stalled = r.stalled || err != nil && !errors.Is(err, memory.ErrUnusable)
}

// Decisions returns those in force, newest first.
func (r *Repository) Decisions() []memory.Record {
	if r.decisions == nil && !r.stalled {
		inForce, err := r.Memory().InForce()
		r.Note(err)
		r.decisions = append([]memory.Record{}, inForce...)
	}
	return r.decisions
}

// Add stores records.
func (r *Repository) Add(records ...memory.Record) {
	if len(records) > 0 && !r.stalled {
		_, err := r.Memory().Add(records...)
		r.Note(err)
		r.decisions = nil
	}
}

// AddCommits stores the commits made since a time. Any that it misses are left for `replay git`.
func (r *Repository) AddCommits(since time.Time) {
	ctx, cancel := context.WithTimeout(context.Background(), 500*time.Millisecond)
	defer cancel()
	if repo, err := git.Open(r.dir); err == nil && !r.stalled {
		_ = recall.AddLatest(ctx, r.Memory(), repo, since)
	}
}

// World is what the orientation detector may look up.
func (r *Repository) World(now time.Time) orient.World {
	root := cmp.Or(gitdir.Root(r.dir), r.dir)
	exists := func(name string) bool {
		_, err := os.Lstat(filepath.Join(root, filepath.FromSlash(name)))
		return err == nil
	}
	return orient.World{
		Now: now, Root: root, Dir: r.dir, Exists: exists,
		Decisions: func() []detect.Decision { return memory.Decisions(r.Decisions()) },
		Trail:     sync.OnceValue(func() orient.Trail { return r.readTrail().Trail }),
		Untracked: func(name string) bool {
			ctx, cancel := context.WithDeadline(context.Background(), now.Add(2*time.Second))
			defer cancel()
			return exists(name) && git.Repo{Root: root}.Untracked(ctx, name)
		},
	}
}

// Settled returns a sentence that cites the earlier answer to a question, or "" if the question is new.
func (r *Repository) Settled(question string) string {
	found, settled := new(orient.Detector).Ask(r.World(time.Now()), question)
	if !settled {
		return ""
	}
	records := r.Decisions()
	record := records[slices.IndexFunc(records, func(d memory.Record) bool { return d.ID == found.Decision.ID })]
	record.Intent, record.Decision = found.Decision.Question, found.Decision.Answer // Of a plan, it is one step.
	return fmt.Sprintf("Decided before (%s): %s", source(record), quoted(record))
}

type storedTrail struct {
	Version int `json:"version"`
	orient.Trail
}

func (r *Repository) trailPath() string { return r.Memory().Path() + ".trail" }

// readTrail takes a torn file for an empty one, since a trail is safe to lose.
func (r *Repository) readTrail() (t storedTrail) {
	data, _ := os.ReadFile(r.trailPath())
	if json.Unmarshal(data, &t) != nil || t.Version > 1 {
		t.Trail = orient.Trail{}
	}
	return t
}

// AddToTrail lets later turns and sessions see what this turn tried.
func (r *Repository) AddToTrail(outcome orient.Outcome) {
	release, err := lockfile.Acquire(r.trailPath()+".lock", 200*time.Millisecond)
	if r.Note(err); err != nil {
		return
	}
	defer release()
	switch t := r.readTrail(); {
	case t.Version > 1:
		r.Note(fmt.Errorf("%s was written by a newer beckon; upgrade this one", r.trailPath()))
	case t.Add(outcome):
		data, err := json.Marshal(storedTrail{1, t.Trail})
		r.Note(errors.Join(err, os.WriteFile(r.trailPath(), data, 0o600)))
	}
}
