// Package subpath tells whether a path lies in a folder. It goes by the names alone, so follow links first.
package subpath

import "path/filepath"

// Name returns a path as seen from a folder, with slashes, and whether it is that folder or lies under it.
// Nothing is in the folder "", which stands for none.
func Name(folder, path string) (name string, inside bool) {
	name, err := filepath.Rel(folder, path)
	return filepath.ToSlash(name), folder != "" && err == nil && filepath.IsLocal(name)
}

// Is reports whether a path is the folder or lies under it.
func Is(folder, path string) bool {
	_, inside := Name(folder, path)
	return inside
}
