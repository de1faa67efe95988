package serve

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"os/exec"
	"runtime"
	"time"

	"beckon/bridge"
	"beckon/bridge/web"
	"beckon/cards"
	"beckon/config"
)

// servePage starts the page, if it is on. An address that is taken is an error,
// since `beckon open` would otherwise hand its secret to whoever has it.
func servePage(stateDir string, cfg config.Config, log *slog.Logger) (stop func(), err error) {
	if !cfg.Web.On() {
		return func() {}, nil
	}
	listener, err := net.Listen("tcp", cfg.Web.Listen.String())
	if err != nil {
		return nil, fmt.Errorf("the page cannot be served; change web.listen: %w", err)
	}
	if !cfg.HasChat() {
		log.Warn("no chat is paired, so cards are only on the page, and nothing is pushed")
	}
	log.Info("serving the page; sign in with `beckon open`", "address", cfg.Web.Listen)
	ctx, cancel := context.WithCancel(context.Background())
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		if err := web.Serve(ctx, listener, stateDir, cfg, log); err != nil {
			log.Error("gave up on the page; the chats go on", "error", err)
		}
	}()
	return func() { cancel(); <-stopped }, nil
}

// WhyNoPage says, with the fix, why a page that is on is not being served, or returns "" if it is.
func WhyNoPage(stateDir string, cfg config.Config) string {
	if !cards.Open(stateDir).Serving() {
		return bridge.WhyUnserved(cfg)
	}
	conn, err := net.DialTimeout("tcp", cfg.Web.Listen.String(), time.Second)
	if err != nil {
		return "`beckon serve` is not listening at web.listen; restart it, so that it reads the config"
	}
	_ = conn.Close() // Nothing was sent.
	return ""
}

// Browse opens a link in the desktop's browser.
// With no desktop it does nothing, since a text browser would use the link up.
func Browse(link string) error {
	var cmd *exec.Cmd
	switch {
	case runtime.GOOS == "windows":
		cmd = exec.Command("rundll32", "url.dll,FileProtocolHandler", link)
	case runtime.GOOS == "darwin" && os.Getenv("SSH_CONNECTION") == "":
		cmd = exec.Command("open", link)
	case os.Getenv("DISPLAY")+os.Getenv("WAYLAND_DISPLAY") != "":
		cmd = exec.Command("xdg-open", link)
	default:
		return nil
	}
	// It is not waited for: it may last as long as the browser.
	if err := cmd.Start(); !errors.Is(err, exec.ErrNotFound) {
		return err
	}
	return nil
}
