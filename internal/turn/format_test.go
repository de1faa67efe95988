package turn

import (
	"os"
	"slices"
	"testing"

	"github.com/fxamacker/cbor/v2"

	"beckon/detect/scope"
	"beckon/internal/test/fixture"
	"beckon/internal/test/testkit"
)

// wantWhole returns what the files hold, and fails on any field that has no place in a T.
func wantWhole[T any](t *testing.T, pattern string) (values []T) {
	strict, err := cbor.DecOptions{ExtraReturnErrors: cbor.ExtraDecErrorUnknownField}.DecMode()
	testkit.Check(t, err)
	for _, path := range fixture.Paths(t, pattern) {
		data, err := os.ReadFile(path)
		testkit.Check(t, err)
		testkit.Check(t, strict.Unmarshal(data[1:], new(T)))
		value, err := load[T](path)
		testkit.Check(t, err)
		values = append(values, value)
	}
	return values
}

func TestFormat1OpensWhole(t *testing.T) {
	fixture.WantWholeLines[Write](t, "writes.jsonl")
	fixture.WantWholeLines[Write](t, "sessions/*/turn/writes.jsonl")
	wantWhole[indexStamp](t, "trees/*/stamp")
	hooked, unhooked := wantWhole[Turn](t, "sessions/*/turn/baseline")[0], wantWhole[Turn](t, "trees/*/baseline")[0]
	if !slices.Contains(hooked.Request, "Now make the tests pass") || len(hooked.Kept) != 1 ||
		!slices.Equal(unhooked.Request, []string{"Tidy"}) {
		t.Errorf("the turns are %+v and %+v", hooked, unhooked)
	}
	if index := wantWhole[scope.Index](t, "trees/*/index")[0]; len(index.Commits) != 1 {
		t.Errorf("the index is %+v", index)
	}
	if copies := wantWhole[string](t, "sessions/*/turn/copies/*"); !slices.Contains(copies, "not yet committed\n") {
		t.Errorf("the copies are %q", copies)
	}
}
