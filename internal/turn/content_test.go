package turn_test

import "testing"

// A partial clone lacks old content, and beckon never fetches it.
func TestContentThatTheCloneLacksIsNamedAsThat(t *testing.T) {
	s := sessionIn(smallRepo(t), t.TempDir(), "s1")
	s.begin("Add roses to guide.md")
	s.Sh(`rm -f .git/objects/$(git rev-parse HEAD:docs/guide.md | sed 's|..|&/|')`)
	s.edit("docs/guide.md", "# Guide\n\nPlant roses.\n")
	s.wantGap("docs/guide.md (not in this clone)")
}
