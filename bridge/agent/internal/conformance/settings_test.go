package conformance

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"beckon/bridge/agent/claude"
	"beckon/bridge/agent/codex"
	"beckon/bridge/agent/gemini"
	"beckon/bridge/agent/install"
	"beckon/internal/sys/jsonedit"
	"beckon/internal/sys/userfile"
	"beckon/internal/test/testkit"
)

const theirs = `{
    "model":   "x",
    "hooks": {
        "Stop": [ {"matcher": "", "hooks": [{"type": "command", "command": "other hook claude"}]} ], "SessionEnd": []
    },
    "permissions": {"allow": ["Bash(ls:*)"], "deny": []},
    "n": 1.50e3, "s": "\u00e9 // \" /*"
}
`

// targets are those with a JSON file. No client is on PATH, so each plan is for the current version.
func targets(t testing.TB) []install.Target {
	t.Setenv("PATH", t.TempDir())
	return []install.Target{claude.Adapter().Target, codex.Adapter().Target, gemini.Adapter().Target}
}

func isValid(settings []byte) bool {
	return json.Valid(jsonedit.Uncommented(bytes.TrimPrefix(settings, []byte("\ufeff"))))
}

// onlyAdds reports whether every byte of before is still in after, in order.
func onlyAdds(before, after []byte) bool {
	for _, b := range after {
		if len(before) > 0 && before[0] == b {
			before = before[1:]
		}
	}
	return len(before) == 0
}

// meaning is what a client would read, less the empty lists and objects, which only the backup can bring back.
func meaning(t *testing.T, settings []byte) string {
	plain := jsonedit.Uncommented(bytes.TrimPrefix(settings, []byte("\ufeff")))
	var compact bytes.Buffer
	if len(bytes.TrimSpace(plain)) > 0 {
		testkit.Check(t, json.Compact(&compact, plain))
	}
	said, empty := compact.String(), regexp.MustCompile(`("(?:[^"\\]|\\.)*":)?(\{,*\}|\[,*\])`)
	for empty.MatchString(said) {
		said = empty.ReplaceAllString(said, "")
	}
	return strings.ReplaceAll(said, ",", "")
}

func TestAMissingHookBeforeCommandsIsSaidToTurnTheGuardOff(t *testing.T) {
	hooks := install.Hooks{Groups: []install.Group{{Event: "PreToolUse", Handlers: make([]install.Handler, 1)}}}
	fault, err := hooks.Fault([]byte("{}"))
	testkit.Check(t, err)
	testkit.Contains(t, fault, "PreToolUse, so neither the guard nor a rule can stop a command")
}

func FuzzSettings(f *testing.F) {
	executable, err := os.Executable()
	testkit.Check(f, err)
	all := targets(f)
	var editors []install.Editor
	for i, target := range all {
		editors = append(editors, target.Plan(f.Context(), executable).Settings)
		moved, err := target.Plan(f.Context(), "/old/beckon").Settings.Add([]byte(theirs))
		testkit.Check(f, err)
		for _, seed := range []string{
			theirs, string(moved), "\ufeff" + strings.ReplaceAll(theirs, "\n", "\r\n"), "", " \n", "{}", `{"a":1}`,
			`{"Hooks":{"stop":[]},"hooks":{},"hooks":{"Stop":[7]}}`,
			"// Mine.\n{ /* a */ \"hooks\": { // b\n\"SessionEnd\": [ /* c */ ] } // d\n} // e",
			"{\"a\":1 // One line.\n}", `{"hooks":null}`, `{"a":1,}`,
		} {
			f.Add([]byte(seed), uint8(i))
		}
	}
	f.Fuzz(func(t *testing.T, before []byte, which uint8) {
		target, editor := all[int(which)%len(all)], editors[int(which)%len(all)]
		after, err := editor.Add(before)
		if err != nil {
			return
		}
		again, err := editor.Add(after)
		if err != nil || !isValid(after) || !editor.Holds(after) || !bytes.Equal(again, after) {
			t.Fatalf("it became:\n%s\nand then (%v):\n%s", after, err, again)
		}
		if fault, _ := editor.Fault(after); fault != "" {
			t.Fatalf("%s, in:\n%s", fault, after)
		}
		removed, err := editor.Remove(after)
		if err != nil || !isValid(removed) || editor.Holds(removed) {
			t.Fatalf("removing gave (%v):\n%s", err, removed)
		}
		// It may have had something of beckon's.
		if editor.Holds(before) || regexp.MustCompile(`beckon|\\u00[4-7]`).Match(before) {
			return
		}
		if !onlyAdds(before, after) || meaning(t, removed) != meaning(t, before) {
			t.Fatalf("it became:\n%s\nand with no backup:\n%s", after, removed)
		}
		path := filepath.Join(t.TempDir(), "settings.json")
		testkit.Check(t, os.WriteFile(path, after, 0o600))
		testkit.Check(t, os.WriteFile(path+".beckon-backup", before, 0o600))
		t.Setenv("PATH", "")
		testkit.Check(t, target.Uninstall(t.Context(), install.Request{
			Path: path, StateDir: t.TempDir(), Apply: true, Out: new(bytes.Buffer),
		}))
		if left, err := os.ReadFile(path); err != nil || !bytes.Equal(left, before) {
			t.Fatalf("uninstall left (%v):\n%s", err, left)
		}
	})
}

func TestSettingsThatCannotBeEditedAreRefusedWithTheCause(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "settings.json")
	for _, target := range targets(t) {
		refusal := func(path string) string {
			return fmt.Sprint(target.Uninstall(t.Context(), install.Request{
				Path: path, StateDir: dir, Apply: true, Out: new(bytes.Buffer),
			}))
		}
		for cause, settings := range map[string]string{
			"UTF-16":                                "\xff\xfe{\x00}\x00",
			"line 3 has a } after a trailing comma": "{\n\"a\": 1,\n}",
			"line 1 has a comment":                  `{` + strings.Repeat(`/* "a" `, 100_000),
			"limit of 4 MiB":                        `{"a":"` + strings.Repeat("x", 4<<20) + `"}`,
			"max depth":                             `{"a":` + strings.Repeat("[", 1<<20),
			"more than 100 events":                  `{"hooks":{` + strings.Repeat(`"a":[],`, 100) + `"b":[]}}`,
		} {
			testkit.Check(t, os.WriteFile(path, []byte(settings), 0o600))
			testkit.Contains(t, refusal(path), path, cause)
		}
		testkit.Contains(t, refusal(dir), "not a regular file")
	}
}

func TestOnlyClaudeCodeReadsSettingsWithAByteOrderMark(t *testing.T) {
	for _, target := range targets(t) {
		editor := target.Plan(t.Context(), "/bin/beckon").Settings
		installed, err := editor.Add([]byte("\ufeff{}"))
		testkit.Check(t, err)
		_, err = editor.Fault(installed)
		if strings.Contains(fmt.Sprint(err), "byte-order mark") == (target.Name == "claude") {
			t.Errorf("%s: %v", target.Name, err)
		}
	}
}

// installed returns the request by which beckon was put in Claude Code's settings, with its state in a folder of
// this name.
func installed(t *testing.T, stateName string) (install.Target, install.Request) {
	target, dir := targets(t)[0], t.TempDir()
	r := install.Request{
		Path: filepath.Join(dir, "settings.json"), StateDir: filepath.Join(dir, stateName), Apply: true,
		Out: new(bytes.Buffer),
	}
	settings, err := target.Plan(t.Context(), "/bin/beckon").Settings.Add(nil)
	testkit.Check(t, err)
	testkit.Check(t, userfile.Write(r.Path, settings))
	record := fmt.Sprintf("%s-%.6x", target.Name, sha256.Sum256([]byte(r.Path)))
	testkit.Check(t, userfile.Write(filepath.Join(r.StateDir, "installed", record), []byte(r.Path)))
	return target, r
}

func TestAnUninstallThatFailsLeavesTheHooksOnRecord(t *testing.T) {
	target, r := installed(t, "state")
	blocker := r.Path + install.BackupSuffix
	testkit.Check(t, os.Mkdir(blocker, 0o700))
	testkit.Contains(t, fmt.Sprint(target.Uninstall(t.Context(), r)), "back up the settings")
	if len(target.Recorded(r.StateDir)) != 1 {
		t.Error("the record is gone, though the hooks are not")
	}
	testkit.Check(t, os.Remove(blocker))
	testkit.Check(t, target.Uninstall(t.Context(), r))
	if left := target.Recorded(r.StateDir); len(left) > 0 {
		t.Errorf("still on record: %q", left)
	}
}

func TestRecordsAreFoundInAStateFolderWhoseNameLooksLikeAPattern(t *testing.T) {
	target, r := installed(t, "state [old]")
	if got := target.Recorded(r.StateDir); len(got) != 1 || got[0] != r.Path {
		t.Errorf("got %q", got)
	}
}
