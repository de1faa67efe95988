package gitdir

import (
	"bufio"
	"os"
	"path/filepath"
	"strings"
)

// Common returns the folder that the work tree at root shares with the repository's other work trees.
func Common(root string) string {
	folder := Folder(root)
	common := readLine(filepath.Join(folder, "commondir"))
	if filepath.IsAbs(common) {
		return filepath.Clean(common)
	}
	return filepath.Join(folder, common)
}

// Head returns the commit that the work tree at root is on.
// It is empty before the first one, and in a reftable repository.
func Head(root string) string {
	id := readHead(root)
	if ref, onBranch := strings.CutPrefix(id, "ref: "); onBranch {
		id = readLine(filepath.Join(Common(root), ref))
		if id == "" {
			id = packed(filepath.Join(Common(root), "packed-refs"), ref)
		}
	}
	if strings.Trim(id, "0123456789abcdef") != "" {
		return ""
	}
	return id
}

func packed(path, ref string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	for lines := bufio.NewScanner(file); lines.Scan(); {
		if id, name, _ := strings.Cut(lines.Text(), " "); name == ref {
			return id
		}
	}
	return ""
}
