package gitdir

import "path/filepath"

// Real is filepath.EvalSymlinks for an absolute path, with its folders spelled as on disk.
// A Mac finds ~/Code under ~/code too, and both must be one place.
func Real(path string) (string, error) {
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil {
		return "", err
	}
	return respell(resolved, folderOnDisk), nil
}

// respell spells the longest part of a path that onDisk knows, and keeps the rest.
func respell(path string, onDisk func(folder string) (spelled string, known bool)) string {
	if spelled, known := onDisk(path); known {
		return spelled
	}
	parent := filepath.Dir(path)
	if parent == path {
		return path
	}
	return filepath.Join(respell(parent, onDisk), filepath.Base(path))
}

// Resolve makes a path absolute and Real, as far as it exists.
func Resolve(path string) string {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return path
	}
	return respell(absolute, func(part string) (string, bool) {
		resolved, err := Real(part)
		return resolved, err == nil
	})
}
