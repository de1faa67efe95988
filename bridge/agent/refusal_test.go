package agent

import (
	"testing"

	"beckon/config"
	"beckon/detect"
	"beckon/internal/test/testkit"
)

func TestWordsThatRefuseACallAreTheOwners(t *testing.T) {
	r := begin(t, config.Hint)
	r.in.Dir = testkit.NewRepo(t).Dir
	r.says("Add the column to the orders table")
	refused := r.in
	refused.Moment, refused.Results = Called, []Result{{Refused: true, Said: "Never touch migrations/"}}
	testkit.Check(t, r.Handle(refused, func(_ Output, fault error) error { return fault }))

	edit := detect.Event{Tool: detect.Edit, Path: r.in.Dir + "/migrations/001.sql", Input: "edit", New: "ALTER"}
	testkit.Contains(t, r.at(Called, edit).Context, "Never touch migrations/")
}
