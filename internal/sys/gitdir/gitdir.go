// Package gitdir names the repository and branch around a folder. It reads
// git's files and runs nothing, so it is cheap and ignores the repository's config.
package gitdir

import (
	"os"
	"path/filepath"
	"strings"
)

// Describe returns the work tree's name and its branch, which is empty on a
// detached HEAD. Outside a repository it returns the folder's own name.
func Describe(dir string) (repo, branch string) {
	root := Root(dir)
	switch {
	case dir == "":
		return "", ""
	case root == "":
		return filepath.Base(dir), ""
	}
	branch, onBranch := strings.CutPrefix(readHead(root), "ref: refs/heads/")
	if !onBranch || branch == ".invalid" { // The placeholder of a reftable repository.
		branch = ""
	}
	return filepath.Base(root), branch
}

// Root returns the top of the work tree that holds dir, or "" if there is none.
func Root(dir string) string {
	for ; readHead(dir) == ""; dir = filepath.Dir(dir) {
		if dir == filepath.Dir(dir) {
			return ""
		}
	}
	return dir
}

// Folder returns where git keeps its files for the work tree at root.
func Folder(root string) string {
	git := filepath.Join(root, ".git")
	// In a worktree or submodule, .git is a file that points at the real folder.
	if target, linked := strings.CutPrefix(readLine(git), "gitdir: "); linked {
		git = target
		if !filepath.IsAbs(git) {
			git = filepath.Join(root, git)
		}
	}
	return git
}

func readHead(root string) string { return readLine(filepath.Join(Folder(root), "HEAD")) }

func readLine(path string) string {
	data, _ := os.ReadFile(path)
	return strings.TrimSpace(string(data))
}
