//go:build e2e

package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"beckon/internal/test/fake/agentmodel"
	"beckon/internal/test/fake/fakechat"
	"beckon/internal/test/testkit"
)

// remote is a user who has set up one client and left, with no session running.
type remote struct {
	bench
	dm     *fakechat.DM
	serve  *testkit.Process
	vendor *vendor
}

var claudeCode = client{
	name: "claude",
	configure: func(l *lab) []string {
		l.Write(".claude.json", fmt.Sprintf(
			`{"hasCompletedOnboarding":true,"theme":"dark","projects":{%q:{"hasTrustDialogAccepted":true}}}`,
			l.Project))
		// Only a subscription has usage limits.
		l.Write(".claude/.credentials.json", fmt.Sprintf(`{"claudeAiOauth":{"accessToken":%q,"refreshToken":"dummy",`+
			`"expiresAt":4102444800000,"scopes":["user:inference","user:profile"],"subscriptionType":"max"}}`, apiKey))
		return []string{
			"ANTHROPIC_BASE_URL=" + l.model.URL, "CLAUDE_CODE_TMPDIR=" + filepath.Join(l.Dir, "tmp"),
			"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_AUTOUPDATER=1",
		}
	},
	edit: func(path, _, with string) agentmodel.Turn {
		return agentmodel.Turn{Tool: "Write", Input: fmt.Sprintf(`{"file_path":%q,"content":%q}`, path, with+"\n")}
	},
}

// leave sets the client up. The mode is Claude Code's default permission mode.
func (c client) leave(t *testing.T, dm *fakechat.DM, mode string, turns ...agentmodel.Turn) *remote {
	t.Helper()
	const config = "[start]\nfolders = [\"~/shop-api\", \"~/stranger\"]\n[notify]\ntimezone = \"Asia/Tokyo\"\n"
	bin := filepath.Join(testkit.Getenv("NODE_MODULES"), ".bin")
	l := &lab{model: agentmodel.New(t, turns...), Home: testkit.NewHome(t, config+dm.Config)}
	r := &remote{bench: bench{lab: l, client: c, program: filepath.Join(bin, c.name)}, dm: dm}
	r.vendor = newVendor(t, l.model)
	path := []string{filepath.Dir(testkit.Binary(t)), bin, filepath.Dir(testkit.Getenv("NODE")), "/usr/bin", "/bin"}
	r.Home = r.With(append(c.configure(l), "PATH="+strings.Join(path, ":"), "SHELL=/bin/bash", "LANG=C.UTF-8")...)
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("the DM:\n%s\nthe hooks' log:\n%s", dm.Phone(), r.Read("beckon/state/hook.log"))
		}
		r.endStrays()
	})

	r.Write("stranger/README.md", "Nobody has trusted this folder.\n")
	r.Write("shop-api/"+migration, "CREATE TABLE orders;\n")
	commands := []string{"init -q", "add .", "-c user.name=Test -c user.email=test@example.com commit -qm Start"}
	for _, args := range commands {
		testkit.Check(t, r.Command("git", strings.Fields(args)...).Run())
	}
	r.Write(".claude/settings.json", fmt.Sprintf(`{"permissions":{"defaultMode":%q}}`, mode))
	r.Run("install", c.name, "--yes")
	if c.name == codex.name {
		r.trustCodexHooks()
		r.linkCodexDaemon()
	}
	r.serve = r.startBridge()
	return r
}

// trustCodexHooks records what the terminal's "Trust all" does.
func (r *remote) trustCodexHooks() {
	server := r.Command(r.program, "app-server")
	requests, err := server.StdinPipe()
	testkit.Check(r.T, err)
	responses, err := server.StdoutPipe()
	testkit.Check(r.T, err)
	testkit.Check(r.T, server.Start())
	fmt.Fprintf(requests, `{"id":1,"method":"initialize","params":{"clientInfo":{"name":"test","version":"1"}}}
{"method":"initialized"}
{"id":2,"method":"hooks/list","params":{"cwds":[%q]}}
`, r.Project)
	var response struct {
		ID     int
		Result struct {
			Data []struct {
				Hooks []struct{ Key, CurrentHash string }
			}
		}
	}
	for decoder := json.NewDecoder(responses); response.ID != 2; {
		testkit.Check(r.T, decoder.Decode(&response))
	}
	_, _ = requests.Close(), server.Wait()
	config := r.Read(".codex/config.toml")
	for _, hook := range response.Result.Data[0].Hooks {
		config += fmt.Sprintf("[hooks.state.%q]\ntrusted_hash = %q\n", hook.Key, hook.CurrentHash)
	}
	r.Write(".codex/config.toml", config)
}

// linkCodexDaemon spares the daemon's first start its copy of 400 MB.
func (r *remote) linkCodexDaemon() {
	packages, _ := filepath.Glob(filepath.Join(testkit.Getenv("NODE_MODULES"), "@openai/codex-linux-*/vendor/*"))
	current := filepath.Join(r.Dir, ".codex/packages/app-server-daemon/current")
	testkit.Check(r.T, os.MkdirAll(filepath.Dir(current), 0o700))
	testkit.Check(r.T, os.Symlink(packages[0], current))
}

// vendor stands before the model. It keeps whole requests, and can refuse them for a usage limit.
type vendor struct {
	mu     sync.Mutex
	bodies strings.Builder
	resets time.Time
}

func newVendor(t *testing.T, model *agentmodel.Model) *vendor {
	v := new(vendor)
	target, err := url.Parse(model.URL)
	testkit.Check(t, err)
	proxy := httputil.NewSingleHostReverseProxy(target)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		v.mu.Lock()
		v.bodies.Write(body)
		resets := v.resets
		v.mu.Unlock()
		if resets.IsZero() {
			proxy.ServeHTTP(w, r)
		} else {
			refuseForLimit(w, resets)
		}
	}))
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	model.URL = server.URL
	return v
}

// refuseForLimit speaks for both vendors at once.
func refuseForLimit(w http.ResponseWriter, resets time.Time) {
	at := fmt.Sprint(resets.Unix())
	for name, value := range map[string]string{
		"anthropic-ratelimit-unified-status":               "rejected",
		"anthropic-ratelimit-unified-reset":                at,
		"anthropic-ratelimit-unified-representative-claim": "five_hour",
		"x-codex-primary-used-percent":                     "100",
		"x-codex-primary-window-minutes":                   "300",
		"x-codex-primary-reset-at":                         at,
	} {
		w.Header().Set(name, value)
	}
	w.WriteHeader(http.StatusTooManyRequests)
	fmt.Fprintf(w, `{"type":"error","error":{"type":"usage_limit_reached","message":"Limit","resets_at":%s}}`, at)
}

// limitUntil refuses every request, until it is called with the zero time.
func (v *vendor) limitUntil(resets time.Time) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.resets = resets
}

// wasSent reports whether any request held the text, in its instructions or its conversation.
func (v *vendor) wasSent(text string) bool {
	v.mu.Lock()
	defer v.mu.Unlock()
	return strings.Contains(v.bodies.String(), text)
}

func (v *vendor) forget() {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.bodies.Reset()
}
