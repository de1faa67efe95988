package learn

import (
	"cmp"
	"context"
	"time"

	"beckon/bridge/recall"
	"beckon/config"
	"beckon/detect/llm"
	"beckon/detect/memory"
)

// Desk answers people's questions to memory.
type Desk struct {
	StateDir string
	Config   config.Config
}

// Open returns the memory of the repository around dir, with the latest answers in it.
func (d Desk) Open(dir string) *memory.Store {
	_ = Cards(d.StateDir, d.Config) // They stay queued, and the hooks and `serve` report the fault.
	return memory.For(d.StateDir, dir, d.Config.Secrets()...)
}

// Recall implements bridge.Memory, with as much as fits a phone.
func (d Desk) Recall(dir, words string) (string, bool, error) {
	store := d.Open(dir)
	return forPhone(recall.Recall(store, recall.Query(store, store.Root(), words)))
}

// Brief implements bridge.Memory.
func (d Desk) Brief(dir, path string) (string, bool, error) {
	store := d.Open(dir)
	return forPhone(recall.Brief(store, recall.Name(store, store.Root(), cmp.Or(path, "."))))
}

func forPhone(a recall.Answer, err error) (string, bool, error) {
	const most = 4
	for i, s := range a.Sections {
		a.Sections[i].Items = s.Items[:min(len(s.Items), most)]
	}
	return a.Text(), len(a.Sections) > 0, err
}

// How long a person waits for the model.
const (
	embedPatience   = 5 * time.Second
	narratePatience = 45 * time.Second
)

// Embed adds the query's vector, if the model has embeddings. With an error, the query is as it was.
func Embed(ctx context.Context, model *llm.Model, q *memory.Query) error {
	if model == nil || model.Embedder() == "" || q.Text == "" {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, embedPatience)
	defer cancel()
	vectors, err := model.Embed(ctx, q.Text)
	if err == nil {
		q.Vector = vectors[0]
	}
	return err
}

// Narrate returns the model's account of an answer's records, or "" if there is no model or no record.
func Narrate(ctx context.Context, model *llm.Model, store *memory.Store, question string, a recall.Answer) (string, error) {
	if model == nil || len(a.Sections) == 0 {
		return "", nil
	}
	var records []memory.Record
	for _, item := range a.Items() {
		r, err := store.Get(item.ID)
		if err != nil {
			return "", err
		}
		records = append(records, r)
	}
	ctx, cancel := context.WithTimeout(ctx, narratePatience)
	defer cancel()
	return model.Narrate(ctx, question, records)
}
