// Package web is the owner's page: an inbox, the sessions, metrics and memory. It is another end of the
// same store as the chats, and changes a card only through [cards.Tx]. Its files are in the folder page.
//
// [Serve] runs it, and [NewLink] lets a browser in. docs/reference/page.md lists the routes.
package web

import (
	"context"
	"embed"
	"errors"
	"io/fs"
	"log/slog"
	"net"
	"net/http"
	"time"

	"golang.org/x/net/netutil"

	"beckon/cards"
	"beckon/config"
)

// surface is how mail and the DM name the page.
const surface = "the web page"

const (
	maxConnections = 64
	// maxBodyBytes holds the longest reply, even if JSON escapes all of it.
	maxBodyBytes   = 64 << 10
	maxHeaderBytes = 32 << 10
)

//go:embed page
var embedded embed.FS

type server struct {
	stateDir string
	cfg      config.Config
	store    *cards.Store
	keys     keyring
	origins  []string

	shelf shelf
}

// Serve shows the page until ctx ends, and closes the listener. It logs no request.
func Serve(ctx context.Context, listener net.Listener, stateDir string, cfg config.Config, log *slog.Logger) error {
	s := &server{
		stateDir: stateDir,
		cfg:      cfg,
		store:    cards.Open(stateDir, cfg.Secrets()...),
		keys:     keyringIn(stateDir),
		origins:  originsOf(cfg.Web),
	}
	httpServer := &http.Server{
		Handler:           http.MaxBytesHandler(s.guard(pageFiles(), s.routes()), maxBodyBytes),
		MaxHeaderBytes:    maxHeaderBytes,
		ReadHeaderTimeout: 5 * time.Second,
		ReadTimeout:       10 * time.Second,
		WriteTimeout:      30 * time.Second,
		IdleTimeout:       10 * time.Second,
		ErrorLog:          slog.NewLogLogger(log.Handler(), slog.LevelWarn),

		DisableGeneralOptionsHandler: true,
	}
	defer context.AfterFunc(ctx, func() { _ = httpServer.Close() })()
	if err := httpServer.Serve(netutil.LimitListener(listener, maxConnections)); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// pageFiles are the same for everyone.
func pageFiles() http.Handler {
	files, _ := fs.Sub(embedded, "page") // The name is valid.
	mux := http.NewServeMux()
	mux.Handle("GET /{$}", http.FileServerFS(files))
	mux.Handle("GET /{file}", http.FileServerFS(files))
	return mux
}

// routes are reached only by one who is signed in.
func (s *server) routes() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /api/cards", api(s.openCards))
	mux.Handle("GET /api/cards/{id}", api(s.card))
	mux.Handle("POST /api/cards/{id}/answer", api(s.onCard(answer)))
	mux.Handle("POST /api/cards/{id}/steer", api(s.onCard(steer)))
	mux.Handle("POST /api/cards/{id}/cancel", api(s.onCard(cancel)))
	mux.Handle("POST /api/cards/{id}/send-back", api(s.onCard(sendBack)))
	mux.Handle("POST /api/cards/{id}/seen", api(s.onCard(seen)))
	mux.Handle("POST /api/settle", api(s.settle))
	mux.Handle("GET /api/inbox", api(s.inbox))
	mux.Handle("GET /api/sessions", api(s.sessions))
	mux.Handle("GET /api/sessions/{id}", api(s.timeline))
	mux.Handle("POST /api/sessions/{id}/tell", api(s.onSession(tell)))
	mux.Handle("POST /api/sessions/{id}/halt", api(s.onSession(halt)))
	mux.Handle("POST /api/sessions/{id}/resume", api(s.onSession(resume)))
	mux.Handle("POST /api/sessions/{id}/revoke", api(s.onSession(revoke)))
	mux.Handle("POST /api/sessions/{id}/send-back", api(s.onSession(s.sendBackTurn)))
	mux.Handle("GET /api/metrics", api(s.metrics))
	mux.Handle("GET /api/repos", api(s.repos))
	mux.Handle("GET /api/memory", api(s.memory))
	mux.HandleFunc("POST /api/sign-out", s.signOut)
	return mux
}
