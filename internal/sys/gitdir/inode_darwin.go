package gitdir

import (
	"time"

	"golang.org/x/sys/unix"
)

// copiesAreNewborn is false, since a copy that keeps its file times is dated back.
const copiesAreNewborn = false

// Stat returns the zero Inode for a folder that cannot be looked at.
func Stat(path string) Inode {
	var stat unix.Stat_t
	if unix.Stat(path, &stat) != nil {
		return Inode{}
	}
	inode := Inode{Number: stat.Ino, Changed: time.Unix(stat.Ctim.Unix())}
	if stat.Btim.Sec > 0 {
		inode.Born = time.Unix(stat.Btim.Unix())
	}
	return inode
}
