//go:build !unix

package start

import "os/exec"

func detach(*exec.Cmd) {}
