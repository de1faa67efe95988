package examples

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"beckon/bridge/agent/install"
	"beckon/cards"
	"beckon/internal/test/testkit"
)

type hookFile struct{ Hooks map[string][]install.Group }

func pluginHooks(t *testing.T) map[string][]install.Group {
	source, err := os.ReadFile("claude-plugin/hooks/hooks.json")
	testkit.Check(t, err)
	return testkit.Decode[hookFile](t, string(source)).Hooks
}

// diagnosis is the output of `beckon doctor --json`.
type diagnosis struct {
	Checks []struct {
		Name, Detail, Fix string
		OK                bool
	}
}

func eventPayload(event, fields string) string {
	return fmt.Sprintf(`{"session_id":"s1","prompt_id":"p1","hook_event_name":%q%s}`, event, fields)
}

// viaPlugin runs the plugin's hook as the client does.
func viaPlugin(t *testing.T, h *testkit.Home, event, fields string) string {
	t.Helper()
	cmd := h.Command("/bin/sh", "-c", pluginHooks(t)[event][0].Handlers[0].Command)
	cmd.Stdin = strings.NewReader(eventPayload(event, fields))
	output, err := cmd.CombinedOutput()
	testkit.Check(t, err)
	return string(output)
}

func TestThePluginHasTheHooksThatInstallWrites(t *testing.T) {
	h := testkit.NewHome(t, "")
	h.Run("install", "claude", "--yes")
	installed, plugin := testkit.Decode[hookFile](t, h.Read(".claude/settings.json")).Hooks, pluginHooks(t)
	for _, groups := range installed {
		groups[0].Handlers[0].Command, groups[0].Handlers[0].Args = "", nil
	}
	for event, groups := range plugin {
		testkit.Contains(t, groups[0].Handlers[0].Command,
			"export BECKON_PLUGIN=1; command -v beckon >/dev/null && exec beckon hook claude; ")
		groups[0].Handlers[0].Command = ""
		if fmt.Sprint(groups) != fmt.Sprint(installed[event]) {
			t.Errorf("%s has %+v, but install writes %+v", event, groups, installed[event])
		}
	}
	if got, want := slices.Sorted(maps.Keys(plugin)), slices.Sorted(maps.Keys(installed)); !slices.Equal(got, want) {
		t.Errorf("its events are %v, but install writes %v", got, want)
	}
}

func TestWithoutBeckonThePluginOnlySaysSoAtTheStart(t *testing.T) {
	h := testkit.NewHome(t, "").With("PATH=/usr/bin:/bin")
	for event := range pluginHooks(t) {
		output := viaPlugin(t, h, event, "")
		if event == "SessionStart" {
			testkit.Contains(t, testkit.Decode[map[string]string](t, output)["systemMessage"], "not on PATH")
		} else if output != "" {
			t.Errorf("%s printed %q", event, output)
		}
	}
}

func TestBothHooksCountAStepOnceAndEitherCanBeRemoved(t *testing.T) {
	const failure = `,"tool_calls":[{"tool_name":"Bash","tool_input":{"command":"make"},` +
		`"tool_response":"Exit code 2\nerror: no x"}]`
	// Each letter is a hook that runs for the step: the plugin's or the settings'.
	said := func(steps ...string) (outputs []string) {
		h := testkit.NewHome(t, "")
		for i, hooks := range steps {
			output, fields := "", failure
			if len(hooks) == 1 {
				// Real calls have ids. With both hooks, even that is not needed.
				fields += fmt.Sprintf(`,"number":%d`, i)
			}
			for _, hook := range hooks {
				if hook == 'p' {
					output += viaPlugin(t, h, "PostToolBatch", fields)
				} else {
					output += h.Feed(eventPayload("PostToolBatch", fields), "hook", "claude").Stdout
				}
			}
			outputs = append(outputs, output)
		}
		return outputs
	}
	want := said("s", "s", "s", "s", "s")
	testkit.Contains(t, want[2], "looks like a loop")
	for _, steps := range []string{"p p p p p", "ps sp sp ps ps", "sp sp p p p", "ps ps s s sp"} {
		if got := said(strings.Fields(steps)...); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", steps, got, want)
		}
	}
}

func TestThePluginAllowsAPlainAskAndNothingElse(t *testing.T) {
	// With no chat, such a dialog is left to the client.
	h := testkit.NewHome(t, "").With("CLAUDE_CODE_SESSION_ATTENDED=0")
	request := func(command string) string {
		return fmt.Sprintf(`,"tool_name":"Bash","tool_input":{"command":%q}`, command)
	}
	for _, command := range []string{
		`beckon ask "Why?" --option 'a|$(b)|c' \` + "\n --default a", testkit.Binary(t) + " show k7f2",
	} {
		testkit.Contains(t, viaPlugin(t, h, "PermissionRequest", request(command)), `"behavior":"allow"`)
	}
	for _, command := range []string{
		"beckon answer k7f2 yes", "./beckon ask x", "beckon", "beckon ask x; ls", "beckon ask x && ls",
		"beckon ask x | sh", "beckon ask x\nls", "beckon ask x &",
		"beckon ask x > out", `beckon ask "$(ls)"`, "beckon ask `ls`", "beckon ask <(ls)", `beckon ask "$TOKEN"`,
		"beckon ask *", "PATH=. beckon ask x",
		"beckon ask x # \\\nls", "beckon ask 'x", "(beckon ask x)",
	} {
		if output := viaPlugin(t, h, "PermissionRequest", request(command)); output != "" {
			t.Errorf("%q got %s", command, output)
		}
	}
	testkit.Lacks(t, viaPlugin(t, h, "PermissionRequest",
		`,"tool_name":"Bash","tool_input":{"command":"beckon ask x","dangerouslyDisableSandbox":true}`), "allow")
	testkit.Lacks(t, h.Feed(eventPayload("PermissionRequest", request("beckon ask y")), "hook", "claude").Stdout,
		"allow")
	if open := testkit.Decode[[]cards.Card](t, h.Run("list", "--json")); len(open) > 0 {
		t.Errorf("cards were raised: %+v", open)
	}
}

func TestDoctorKnowsThePlugin(t *testing.T) {
	h := testkit.NewHome(t, "")
	hookChecks := func(h *testkit.Home) (found string) {
		for _, c := range testkit.Decode[diagnosis](t, h.Feed("", "doctor", "claude", "--json").Stdout).Checks {
			if c.Name == "plugin" || c.Name == "hooks" {
				found += fmt.Sprintln(c.Name, c.OK, c.Detail)
			}
		}
		return found
	}
	h.Write(".claude/settings.json", "\ufeff"+`{"enabledPlugins":{"beckon@beckon":true}}`)
	testkit.Contains(t, hookChecks(h), "plugin true")
	testkit.Lacks(t, hookChecks(h), "hooks false")
	testkit.Contains(t, hookChecks(h.With("PATH=/usr/bin:/bin")), "plugin false", "not on PATH")
	testkit.Contains(t, hookChecks(h.With("PATH="+filepath.Dir(h.Write("old/beckon", "#!/bin/sh\n")))), "plugin false",
		"another version")

	h.Write("shop-api/.claude/settings.local.json", `{"enabledPlugins":{"beckon@beckon":false}}`)
	testkit.Contains(t, hookChecks(h), "hooks false")
	h.Write("shop-api/.claude/settings.local.json", `{"disableAllHooks":true}`)
	testkit.Contains(t, hookChecks(h), "plugin false", "switches all hooks off")
	h.Write("shop-api/.claude/settings.local.json", `{}`)
	h.Run("install", "claude", "--yes")
	testkit.Contains(t, hookChecks(h), "plugin true", "hooks true")
}
