package turn

import "beckon/internal/sys/git"

// DirtyAtPrompt returns the files that differed from their commit when the turn began, and each ignored .env,
// for the work tree and each of its submodules. Only an entry's Path, Blob and Nested are known.
func (t *Turn) DirtyAtPrompt() map[git.Repo][]git.Entry {
	all := map[git.Repo][]git.Entry{}
	for _, tree := range t.Trees {
		var entries []git.Entry
		for name, s := range tree.Dirty {
			entries = append(entries, git.Entry{Path: name, Blob: s.Blob, Nested: s.Nested})
		}
		all[tree.repo(t.Root)] = entries
	}
	return all
}
