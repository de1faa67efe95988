package start

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"beckon/bridge/agent/adapter"
	"beckon/cards"
	"beckon/config"
	"beckon/internal/sys/proc"
	"beckon/internal/test/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

// hookless is a Claude Code that runs no hook. It records its calls, and lists what is in the file "live".
const hookless = `#!/bin/sh
cd "$(dirname "$0")"
echo "$@" >> calls
case $1 in
agents) cat live ;;
--bg) cat > prompt; env > env; echo "backgrounded · 0a1b2c3d" ;;
esac
`

type rig struct {
	Starter
	t   *testing.T
	dir string
}

func newRig(t *testing.T) rig {
	r := rig{Starter{Store: cards.Open(t.TempDir())}, t, t.TempDir()}
	r.write("claude", hookless)
	t.Setenv("PATH", r.dir+":"+os.Getenv("PATH"))
	return r
}

func (r rig) write(name, content string) string {
	path := filepath.Join(r.dir, name)
	testkit.Check(r.t, os.WriteFile(path, []byte(content), 0o700))
	return path
}

func (r rig) read(name string) string {
	content, _ := os.ReadFile(filepath.Join(r.dir, name))
	return string(content)
}

func (r rig) session(agent string, hasEnded bool) (s cards.Session) {
	testkit.Check(r.t, r.Store.Update(func(tx *cards.Tx) error {
		tx.RegisterSession(cards.Origin{Session: "s1", Agent: agent, Repo: "shop", Dir: r.dir}, proc.Process{}, false)
		if hasEnded {
			tx.EndSession("s1")
		}
		s, _ = tx.Session("s1")
		return nil
	}))
	return s
}

func TestAClientGetsNoTokenAndIsStoppedIfNoHookRuns(t *testing.T) {
	const token = "a-key-for-the-voice-endpoint"
	r := newRig(t)
	t.Setenv("VOICE_KEY", token)
	t.Setenv("A_COPY", "Bearer "+token)
	t.Setenv("CLAUDECODE", "1")
	t.Setenv("THE_USERS", "kept")
	var err error
	r.Config, err = config.Load(r.write("config.toml",
		"[voice]\nmodel = \"m\"\napi_url = \"http://127.0.0.1:1\"\napi_key_env = \"VOICE_KEY\"\n"))
	testkit.Check(t, err)

	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Second)
	defer cancel()
	_, err = r.New(ctx, r.dir, "", "--model $(id)")
	testkit.Contains(t, fmt.Sprint(err), "no hook of beckon's ran", "has stopped it")
	if _, isUnsure := errors.AsType[adapter.Unsure](err); !isUnsure {
		t.Error("it would be said that nothing was done")
	}
	testkit.Contains(t, r.read("calls"), `"bgIsolation":"none"`, "stop 0a1b2c3d")
	testkit.Lacks(t, r.read("calls"), "--model")
	testkit.Contains(t, r.read("prompt"), "Task: --model $(id)\n")
	testkit.Contains(t, r.read("env"), "THE_USERS=kept")
	testkit.Lacks(t, r.read("env"), token, "CLAUDECODE")
}

func TestASessionIsResumedOnlyIfItsClientSaysThatItIsNotLive(t *testing.T) {
	r := newRig(t)
	ended := r.session("claude", true)
	r.write("live", `[{"sessionId":"s1","kind":"interactive","status":"idle"}]`)
	if _, err := r.Revive(t.Context(), ended, "", "Slack"); !errors.Is(err, adapter.ErrLive) {
		t.Errorf("got %v", err)
	}
	r.write("live", "error: unknown command")
	_, err := r.Revive(t.Context(), ended, "", "Slack")
	testkit.Contains(t, fmt.Sprint(err), "could not say whether")
	testkit.Lacks(t, r.read("calls"), "--bg")
}

func TestWhatCannotBeDoneIsRefusedWithTheReason(t *testing.T) {
	r := newRig(t)
	r.write("live", `[{"sessionId":"s1","kind":"interactive","status":"idle"}]`)
	for line, why := range map[string]string{
		"/compact": "runs in a terminal", "/exit": "runs in a terminal", "/clear": "send “new”",
	} {
		_, err := r.Command(t.Context(), r.session("claude", false), line)
		testkit.Contains(t, fmt.Sprint(err), why)
	}
	_, err := r.Revive(t.Context(), r.session("gemini", true), "", "Slack")
	testkit.Contains(t, fmt.Sprint(err), "no way to run Gemini CLI")
	_, err = r.New(t.Context(), filepath.Join(r.dir, "gone"), "", "Fix it")
	testkit.Contains(t, fmt.Sprint(err), "does not exist")
	t.Setenv("PATH", r.dir)
	_, err = r.New(t.Context(), r.dir, "codex", "Fix it")
	testkit.Contains(t, fmt.Sprint(err), "Codex CLI is not on the PATH")
	testkit.Lacks(t, r.read("calls"), "--bg", "stop")
}

func TestNothingStartsBehindALinkToAFolderWhereBeckonIsOff(t *testing.T) {
	r, link := newRig(t), filepath.Join(t.TempDir(), "shop")
	testkit.Check(t, os.Symlink(r.dir, link))
	resolved, err := filepath.EvalSymlinks(r.dir)
	testkit.Check(t, err)
	_, err = r.Store.EditPauses(func(p *cards.Pauses) error { p.Add(resolved); return nil })
	testkit.Check(t, err)
	_, err = r.New(t.Context(), link, "", "Fix it")
	testkit.Contains(t, fmt.Sprint(err), "switched off")
}
