//go:build !unix

package lockfile

// unlock leaves it to the closing of the file.
func unlock(uintptr) {}
