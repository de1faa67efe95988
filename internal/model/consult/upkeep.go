package consult

import (
	"context"
	"errors"
	"os"
	"slices"
	"time"

	"beckon/config"
	"beckon/detect/prose"
	"beckon/internal/memory"
	"beckon/internal/model/llm"
)

const (
	// recentTurns bounds how far back the model reads, as after a replay.
	recentTurns = 100
	// checkpointEvery is in turns of one session.
	checkpointEvery = 5
	embedBatch      = 32
)

// Upkeep is the optional model's work in the background.
type Upkeep struct {
	stateDir string
	secrets  []string
	model    *llm.Model
	// done has the time of each memory file when nothing was left to do in it.
	done map[string]time.Time
}

// NewUpkeep is for one goroutine.
func NewUpkeep(stateDir string, cfg config.Config, model *llm.Model) *Upkeep {
	return &Upkeep{stateDir: stateDir, secrets: cfg.Secrets(), model: model, done: map[string]time.Time{}}
}

// Run does what has become due in any repository. The newest turns come first, so the budget goes to them.
func (u *Upkeep) Run(ctx context.Context) (err error) {
	for _, store := range memory.All(u.stateDir, u.secrets...) {
		info, statErr := os.Stat(store.Path())
		if statErr != nil || info.ModTime().Equal(u.done[store.Path()]) {
			continue
		}
		if fault := u.tend(ctx, store); fault != nil {
			err = fault
		} else if time.Since(info.ModTime()) > time.Second { // A coarse clock could hide a later write.
			u.done[store.Path()] = info.ModTime()
		}
	}
	return err
}

func (u *Upkeep) tend(ctx context.Context, store *memory.Store) error {
	turns, err := store.Recent(memory.Turn, recentTurns)
	if err != nil {
		return err
	}
	bySession := map[string][]memory.Record{}
	for _, turn := range turns {
		bySession[turn.Session] = append(bySession[turn.Session], turn)
		if !pivotal(turn) {
			continue
		}
		summarise := func([]memory.Record) (memory.Record, error) { return u.model.Summarise(ctx, turn) }
		if err := once(store, "summary/", []memory.Record{turn}, 1, summarise); err != nil {
			return err
		}
	}
	for _, turns := range bySession {
		slices.Reverse(turns)
		err := once(store, "checkpoint/", turns, checkpointEvery, func(turns []memory.Record) (memory.Record, error) {
			return u.model.Checkpoint(ctx, turns[max(0, len(turns)-2*checkpointEvery):])
		})
		if err != nil {
			return err
		}
	}
	return u.embed(ctx, store)
}

// pivotal is a turn that failed, changed much, or speaks of a choice.
func pivotal(turn memory.Record) bool {
	choosing := prose.Words("chose decided switched replaced reverted abandoned " +
		"approach tradeoff alternative workaround cause")
	isChoosing := func(word string) bool { return slices.Contains(choosing, word) }
	return turn.Failed || len(turn.Files) >= 4 || slices.ContainsFunc(prose.Words(turn.Text()), isChoosing)
}

// A writer has the model make one record of some turns.
type writer func(turns []memory.Record) (memory.Record, error)

// once stores what write makes of some turns, if at least so many of them are new to it.
func once(store *memory.Store, job string, turns []memory.Record, least int, write writer) error {
	var keys []string
	for _, turn := range turns {
		keys = append(keys, job+turn.ID)
	}
	keys, err := store.Unseen(keys)
	if err != nil || len(keys) < least {
		return err
	}
	record, err := write(turns)
	if err == nil {
		_, err = store.Add(record)
	}
	if err != nil && !errors.Is(err, llm.ErrUnfit) {
		return err
	}
	return errors.Join(store.MarkSeen(keys...), worthLogging(err))
}

// worthLogging keeps, of the faults that are not tried again, the one that the user can mend.
func worthLogging(unfit error) error {
	if errors.Is(unfit, llm.ErrCutOff) {
		return unfit
	}
	return nil
}

// embed leaves a long history to many runs, so that it cannot hold up a new turn's summary.
func (u *Upkeep) embed(ctx context.Context, store *memory.Store) error {
	if u.model.Embedder() == "" {
		return nil
	}
	records, err := store.WithoutVector(u.model.Embedder(), embedBatch)
	if err != nil || len(records) == 0 {
		return err
	}
	var texts []string
	for _, r := range records {
		texts = append(texts, r.Text())
	}
	vectors, err := u.model.Embed(ctx, texts...)
	if err != nil {
		return err
	}
	byID := map[string][]float32{}
	for i, r := range records {
		byID[r.ID] = vectors[i]
	}
	return store.SetVectors(u.model.Embedder(), byID)
}
