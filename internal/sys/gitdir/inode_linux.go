package gitdir

import (
	"time"

	"golang.org/x/sys/unix"
)

// copiesAreNewborn means that a copy's birth is when it was made.
const copiesAreNewborn = true

// Stat returns the zero Inode for a folder that cannot be looked at.
func Stat(path string) Inode {
	var stat unix.Statx_t
	if unix.Statx(unix.AT_FDCWD, path, 0, unix.STATX_INO|unix.STATX_BTIME|unix.STATX_CTIME, &stat) != nil {
		return Inode{}
	}
	inode := Inode{Number: stat.Ino, Changed: time.Unix(stat.Ctime.Sec, int64(stat.Ctime.Nsec))}
	if stat.Mask&unix.STATX_BTIME != 0 && stat.Btime.Sec > 0 {
		inode.Born = time.Unix(stat.Btime.Sec, int64(stat.Btime.Nsec))
	}
	return inode
}
