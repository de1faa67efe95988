package console

import "golang.org/x/sys/unix"

func discardTyped(fd int) error {
	const input = 1 // FREAD
	return unix.IoctlSetPointerInt(fd, unix.TIOCFLUSH, input)
}
