//go:build unix

package memory

import (
	"os"
	"syscall"
)

// unlock frees bbolt's lock on a file. Closing it is not enough while it is mapped.
func unlock(file *os.File) {
	_ = syscall.Flock(int(file.Fd()), syscall.LOCK_UN) // It fails only if the file is closed.
}
