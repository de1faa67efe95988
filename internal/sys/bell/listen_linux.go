package bell

import (
	"os"
	"os/signal"

	"golang.org/x/sys/unix"
)

// signalChanges has the kernel send a signal at each write in a folder. fsnotify would use inotify,
// and closing that keeps a process from exiting for two or more of the kernel's ticks.
func signalChanges(folder string) (changed <-chan os.Signal, stop func(), err error) {
	const onModify, everyTime = 0x2, 0x80000000 // DN_MODIFY and DN_MULTISHOT.
	dir, err := os.Open(folder)
	if err != nil {
		return nil, nil, err
	}
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, unix.SIGIO)
	stop = func() {
		_ = dir.Close()
		signal.Stop(signals)
	}
	if _, _, errno := unix.Syscall(unix.SYS_FCNTL, dir.Fd(), unix.F_NOTIFY, onModify|everyTime); errno != 0 {
		stop()
		return nil, nil, errno
	}
	return signals, stop, nil
}
