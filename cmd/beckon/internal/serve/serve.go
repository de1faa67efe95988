// Package serve wires the router to its chats, the relay, the page and the chores, and runs them.
package serve

import (
	"context"
	"fmt"
	"log/slog"
	"runtime"
	"slices"

	"beckon/bridge"
	"beckon/bridge/chat"
	"beckon/bridge/markdown"
	"beckon/bridge/relay"
	"beckon/cards"
	"beckon/config"
	"beckon/internal/errand"
	"beckon/internal/memory/learn"
	"beckon/internal/model/consult"
	"beckon/internal/model/llm"
	"beckon/internal/sys/resident"
	"beckon/internal/sys/self"
	"beckon/internal/voice"
)

// Run runs the router on the configured chats, and the relay if there is one, until ctx ends.
// An ephemeral spoke is one that will not be back, such as a CI job.
func Run(ctx context.Context, paths config.Paths, cfg config.Config, log *slog.Logger, ephemeral bool) error {
	if slices.ContainsFunc(cfg.Tokens(), config.Secret.IsInline) {
		if wasOpen, err := config.MakePrivate(paths.Config); err != nil {
			log.Warn("other users can read the config, which holds a token", "error", err)
		} else if wasOpen {
			log.Warn("other users could read the config, which holds a token; now only you can", "path", paths.Config)
		}
	}
	router, err := NewRouter(paths, cfg, log)
	if err != nil {
		return err
	}
	router.Memory, router.Chores = learn.Lookup{StateDir: paths.State, Config: cfg}, chores(paths.State, cfg, log)
	errands := errand.Runner{Store: router.Store, Paths: paths, Config: cfg}
	router.Chores = append(router.Chores, bridge.Chore{Name: "carry out an errand", Run: errands.Serve})
	if err := addRelay(router, cfg, ephemeral); err != nil {
		return fmt.Errorf("%s: %w", paths.Config, err)
	}
	release, err := router.Store.Claim()
	if err != nil {
		return err
	}
	defer release()
	if err := router.Store.Update(errands.RecordFolders); err != nil {
		return err
	}

	stopPage, err := servePage(paths.State, cfg, log)
	if err != nil {
		return err
	}
	defer stopPage()

	if len(router.Chats) == 0 && !router.Spoke && !cfg.Web.On() {
		log.Warn("no chat is paired, so nothing is sent or accepted; run `beckon setup`")
	}
	log.Info("serving", "state", paths.State, "chats", len(router.Chats))
	return router.Run(ctx)
}

// chores goes without a model whose key is missing, since cards matter more.
func chores(stateDir string, cfg config.Config, log *slog.Logger) []bridge.Chore {
	list := []bridge.Chore{
		{Name: "remember an answer", Run: func(context.Context) error { return learn.ServiceCards(stateDir, cfg) }},
		{Name: "give up on machines that stay away", Run: relay.Pruner(cards.Open(stateDir))},
		{Name: "give back memory", Run: resident.Trimmer()},
	}
	if runtime.GOOS == "darwin" {
		list = append(list, macChores(stateDir, cfg)...)
	}
	reviewer, err := consult.NewReviewer(stateDir, cfg)
	if err != nil {
		log.Warn("the reviewer is not used", "error", err)
	}
	if reviewer != nil {
		list = append(list, bridge.Chore{Name: "review a turn", Run: llm.WithBackoff(reviewer.Run)})
	}
	model, err := llm.New(stateDir, cfg)
	if err != nil {
		log.Warn("the model is not used", "error", err)
	}
	if err != nil || model == nil {
		return list
	}
	upkeep := consult.NewUpkeep(stateDir, cfg, model)
	list = append(list, bridge.Chore{Name: "use the model", Run: llm.WithBackoff(upkeep.Run)})
	if cfg.Model.Judge {
		judge := consult.Judge{StateDir: stateDir, Config: cfg, Model: model}
		list = append(list, bridge.Chore{Name: "use the judge", Run: llm.WithBackoff(judge.Run)})
	}
	return list
}

func macChores(stateDir string, cfg config.Config) []bridge.Chore {
	list := []bridge.Chore{{Name: "trim the log", Run: func(context.Context) error { return TrimLog(stateDir) }}}
	if cfg.Notify.KeepAwake {
		guard := &sleepGuard{store: cards.Open(stateDir)}
		list = append(list, bridge.Chore{Name: "keep the Mac awake", Run: guard.adjust})
	}
	return list
}

// NewRouter returns a router with each chat that is paired.
func NewRouter(paths config.Paths, cfg config.Config, log *slog.Logger) (*bridge.Router, error) {
	router := &bridge.Router{
		Store: cards.Open(paths.State, cfg.Secrets()...), Notify: cfg.Notify, Build: self.Build(), Log: log,
		Markdown: markdown.Parse,
	}
	router.Voice = voice.New(cfg.Voice)
	for _, p := range chat.Platforms() {
		if !cfg.Chat(p.Table).IsPaired() {
			continue
		}
		opened, err := p.OpenFrom(cfg, log)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", paths.Config, err)
		}
		router.Chats = append(router.Chats, opened)
	}
	return router, nil
}
