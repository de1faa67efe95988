package serve

import (
	"errors"
	"log/slog"

	"beckon/bridge"
	"beckon/cards"
	"beckon/internal/state"
	"beckon/internal/sys/journal"
)

// EndUnderLaunchd turns a failure that only the owner can mend into a clean exit.
// launchd restarts after any other without end, and would try a revoked token every two minutes.
func EndUnderLaunchd(err error, log *slog.Logger) error {
	if !errors.Is(err, bridge.ErrFatal) && !errors.Is(err, cards.ErrUnusable) {
		return err
	}
	log.Error("stopped until the next login; correct this, and run `beckon service install`", "error", err)
	return nil
}

// TrimLog bounds the log that launchd keeps for the service, if there is one.
func TrimLog(stateDir string) error { return journal.Trim(state.Dir(stateDir).ServeLog()) }
