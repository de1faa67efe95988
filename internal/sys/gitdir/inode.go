package gitdir

import "time"

// An Inode is what the file system knows of a folder. No content can forge it.
type Inode struct {
	Number uint64
	// Born is zero where the file system does not keep it.
	Born time.Time
	// Changed is when the folder was last renamed, or gained or lost an entry.
	Changed time.Time
}
