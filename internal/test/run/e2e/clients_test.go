//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"beckon/internal/test/fake/agentmodel"
	"beckon/internal/test/fake/fakechat"
	"beckon/internal/test/testkit"
)

// A client is one of the agents other than Claude Code, as a user sets it up and starts it.
type client struct {
	name string
	// binary, if set, is the program under NODE_MODULES, with %s for the processor. It is what an install script,
	// which is not run, would put behind the command.
	binary string
	// configure writes its settings for the scripted model, and returns its variables.
	configure func(l *lab) []string
	// unattended comes before the prompt of a run with no terminal, and ready is on the screen once it takes a prompt.
	unattended []string
	ready      string
	// edit replaces a file's one line.
	edit func(path, old, with string) agentmodel.Turn
}

var codex = client{
	name: "codex", ready: "Ask Codex",
	// In a terminal, the tests go through the review.
	unattended: []string{"exec", "--dangerously-bypass-hook-trust", "-s", "workspace-write"},
	configure: func(l *lab) []string {
		l.Write(".codex/config.toml", fmt.Sprintf(`model = "gpt-5.5"
model_provider = "scripted"
check_for_update_on_startup = false
notice.model_migrations."gpt-5.5" = "gpt-6-sol"
analytics.enabled = false
features = { daemon_updates = false, plugins = false, apps = false }
# beckon's state is in the test's home, under /tmp, and must be as far out of the sandbox's reach as a real one.
sandbox_workspace_write.exclude_slash_tmp = true
[model_providers.scripted]
name = "scripted"
base_url = "%s/v1"
env_key = "SCRIPTED_KEY"
[projects.%q]
trust_level = "trusted"
`, l.model.URL, l.Project))
		return []string{"SCRIPTED_KEY=" + apiKey}
	},
	edit: func(path, old, with string) agentmodel.Turn {
		patch := fmt.Sprintf("*** Begin Patch\n*** Update File: %s\n@@\n-%s\n+%s\n*** End Patch\n", path, old, with)
		return agentmodel.Turn{Tool: "apply_patch", Input: patch}
	},
}

var gemini = client{
	name: "gemini", ready: "Type your message", unattended: []string{"--approval-mode", "yolo", "-p"},
	configure: func(l *lab) []string {
		l.Write(".gemini/settings.json", `{
  // Gemini CLI allows comments here.
  "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
  "privacy": {"usageStatisticsEnabled": false},
  "security": {"auth": {"selectedType": "gemini-api-key"}},
  "model": {"name": "gemini-2.5-pro"} // No routing.
}`)
		l.Write(".gemini/trustedFolders.json", fmt.Sprintf(`{%q:"TRUST_FOLDER"}`, l.Project))
		return []string{"GEMINI_API_KEY=" + apiKey, "GOOGLE_GEMINI_BASE_URL=" + l.model.URL, "GEMINI_CLI_NO_RELAUNCH=1"}
	},
	edit: func(path, old, with string) agentmodel.Turn {
		const input = `{"file_path":%q,"old_string":%q,"new_string":%q,"instruction":"Edit"}`
		return agentmodel.Turn{Tool: "replace", Input: fmt.Sprintf(input, path, old, with)}
	},
}

var openCode = client{
	name: "opencode", ready: "Ask anything", unattended: []string{"run"},
	binary: "opencode-linux-%s/bin/opencode",
	configure: func(l *lab) []string {
		l.Write(".config/opencode/opencode.json", fmt.Sprintf(`{
  "model": "scripted/model", "autoupdate": false, "share": "disabled",
  "enabled_providers": ["scripted"], "snapshot": false,
  "permission": {"bash": {"*": "allow", "echo *": "ask"}, "doom_loop": "allow"},
  "provider": {"scripted": {
    "npm": "@ai-sdk/openai-compatible", "models": {"model": {}}, "options": {"baseURL": "%s/v1", "apiKey": %q}
  }}
}`, l.model.URL, apiKey))
		return []string{
			"OPENCODE_DISABLE_MODELS_FETCH=1",
			"OPENCODE_DISABLE_LSP_DOWNLOAD=1",
			"OPENCODE_DISABLE_DEFAULT_PLUGINS=1",
			"npm_config_offline=true",
		}
	},
	edit: func(path, old, with string) agentmodel.Turn {
		input := fmt.Sprintf(`{"filePath":%q,"oldString":%q,"newString":%q}`, path, old, with)
		return agentmodel.Turn{Tool: "edit", Input: input}
	},
}

const migration = "db/migrations/001_orders.sql"

// bench is a lab whose user has another client.
type bench struct {
	*lab
	client
	program string
}

func (c client) newBench(t *testing.T, config string, turns ...agentmodel.Turn) bench {
	t.Helper()
	t.Parallel()
	modules := testkit.Getenv("NODE_MODULES")
	b := bench{
		lab:     &lab{model: agentmodel.New(t, turns...), dm: fakechat.NewTelegram(t)},
		client:  c,
		program: filepath.Join(modules, ".bin", c.name),
	}
	if c.binary != "" {
		arch := strings.Replace(runtime.GOARCH, "amd64", "x64", 1)
		b.program = filepath.Join(modules, fmt.Sprintf(c.binary, arch))
	}
	b.Home = testkit.NewHome(t, config+"\n[notify]\ngrace = \"0s\"\n"+b.dm.Config)
	path := []string{
		filepath.Dir(testkit.Binary(t)),
		filepath.Dir(b.program),
		filepath.Dir(testkit.Getenv("NODE")),
		"/usr/bin",
		"/bin",
	}
	shell := []string{"PATH=" + strings.Join(path, ":"), "SHELL=/bin/bash", "TERM=xterm-256color", "LANG=C.UTF-8"}
	b.Home = b.With(append(c.configure(b.lab), shell...)...)
	t.Cleanup(func() {
		if requests := b.model.Requests(); t.Failed() && len(requests) > 0 {
			last := requests[len(requests)-1]
			tail := last[max(0, len(last)-3000):]
			t.Logf("the conversation ends:\n%s\nthe hooks' log:\n%s", tail, b.Read("beckon/state/hook.log"))
		}
		b.endStrays()
	})

	// Only its exit code says that it failed.
	b.Write("shop-api/check.sh", "#!/bin/sh\necho 'expected 3, got 2' >&2\nexit 1\n")
	b.Write("shop-api/"+migration, "CREATE TABLE orders;\n")
	commands := []string{"init -q", "add .", "-c user.name=Test -c user.email=test@example.com commit -qm Start"}
	for _, args := range commands {
		testkit.Check(t, b.Command("git", strings.Fields(args)...).Run())
	}
	b.Run("install", c.name, "--yes")
	b.startBridge()
	return b
}

// endStrays ends what the test's client has left running, such as Codex's background server. They have the test's
// own HOME.
func (b bench) endStrays() {
	environments, _ := filepath.Glob("/proc/[0-9]*/environ")
	for _, file := range environments {
		variables, _ := os.ReadFile(file)
		pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(file)))
		if strings.Contains("\x00"+string(variables), "\x00HOME="+b.Dir+"\x00") {
			stray, _ := os.FindProcess(pid) // It always succeeds on Linux.
			_ = stray.Kill()
		}
	}
}

// run starts the client with no terminal.
func (b bench) run(prompt string) *testkit.Process {
	cmd := b.Command(b.program, append(b.unattended, prompt)...)
	cmd.WaitDelay = time.Second // If npm's launcher is killed, the client keeps its output open.
	process := testkit.Start(b.T, cmd)
	b.awaitStart(func() bool {
		hasPrompt := func(r string) bool { return strings.Contains(r, prompt) }
		return process.Exited() || slices.ContainsFunc(b.model.Requests(), hasPrompt)
	})
	return process
}

// awaitStart allows for a busy machine, where a client can take minutes to start.
// The caller's next wait fails if it has not.
func (b bench) awaitStart(started func() bool) {
	for limit := time.Now().Add(3 * time.Minute); !started() && time.Now().Before(limit); {
		time.Sleep(200 * time.Millisecond)
	}
}

// open starts the client in a terminal, and gives it a prompt.
func (b bench) open(prompt string) terminal {
	b.T.Helper()
	term := terminal{b.lab}
	term.tmux("new-session", "-d", "-x", "160", "-y", "60", b.program)
	b.T.Cleanup(func() {
		if b.T.Failed() {
			b.T.Logf("the screen:\n%s", term.screen())
		}
	})
	if b.name == codex.name {
		term.await("Trust all")
		time.Sleep(500 * time.Millisecond) // It ignores a key that comes as the question opens.
		term.tmux("send-keys", "2", "Enter")
		testkit.Eventually(b.T, "the hooks to be trusted", func() bool {
			return strings.Contains(b.Read(".codex/config.toml"), "trusted_hash")
		})
	}
	b.awaitStart(func() bool { return strings.Contains(term.screen(), b.ready) })
	term.enter(prompt)
	return term
}

// wantOnce checks that the text is in the conversation once, in the last request that has it at all.
func (b bench) wantOnce(text string) {
	b.T.Helper()
	last := b.model.Await(text)
	for _, request := range b.model.Requests() {
		if strings.Contains(request, text) {
			last = request
		}
	}
	if copies := strings.Count(last, text); copies != 1 {
		b.T.Errorf("%q is in the conversation %d times, want once", text, copies)
	}
}
