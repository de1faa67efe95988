//go:build unix

package start

import (
	"os/exec"
	"syscall"
)

// detach keeps a Ctrl-C or a hangup that is meant for `serve` from the daemon that the command leaves behind.
func detach(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }
