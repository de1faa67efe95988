package conformance

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"beckon/cards"
	"beckon/internal/state"
	"beckon/internal/test/testkit"
)

const allowed = `"behavior":"allow"`

func (d desk) edit(name string) string {
	return callOf("Edit", fmt.Sprintf(`{"file_path":%q,"old_string":"a","new_string":"b"}`, d.repo.Path(name)))
}

// grantOn opens a dialog, and taps a button on its card.
func (d desk) grantOn(call, label string, onCard ...string) {
	d.T.Helper()
	d.claude("UserPromptSubmit", `"prompt":"Add a cart"`)
	d.serve()
	hook := d.begin("claude", d.event("PermissionRequest", call))
	d.dm.Tap(d.dm.Await(onCard...), label)
	testkit.Contains(d.T, d.outputOf(hook), allowed)
}

// wantAsked checks that a dialog is left to the owner. With nobody at the terminal and no hold, its hook ends at once.
func (d desk) wantAsked(call string) {
	d.T.Helper()
	testkit.Lacks(d.T, d.with("CLAUDE_CODE_SESSION_ATTENDED=0").claude("PermissionRequest", call), allowed)
}

func TestOneTapAllowsTheSessionsOrdinaryEdits(t *testing.T) {
	d := newDesk(t, `hold = "0s"`)
	d.grantOn(d.edit("cart.go"), "Allow edits in this repository", "cart.go", "all edits in shop-api for this session")

	testkit.Contains(t, d.claude("PermissionRequest", d.edit("src/tax.go")), allowed)
	d.wantAsked(d.edit(".env"))
	d.wantAsked(d.edit("../outside.go"))
	d.wantAsked(d.edit("tax.go") + `,"permission_mode":"plan"`)
	d.wantAsked(d.edit("tax.go") + `,"session_id":"s2"`)
	d.wantAsked(bash("touch tax.go"))

	patch := func(lines string) string {
		call := callOf("apply_patch", fmt.Sprintf(`{"command":%q}`, "*** Begin Patch\n"+lines+"*** End Patch\n"))
		return d.Feed(d.event("PermissionRequest", call), "hook", "codex").Stdout
	}
	const update = "*** Update File: tax.go\n@@\n-a\n+b\n"
	testkit.Contains(t, patch(update), allowed)
	for _, more := range []string{"*** Add File: .env\n+A=1\n", " *** Add File: .env\n+A=1\n", "*** Move to: ../a\n"} {
		testkit.Lacks(t, patch(update+more), allowed)
	}

	testkit.Check(t, d.store().Update(func(tx *cards.Tx) error {
		_, err := tx.TakeBackGrants("s1", "Telegram")
		return err
	}))
	d.wantAsked(d.edit("tax.go"))
}

func TestAPlanCanBeApprovedWithItsEditsButNotTheNextPlan(t *testing.T) {
	d := newDesk(t, `hold = "0s"`)
	plan := callOf("ExitPlanMode", `{"plan":"1. Add a cart."}`) + `,"permission_mode":"plan"`
	d.grantOn(plan, "Allow edits in this repository", "Add a cart.")
	testkit.Contains(t, d.claude("PermissionRequest", d.edit("cart.go")), allowed)
	d.wantAsked(plan)
}

func TestOneTapAllowsCommandsOfThatKindUntilTheSessionEnds(t *testing.T) {
	d := newDesk(t, `hold = "0s"`)
	d.grantOn(bash("go test ./cart"), "Allow commands like this", "go test ./cart", "begins “go test”, has no flags")

	testkit.Contains(t, d.claude("PermissionRequest", bash("go test ./...")), allowed)
	d.wantAsked(bash("go test ./... && ls"))
	d.wantAsked(callOf("Bash", `{"command":"go test ./...","dangerouslyDisableSandbox":true}`))
	d.wantAsked(d.edit("cart.go"))
	d.claude("SessionEnd", `"reason":"other"`)
	d.wantAsked(bash("go test ./..."))
}

func TestASessionReadsItsOwnInboxAndNoOther(t *testing.T) {
	d := newDesk(t, `hold = "0s"`)
	folder := state.Dir(filepath.Join(d.Beckon, "state"))
	own := folder.Inbox("s1")
	read := func(path string) string { return callOf("Read", fmt.Sprintf(`{"file_path":%q}`, path)) }
	testkit.Check(t, os.MkdirAll(own, 0o700))
	testkit.Check(t, os.Symlink(d.repo.Path("notes.txt"), own+"/link.png"))
	defer os.Remove(own + "/link.png")

	testkit.Contains(t, d.claude("PermissionRequest", read(own+"/a.png")), allowed)
	for _, path := range []string{folder.Inbox("s10") + "/a.png", own + "/../s2/a.png", own + "/link.png", "a.png"} {
		d.wantAsked(read(path))
	}
	d.wantAsked(callOf("Write", fmt.Sprintf(`{"file_path":%q,"content":"a"}`, own+"/a.png")))
}
