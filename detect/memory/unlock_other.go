//go:build !unix

package memory

import "os"

// unlock does nothing, since closing the file frees its lock.
func unlock(*os.File) {}
