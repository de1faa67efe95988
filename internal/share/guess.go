package share

import (
	"context"
	"slices"
	"strings"
)

// Guess returns the one file of the repository that an inexact path can mean, or else that path. It overlooks letter
// case, the folders in front, and a line number after a colon.
func (b Bounds) Guess(ctx context.Context, typed string) string {
	if b.repo.Root == "" {
		return typed
	}
	end, _, _ := strings.Cut(strings.ToLower(typed), ":")
	names, _ := b.repo.Names(ctx) // Without them, there is no guess.
	names = slices.DeleteFunc(names, func(name string) bool {
		return !strings.HasSuffix("/"+strings.ToLower(name), "/"+end)
	})
	if len(slices.Compact(names)) != 1 {
		return typed
	}
	return names[0]
}
