//go:build !linux && !darwin

package proc

import (
	"errors"
	"os"
	"syscall"
)

func inspect(pid int) (started string, running bool) {
	p, err := os.FindProcess(pid)
	if err != nil {
		return "", false
	}
	defer p.Release()
	return "", !errors.Is(p.Signal(syscall.Signal(0)), os.ErrProcessDone)
}

func describe(int) (parent int, args []string) { return 0, nil }

func namespace() string { return "" }
