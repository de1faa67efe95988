package transcript_test

import (
	"path/filepath"
	"testing"

	"beckon/bridge/agent/registry"
	"beckon/internal/test/testkit"
)

// The files were written by OpenCode 2.2.5. In opencode-both.db, it took over a database of 1.19.5.
func TestOpenCode2sDatabaseAndExportAgree(t *testing.T) {
	export, err := registry.OpenSession("testdata/opencode2.json", "")
	testkit.Check(t, err)
	if export.Dir != "/home/dev/proj" {
		t.Errorf("got %+v", export)
	}
	for _, r := range []reading{read(t, export), open(t, "testdata/opencode-both.db", export.ID)} {
		r.is(t, 0, "prompt Make it pass", "calls [shell echo no >&2; exit 3 failed 3]",
			"calls [other failed]", "unrun touch x",
			"calls [edit app.txt absent > two failed]", "calls [edit app.txt one > two]", "stop Done.")
	}
}

func TestWhatOpenCode2HasCopiedIsReadOnce(t *testing.T) {
	path, err := filepath.Abs("testdata/opencode-both.db")
	testkit.Check(t, err)
	account(t, nil)
	t.Setenv("OPENCODE_DB", path)
	find(t, "opencode", 3)

	const ofV1, fork = "ses_d35763158ffeJKFfXUDXaWaX6l", "ses_d35751292ffeGGCqIYpfd3CMvh"
	open(t, path, ofV1).is(t, 0, "prompt Check", "calls [shell echo no >&2; exit 1 failed 1]", "stop Done.")
	open(t, path, fork).is(t, 0, "prompt Show the file", "calls [shell cat app.txt]", "stop Done.")
}

func TestOpenCode2sDialogsAndMailAreNoPrompts(t *testing.T) {
	open(t, "testdata/opencode2.db", "ses_d3578c07fffeETLlQlecjvLOsL").is(t, 0,
		"prompt Pick a database",
		`calls [shell /usr/local/bin/beckon ask "Which database?" --option 'pg|Postgres|needs a server' `+
			`--option 'lite|SQLite|one file' --default pg]`,
		"stop I will wait.", "stop SQLite it is.",
		"prompt Make the file", "unrun echo yes > made.txt", "calls [shell echo yes > made.txt]", "stop Made it.",
		"prompt Plan the cache", "calls [shell echo at the desk]", "calls [other]", "answer Which store? Memory Disk",
		"calls [other]", "stop Planned.")
}
