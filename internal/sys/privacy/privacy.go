// Package privacy knows what macOS keeps from a background service, though not from a terminal: some folders, and the
// local network. The first use of one puts a prompt on the screen, where nobody may be, and waits for its answer.
package privacy

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"beckon/internal/sys/subpath"
)

// Enforced says whether this system has such controls. Only a test changes it.
var Enforced = runtime.GOOS == "darwin"

// Protects reports whether the system may keep a service out of a folder. It goes by the path alone.
func Protects(dir string) bool {
	if !Enforced {
		return false
	}
	home, _ := os.UserHomeDir() // Without one, only the volumes are known.
	folders := []string{"/Volumes"}
	inHome := []string{"Desktop", "Documents", "Downloads", "Library/CloudStorage", "Library/Mobile Documents"}
	for _, name := range inHome {
		folders = append(folders, filepath.Join(home, name))
	}
	return slices.ContainsFunc(folders, func(folder string) bool {
		return subpath.Is(strings.ToLower(folder), strings.ToLower(dir))
	})
}

var (
	errDenied = errors.New("macOS keeps beckon out of that folder. " +
		"On that Mac, allow it in System Settings > Privacy & Security > Files and Folders")
	errAsking = errors.New("macOS has not let beckon into that folder yet. " +
		"Answer the prompt on that Mac's screen, and then ask again")
)

// Enter returns an error, fit for the owner, if the system keeps this process out of a folder.
// Any other trouble with the folder is left for the caller to meet.
func Enter(ctx context.Context, dir string) error {
	if !Enforced {
		return nil
	}
	return enter(ctx, func() error {
		_, err := os.ReadDir(dir)
		return err
	})
}

func enter(ctx context.Context, list func() error) error {
	const patience = 10 * time.Second
	listed := make(chan error, 1)
	go func() { listed <- list() }() // Nothing can interrupt it, and it ends when the prompt does.
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(patience):
		return errAsking
	case err := <-listed:
		if errors.Is(err, syscall.EPERM) { // A file's mode gives EACCES.
			return errDenied
		}
		return nil
	}
}

// ExplainDial adds the likely cause to the error by which the system refuses the local network.
func ExplainDial(err error) error {
	if !Enforced || !errors.Is(err, syscall.EHOSTUNREACH) {
		return err
	}
	return fmt.Errorf("%w; if that host is up, macOS keeps beckon off the local network: allow it in "+
		"System Settings > Privacy & Security > Local Network, or run `beckon serve` in Terminal", err)
}
