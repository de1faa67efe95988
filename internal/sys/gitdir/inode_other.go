//go:build !linux && !darwin

package gitdir

const copiesAreNewborn = false

// Stat knows nothing on this system, so a repository is told by the times of its files alone.
func Stat(string) Inode { return Inode{} }
