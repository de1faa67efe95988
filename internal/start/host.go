package start

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/gorilla/websocket"

	"beckon/bridge/agent/adapter"
	"beckon/bridge/agent/registry"
	"beckon/config"
	"beckon/internal/sys/text"
)

// host implements adapter.Host for one client.
type host struct {
	client adapter.Adapter
	config config.Config
}

func (h host) Run(ctx context.Context, dir, stdin string, args ...string) (string, error) {
	home, _ := os.UserHomeDir() // A daemon would otherwise keep the folder that `serve` was started in.
	var stdout, stderr strings.Builder
	cmd := exec.CommandContext(ctx, h.client.Name, args...)
	cmd.Dir = cmp.Or(dir, home)
	cmd.Env = withoutOwn(cmd.Environ(), h.config)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(stdin), &stdout, &stderr
	cmd.WaitDelay = time.Second // A daemon may keep the output open.
	detach(cmd)
	err := cmd.Run()
	switch {
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
		return stdout.String(), nil
	case errors.Is(err, exec.ErrNotFound):
		return "", fmt.Errorf("%s is not on the PATH that beckon's service has. "+
			"Install the service again at the desk, from a shell that finds it", h.client.Title)
	case ctx.Err() != nil:
		return "", adapter.Unsure{Cause: errors.New(h.client.Title + " did not answer in time")}
	}
	said := strings.TrimRight(text.Line(stdout.String()+"\n"+stderr.String()), ". ")
	return "", fmt.Errorf("%s failed: %s", h.client.Title, cmp.Or(said, err.Error()))
}

// withoutOwn drops each variable that holds one of beckon's tokens, and those that would make the client
// take itself for a part of the agent's session in which `serve` may have been started.
func withoutOwn(env []string, cfg config.Config) []string {
	var names []string
	for _, token := range cfg.Tokens() {
		variable, _ := token.Source()
		names = append(names, variable)
	}
	for _, client := range registry.All() {
		names = append(names, client.Shell.Session, client.Shell.Marker)
	}
	secrets := cfg.Secrets()
	return slices.DeleteFunc(env, func(pair string) bool {
		const shortest = 8 // A relay's password may be a word that a path has too.
		name, value, _ := strings.Cut(pair, "=")
		isIn := func(secret string) bool { return len(secret) >= shortest && strings.Contains(value, secret) }
		return slices.Contains(names, name) || slices.ContainsFunc(secrets, isIn)
	})
}

func (host) Dial(ctx context.Context, socket string) (adapter.Conn, error) {
	dialer := websocket.Dialer{NetDialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, "unix", socket)
	}}
	conn, _, err := dialer.DialContext(ctx, "ws://localhost/", nil) //nolint:bodyclose // The library owns it.
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, func() { _ = conn.Close() })
	return conn, nil
}
