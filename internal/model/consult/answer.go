package consult

import (
	"context"
	"time"

	"beckon/internal/memory"
	"beckon/internal/memory/recall"
	"beckon/internal/model/llm"
)

// How long a person waits for the model.
const (
	embedTimeout   = 5 * time.Second
	narrateTimeout = 45 * time.Second
)

// Embed adds the query's vector, if the model has embeddings. With an error, the query is as it was.
func Embed(ctx context.Context, model *llm.Model, q *memory.Query) error {
	if model == nil || model.Embedder() == "" || q.Text == "" {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, embedTimeout)
	defer cancel()
	vectors, err := model.Embed(ctx, q.Text)
	if err == nil {
		q.Vector = vectors[0]
	}
	return err
}

// Narrate returns the model's account of an answer's records, or "" if there is no model or no record.
func Narrate(
	ctx context.Context, model *llm.Model, store *memory.Store, question string, a recall.Answer,
) (string, error) {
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
	ctx, cancel := context.WithTimeout(ctx, narrateTimeout)
	defer cancel()
	return model.Narrate(ctx, question, records)
}
