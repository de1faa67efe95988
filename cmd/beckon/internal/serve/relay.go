package serve

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"beckon/bridge"
	"beckon/bridge/relay"
	"beckon/cards"
	"beckon/config"
	"beckon/internal/sys/text"
)

func addRelay(router *bridge.Router, cfg config.Config, ephemeral bool) error {
	end := relay.End{Store: router.Store, Config: cfg.Relay, Log: router.Log}
	switch {
	case ephemeral && !cfg.IsSpoke():
		return errors.New("--ephemeral is for a machine that has a [relay] table and no chat")
	case cfg.IsSpoke():
		router.Relay, router.Machine, router.Spoke = &relay.Spoke{End: end, Ephemeral: ephemeral}, cfg.Relay.Name, true
	case cfg.IsHub():
		router.Relay, router.Machine = &relay.Hub{End: end, Notify: cfg.Notify, Fetch: router.CatchUp}, cfg.Relay.Name
	}
	return nil
}

// AwaitRelay returns once this machine's `serve` reports that the relay works, or else says why it does not.
func AwaitRelay(ctx context.Context, paths config.Paths, cfg config.Config, timeout time.Duration) error {
	if !cfg.Relay.On() {
		return fmt.Errorf("there is no [relay] table in %s; docs/relay.md shows how to add one", paths.Config)
	}
	store := cards.Open(paths.State, cfg.Secrets()...)
	err := await(ctx, store, timeout, func(tx *cards.Tx) string { return bridge.RelayStatusOf(store, tx, cfg).Problem })
	if err != nil {
		return fmt.Errorf("the relay is not up after %v: %w", timeout, err)
	}
	return nil
}

// ForgetMachine gives up on each offline machine that has this name.
func ForgetMachine(tx *cards.Tx, name string) error {
	named := slices.DeleteFunc(tx.Machines(), func(m cards.Machine) bool { return m.Name != name || m.Gone })
	if len(named) == 0 {
		return fmt.Errorf("no machine is named %q; `beckon status` on the hub lists them", text.Clip(name, 40))
	}
	offline := slices.DeleteFunc(named, func(m cards.Machine) bool { return m.Online })
	if len(offline) == 0 {
		return fmt.Errorf("%s is online; stop its `beckon serve` first", name)
	}
	for _, m := range offline {
		relay.Extend(tx).Forget(m.Key())
	}
	return nil
}
