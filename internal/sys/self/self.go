// Package self knows about the running program's own file.
package self

import (
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"regexp"

	"beckon/internal/sys/gitdir"
	"beckon/internal/sys/subpath"
)

// LastingPath returns the program's path, for a hook or a service to run. It
// refuses a binary that will soon be deleted, which would leave those failing.
func LastingPath() (string, error) {
	executable, err := os.Executable()
	if err != nil {
		return "", err
	}
	if isTemporary(executable) {
		return "", fmt.Errorf("%s is a temporary build; run `go install ./cmd/beckon`, then install with that binary",
			executable)
	}
	return executable, nil
}

func isTemporary(executable string) bool {
	inGoCache := regexp.MustCompile(`/(go-build\d+/b\d+/exe|[0-9a-f]{64}-d)/[^/]+$`)
	if inGoCache.MatchString(filepath.ToSlash(executable)) {
		return true
	}
	temp := os.Getenv("TMPDIR")
	// On a Mac both may go through a link, such as /var.
	return temp != "" && subpath.Is(gitdir.Resolve(temp), gitdir.Resolve(executable))
}

// Build identifies the program by its content, since two builds can carry one version.
// It is empty if that cannot be read.
func Build() string {
	executable, _ := os.Executable()
	return BuildOf(executable)
}

// BuildOf is Build for another program's file.
func BuildOf(path string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	sum := crc32.NewIEEE() // It only tells builds apart, and `status` waits for it.
	if _, err := io.Copy(sum, file); err != nil {
		return ""
	}
	return fmt.Sprintf("%08x", sum.Sum32())
}
