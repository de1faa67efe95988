package memory_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"beckon/internal/memory"
	"beckon/internal/test/fixture"
	"beckon/internal/test/testkit"
)

func TestFormat1OpensWhole(t *testing.T) {
	dir := fixture.Copy(t)
	store := memory.All(filepath.Join(dir, "laptop/state"))[0]
	var records []memory.Record
	testkit.Check(t, store.Each(func(r memory.Record) error { records = append(records, r); return nil }))
	want, err := os.ReadFile(filepath.Join(dir, "records.json"))
	testkit.Check(t, err)
	fixture.WantAll(t, want, records)

	for _, r := range records {
		hits, err := store.Search(memory.Query{Text: r.Decision})
		if err != nil || !slices.ContainsFunc(hits, func(h memory.Hit) bool { return h.ID == r.ID }) {
			t.Errorf("the index has lost %q: %v", r.Decision, err)
		}
	}
	if lacking, err := store.WithoutVector("embedder", len(records)); err != nil || len(lacking) == len(records) {
		t.Errorf("the embeddings are lost: %v", err)
	}
}
