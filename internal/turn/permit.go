package turn

import (
	"context"
	"slices"
	"strings"
	"time"

	"beckon/detect/scope"
	"beckon/detect/shell"
)

// Permit accepts what a call did, because the owner was asked and allowed it. The call must have been recorded.
// It ran in dir, some time after a past moment.
func (t *Turn) Permit(ctx context.Context, call shell.Call, dir string, after time.Time) {
	w, writes := WriteOf([]shell.Call{call}, dir, after, t.store.config.Secrets()...)
	if !writes {
		return
	}
	var files []scope.File
	if w.None() {
		files = t.CheckEdits(ctx, w.Edited)
	} else {
		files = t.Check(ctx, t.Writes()).Files
	}
	its := t.claimsOf([]Write{w})
	shown := wordSums(call.Input + "\n" + call.New)
	for _, f := range files {
		claim := its.on(candidate{path: f.Path, blob: "unknown"})
		// The owner saw what a command names, or says in so many words, but not all that it might do.
		isLoss := w.Resets && strings.Contains(f.Reason, scope.DiscardsWork)
		if claim < likely && !isLoss && !its.spells(f.Path) && !its.hasGlobFor(f.Path) {
			continue
		}
		seals := slices.DeleteFunc(slices.Concat(f.Seals, f.Doubts), func(seal string) bool {
			_, name, isDependency := strings.Cut(seal, scope.NewDependency)
			return isDependency && !hasAll(shown, wordSums(name[strings.LastIndexAny(name, "/:")+1:]))
		})
		t.keep(seals)
		if claim == certain && !slices.Contains(t.Permitted, f.Path) {
			t.Permitted = append(t.Permitted, f.Path)
		}
	}
}

// keep accepts some risks for the rest of the session.
func (t *Turn) keep(seals []string) {
	const most = 500
	t.Kept = append(t.Kept, seals...)
	t.Kept = t.Kept[max(0, len(t.Kept)-most):]
}
