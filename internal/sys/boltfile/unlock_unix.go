//go:build unix

package boltfile

import "golang.org/x/sys/unix"

// unlock is needed because a mapping of the file keeps its lock after the file is closed.
func unlock(fd uintptr) { _ = unix.Flock(int(fd), unix.LOCK_UN) }
