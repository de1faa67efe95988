package learn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"beckon/config"
	"beckon/detect"
	"beckon/detect/monitor"
	"beckon/detect/orient"
	"beckon/detect/watch"
	"beckon/internal/memory"
	"beckon/internal/memory/recall"
	"beckon/internal/state"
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
	open := func() *memory.Store { return memory.For(stateDir, dir, cfg.Secrets()...).WithShortTimeout() }
	return &Repository{dir: dir, Memory: sync.OnceValue(open)}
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

// World is what the detectors may look up.
func (r *Repository) World(now time.Time) monitor.World {
	root := cmp.Or(gitdir.Root(r.dir), r.dir)
	exists := func(name string) bool {
		_, err := os.Lstat(filepath.Join(root, filepath.FromSlash(name)))
		return err == nil
	}
	untracked := func(name string) bool {
		ctx, cancel := context.WithDeadline(context.Background(), now.Add(2*time.Second))
		defer cancel()
		return exists(name) && git.Repo{Root: root}.Untracked(ctx, name)
	}
	return monitor.World{
		World: watch.World{Root: root, Dir: r.dir, Decisions: r.inForce, Exists: exists, Untracked: untracked},
		Trail: sync.OnceValue(r.trail),
	}
}

func (r *Repository) inForce() []detect.Decision { return memory.Decisions(r.Decisions()) }

// Settled returns a sentence that cites the earlier answer to a question, or "" if the question is new.
func (r *Repository) Settled(question string) string {
	found, settled := new(orient.Detector).Ask(orient.World{Now: time.Now(), Decisions: r.inForce}, question)
	if !settled || found.Action == detect.Fact {
		return r.answeredBefore(question)
	}
	records := r.Decisions()
	record := records[slices.IndexFunc(records, func(d memory.Record) bool { return d.ID == found.Decision.ID })]
	record.Intent, record.Decision = found.Decision.Question, found.Decision.Answer // Of a plan, it is one step.
	return fmt.Sprintf("Decided before (%s): %s", source(record), quoted(record))
}

// answeredBefore cites an answer that binds nobody, but may save the owner from thinking it through again.
func (r *Repository) answeredBefore(question string) string {
	if r.stalled {
		return ""
	}
	record, found, err := r.Memory().AnswerTo(question)
	r.Note(err)
	if !found {
		return ""
	}
	return fmt.Sprintf("Answered before (%s): %s", source(record), quoted(record))
}

const trailVersion = 1

type storedTrail struct {
	state.Format
	orient.Trail
}

func (r *Repository) trailPath() string { return r.Memory().Path() + state.TrailSuffix }

// trail takes a file that cannot be read for an empty one, since a trail is safe to lose.
func (r *Repository) trail() orient.Trail {
	stored, _ := r.loadTrail()
	return stored.Trail
}

func (r *Repository) loadTrail() (stored storedTrail, err error) {
	if err := state.Load(r.trailPath(), trailVersion, &stored); err != nil {
		return storedTrail{}, err
	}
	return stored, nil
}

// AddToTrail lets later turns and sessions see what this turn tried.
func (r *Repository) AddToTrail(outcome orient.Outcome) {
	release, err := lockfile.Acquire(r.trailPath()+state.LockSuffix, 200*time.Millisecond)
	if err != nil {
		r.Note(err)
		return
	}
	defer release()
	stored, err := r.loadTrail()
	if errors.Is(err, state.ErrNewer) {
		r.Note(err)
		return
	}
	if stored.Add(outcome) {
		r.Note(state.SaveInPlace(r.trailPath(), trailVersion, &stored))
	}
}
