//go:build !unix

package boltfile

// unlock leaves it to the closing of the file.
func unlock(uintptr) {}
