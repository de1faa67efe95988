package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"beckon/internal/test/testkit"
)

const settingsFile = ".claude/settings.json"

// onlyAdds reports whether every byte of before is still in after, in order.
func onlyAdds(before, after string) bool {
	for i := range len(after) {
		if before != "" && before[0] == after[i] {
			before = before[1:]
		}
	}
	return before == ""
}

const theirs = `{
    "model":   "x",
    "hooks": {
        "Stop": [ {"matcher": "", "hooks": [{"type": "command", "command": "other hook claude"}]} ]
    },
    "permissions": {"allow": ["Bash(ls:*)"], "deny": []},
    "n": 1.50e3, "s": "\u00e9"
}
`

func TestInstallLeavesEveryOtherByteAndUninstallRestoresThem(t *testing.T) {
	for name, before := range map[string]string{
		"indented":        theirs,
		"Windows":         "\ufeff" + strings.ReplaceAll(theirs, "\n", "\r\n"),
		"one line":        `{"model":"x"}`,
		"empty parts":     "{\n\t\"hooks\": { \"Stop\": [] },\n\t\"permissions\": {}\n}",
		"has our rule":    `{"permissions":{"allow":["Bash(beckon ask:*)"]}}`,
		"an empty object": "{}\n",
	} {
		t.Run(name, func(t *testing.T) {
			h := testkit.NewHome(t, "")
			h.Write(settingsFile, before)
			testkit.Contains(t, h.Run("install", "claude"), "PostToolBatch", "--yes")
			if h.Read(settingsFile) != before {
				t.Fatal("changed without --yes")
			}
			testkit.Contains(t, h.Run("install", "claude", "--yes"), "self-test")
			after := h.Read(settingsFile)
			if !onlyAdds(before, after) || !json.Valid([]byte(strings.TrimPrefix(after, "\ufeff"))) {
				t.Errorf("got:\n%s", after)
			}
			h.Run("install", "claude", "--yes")
			if h.Read(settingsFile) != after || h.Read(settingsFile+".beckon-backup") != before {
				t.Error("a second run changed the settings or the backup")
			}
			h.Run("uninstall", "claude", "--yes")
			if h.Read(settingsFile) != before {
				t.Errorf("uninstall left:\n%s", h.Read(settingsFile))
			}
		})
	}
}

func TestUninstallKeepsWhatChangedSinceInstall(t *testing.T) {
	h := testkit.NewHome(t, "")
	h.Write(settingsFile, theirs)
	h.Run("install", "claude", "--yes")
	h.Write(settingsFile, strings.Replace(h.Read(settingsFile), `"x"`, `"y"`, 1))
	h.Run("uninstall", "claude", "--yes")
	if h.Read(settingsFile) != strings.Replace(theirs, `"x"`, `"y"`, 1) {
		t.Errorf("uninstall left:\n%s", h.Read(settingsFile))
	}
}

func TestInstallReplacesAMovedBinaryAndAllowsOnlyAskAndShow(t *testing.T) {
	h := testkit.NewHome(t, "")
	h.Run("install", "claude", "--project", "--yes")
	const local = "shop-api/.claude/settings.local.json"
	fresh := h.Read(local)
	h.Write(local, strings.ReplaceAll(fresh, testkit.Binary(t), "/old/beckon"))
	h.Run("install", "claude", "--project", "--yes")

	got := testkit.Decode[struct{ Permissions struct{ Allow []string } }](t, h.Read(local)).Permissions.Allow
	binary := testkit.Binary(t)
	const rules = "Bash(@ ask:*) Bash(@ show:*) Bash(@ send:*)"
	want := strings.ReplaceAll(rules, "@", "beckon") + " " + strings.ReplaceAll(rules, "@", binary)
	if strings.Join(got, " ") != want || strings.Count(h.Read(local), binary) != strings.Count(fresh, binary) {
		t.Errorf("got:\n%s", h.Read(local))
	}
	testkit.Lacks(t, h.Read(local), "/old/")
}

func TestInstallWritesThroughASymlinkAndKeepsTheMode(t *testing.T) {
	h := testkit.NewHome(t, "")
	target, link := h.Write("dotfiles/claude.json", theirs), filepath.Join(h.Dir, "link.json")
	testkit.Check(t, os.Chmod(target, 0o640))
	testkit.Check(t, os.Symlink("dotfiles/claude.json", link))
	h.Run("install", "claude", "--settings", link, "--yes")
	testkit.Contains(t, h.Read("dotfiles/claude.json"), "PostToolBatch")
	if info, _ := os.Stat(target); info.Mode().Perm() != 0o640 {
		t.Errorf("the mode became %v", info.Mode())
	}
	if _, err := os.Readlink(link); err != nil {
		t.Errorf("the link was replaced: %v", err)
	}
}

func TestAMalformedSettingsFileIsRefused(t *testing.T) {
	h := testkit.NewHome(t, "")
	for _, before := range []string{
		`{"a":`, `{"a":1,}`, "// mine\n{}", "[]", `{"hooks":[]}`,
		`{"hooks":{"Stop":{}}}`, `{"permissions":{"allow":"all"}}`,
	} {
		path := h.Write(settingsFile, before)
		testkit.Contains(t, h.Refuse("install", "claude", "--yes"), path, "malformed")
		if h.Read(settingsFile) != before {
			t.Errorf("%s was changed", before)
		}
	}
}

func TestOnlyEventsThatTheClientKnowsAreRegistered(t *testing.T) {
	h := testkit.NewHome(t, "")
	install := func(version string) string {
		h.Write("bin/claude", "#!/bin/sh\necho '"+version+" (Claude Code)'\n")
		h.Run("install", "claude", "--yes")
		return h.Read(settingsFile)
	}
	h = h.With("PATH=" + filepath.Join(h.Dir, "bin") + ":/bin")
	testkit.Lacks(t, install("2.1.300"), "Interrupt", `"PostToolUse"`, `beckon hook claude"`)
	testkit.Contains(t, install("2.1.358"), "Interrupt", "PostToolBatch", "asyncRewake")

	h.Write("bin/claude", "#!/bin/sh\necho '2.1.195 (Claude Code)'\n")
	testkit.Contains(t, h.Refuse("install", "claude", "--yes"), "2.1.195 is too old", "update it")
	testkit.Contains(t, h.Feed("", "doctor", "claude").Stdout, "2.1.195 is too old")
	h.Run("uninstall", "claude", "--yes")
}

func TestATemporaryBinaryIsNotInstalled(t *testing.T) {
	h := testkit.NewHome(t, "")
	inTemp := h.With("TMPDIR=" + filepath.Dir(testkit.Binary(t)))
	testkit.Contains(t, inTemp.Refuse("install", "claude", "--yes"), "temporary build")
}
