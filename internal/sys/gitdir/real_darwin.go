package gitdir

import (
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

func folderOnDisk(folder string) (spelled string, known bool) {
	fd, err := unix.Open(folder, unix.O_EVTONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		return "", false
	}
	defer unix.Close(fd)
	path := make([]byte, unix.PathMax)
	var pinner runtime.Pinner // The address travels as a number, so the buffer must not move.
	pinner.Pin(&path[0])
	defer pinner.Unpin()
	_, err = unix.FcntlInt(uintptr(fd), unix.F_GETPATH, int(uintptr(unsafe.Pointer(&path[0]))))
	return unix.ByteSliceToString(path), err == nil
}
