package testkit

import "os/exec"

// Go prepares the go command, which is not on the PATH that tests have.
func Go(args ...string) *exec.Cmd { return Tooling(goCmd, args...) }
