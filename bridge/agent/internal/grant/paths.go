package grant

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"beckon/cards"
	"beckon/detect/scope"
	"beckon/internal/sys/gitdir"
	"beckon/internal/sys/lex"
	"beckon/internal/sys/secretfile"
	"beckon/internal/sys/subpath"
)

// agentFiles tell an agent or git's hooks what to do. Most others are hidden, as git's and a shell's are.
const agentFiles = "claude.md claude.local.md agents.md agents.override.md gemini.md opencode.json opencode.jsonc " +
	"settings.json settings.local.json hooks.json lefthook.yml lefthook.yaml lefthook-local.yml"

// ForEdits returns the grant that covers writing these files, if one can.
func (l Limits) ForEdits(paths []string) (g cards.Grant, exists bool) {
	g, exists = l.grantOf(cards.AllowEdits)
	isOutOfReach := func(path string) bool { return !l.reaches(g.Root, path) }
	return g, exists && !slices.ContainsFunc(paths, isOutOfReach)
}

func (l Limits) grantOf(kind string) (g cards.Grant, inRepository bool) {
	dir, ok := resolve(l.Dir)
	if !ok {
		return g, false
	}
	root := gitdir.Root(dir)
	return cards.Grant{Kind: kind, Root: root, Repo: filepath.Base(root)}, root != ""
}

// reaches reports whether a path is an ordinary one of the work tree at root, both as it is named and where it leads.
func (l Limits) reaches(root, path string) bool {
	if strings.HasPrefix(path, "~") { // A client may expand it.
		return false
	}
	if !filepath.IsAbs(path) {
		path = l.Dir + string(filepath.Separator) + path
	}
	target, ok := resolve(path)
	if !ok || gitdir.Root(target) != root || !l.isOrdinary(root, target) {
		return false
	}
	if named, inside := subpath.Name(gitdir.Root(l.Dir), path); inside {
		return l.isOrdinary(root, filepath.Join(root, named))
	}
	return true
}

func (l Limits) isOrdinary(root, path string) bool {
	name, inside := subpath.Name(root, path)
	if !inside {
		return false
	}
	isSetting := func(part string) bool {
		isHidden := part[0] == '.' && part != "." && part != "..." // The last is how Go says "all below".
		return isHidden || lex.Among(strings.ToLower(part), agentFiles)
	}
	isOwn := func(own string) bool { return IsInside(own, path) }
	return !slices.ContainsFunc(strings.Split(name, "/"), isSetting) && !slices.ContainsFunc(l.Own, isOwn) &&
		!scope.IsSensitive(name, l.Sensitive) && !secretfile.At("", path, "").Secret && !l.Protects(path)
}

// IsInside reports whether an absolute path is the folder or lies under it, once all links are followed.
func IsInside(folder, path string) bool {
	folder, knowsFolder := resolve(folder)
	path, knowsPath := resolve(path)
	return knowsFolder && knowsPath && subpath.Is(folder, path)
}

// resolve follows the links in an absolute path whose end need not exist yet. It gives up on a link that leads
// nowhere, and on "..", which a client and the system may each read in their own way after a link.
func resolve(path string) (resolved string, ok bool) {
	if !filepath.IsAbs(path) || slices.Contains(strings.Split(filepath.ToSlash(path), "/"), "..") {
		return "", false
	}
	missing := ""
	for path = filepath.Clean(path); ; path = filepath.Dir(path) {
		_, err := os.Lstat(path)
		if !errors.Is(err, fs.ErrNotExist) || path == filepath.Dir(path) {
			break
		}
		missing = filepath.Join(filepath.Base(path), missing)
	}
	existing, err := gitdir.Real(path)
	return filepath.Join(existing, missing), err == nil
}
