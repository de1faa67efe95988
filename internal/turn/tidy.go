package turn

import (
	"errors"
	"os"
	"path/filepath"
	"time"

	"beckon/cards"
)

// copyLife is how long copies wait for a turn that is left unsettled, or whose end nothing reports.
const copyLife = 24 * time.Hour

// Tidy deletes what is no longer needed, so that this does not depend on `serve`.
// It drops stray copies each time, and prunes the rest at most hourly, a little at a time.
func Tidy(stateDir string, cardStore *cards.Store) error {
	return errors.Join(dropStrayCopies(stateDir, cardStore), pruneIfDue(stateDir, cardStore))
}

func dropStrayCopies(stateDir string, cardStore *cards.Store) error {
	for _, dir := range foldersIn(filepath.Join(stateDir, "trees")) {
		if store := (Store{dir: dir}); store.hasCopies() && store.isStale() {
			_ = store.DropCopies() // The next tidying tries again.
		}
	}
	var stores []Store
	for _, dir := range foldersIn(filepath.Join(stateDir, "sessions")) {
		if store := (Store{dir: filepath.Join(dir, "turn"), session: filepath.Base(dir)}); store.hasCopies() {
			stores = append(stores, store)
		}
	}
	if len(stores) == 0 {
		return nil
	}
	sessions := map[string]cards.Session{}
	err := cardStore.View(func(tx *cards.Tx) error {
		for _, store := range stores {
			sessions[store.session], _ = tx.Session(store.session)
		}
		return nil
	})
	for _, store := range stores {
		s := sessions[store.session]
		isIdle := store.isStale() && time.Since(cardStore.LastActivity(store.session)) > copyLife
		if isIdle || !s.Ended.IsZero() || s.Client.Dead() {
			_ = store.DropCopies() // As above.
		}
	}
	return err
}

// isStale looks at the copies too, since a first baseline is saved only after them.
func (store Store) isStale() bool {
	return isOlder(store.path(), copyLife) && isOlder(store.copies(), copyLife)
}

func pruneIfDue(stateDir string, cardStore *cards.Store) error {
	const timeout = 150 * time.Millisecond
	stamp, began := filepath.Join(stateDir, "pruned"), time.Now()
	if !isOlder(stamp, time.Hour) {
		return nil
	}
	for _, dir := range foldersIn(filepath.Join(stateDir, "trees")) {
		if isOlder(dir, cards.Retention) {
			_ = os.RemoveAll(dir) // The next pruning tries again.
		}
	}
	for time.Since(began) < timeout {
		more, err := cardStore.Prune()
		if err != nil {
			return err
		}
		if !more {
			return os.WriteFile(stamp, []byte(began.Format(time.RFC3339)), 0o600)
		}
	}
	return nil // It is still due, so the next session goes on with it.
}

func foldersIn(dir string) (paths []string) {
	entries, _ := os.ReadDir(dir) // There may be none yet.
	for _, entry := range entries {
		paths = append(paths, filepath.Join(dir, entry.Name()))
	}
	return paths
}

// isOlder is also true of a file that is not there.
func isOlder(path string, age time.Duration) bool {
	info, err := os.Stat(path)
	return err != nil || time.Since(info.ModTime()) > age
}
