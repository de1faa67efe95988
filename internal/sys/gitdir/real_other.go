//go:build !darwin

package gitdir

// folderOnDisk has nothing to do: Linux has one spelling, and on Windows EvalSymlinks has found it.
func folderOnDisk(folder string) (spelled string, known bool) { return folder, true }
