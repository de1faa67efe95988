package guard

import (
	"path"
	"slices"
	"strings"

	"beckon/detect/shell"
)

// This file follows work that a line moves, into another folder or into a patch, and may then delete there.

// A move has put some files at one of two paths, since its target may be a folder.
type move struct {
	files Selection
	to    []string
}

func (r *reader) move(s shell.Step) {
	operands := s.Operands()
	if len(operands) < 2 || s.Has("-t") {
		return
	}
	target := s.Path(operands[len(operands)-1])
	for _, source := range operands[:len(operands)-1] {
		to := []string{target, path.Join(target, path.Base(source))}
		for _, earlier := range r.takeOut(s, []string{source}) {
			r.moved = append(r.moved, move{earlier.files, to})
		}
		r.moved = append(r.moved, move{Selection{Dir: s.Dir, Paths: []string{s.Path(source)}, Kinds: anything}, to})
	}
}

// takeOut ends the moves whose files a step takes from their new place, and returns them.
func (r *reader) takeOut(s shell.Step, sources []string) (ended []move) {
	r.moved = slices.DeleteFunc(r.moved, func(m move) bool {
		isTaken := slices.ContainsFunc(sources, func(word string) bool {
			source := s.Path(word)
			return slices.Contains(m.to, source) || IsGlob(source) && slices.Contains(m.to, path.Dir(source))
		})
		if isTaken {
			ended = append(ended, m)
		}
		return isTaken
	})
	return ended
}

func (r *reader) discardMoved(removed Selection) {
	for _, m := range r.moved {
		if slices.ContainsFunc(m.to, removed.Covers) && !isUnknown(m.to[0]) {
			r.addFiles(Act{Effect: Discard, files: m.files})
		}
	}
}

func (r *reader) savePatch(file string, holds Selection) {
	if r.patches == nil {
		r.patches = map[string]Selection{}
	}
	r.patches[file] = holds
	r.copyTo(file, holds)
}

// patch reads `git apply` and `patch`. To reverse a diff is a discard, or if the diff was saved, a move into its file.
func (r *reader) patch(s shell.Step) {
	switch {
	case s.Has("--cached --check --dry-run"):
	case !s.Has("-R --reverse") && len(s.Operands()) == 0: // It reads one that is not known, which may be any.
		r.moved = nil
	case !s.Has("-R --reverse"):
		r.takeOut(s, s.Operands())
	case s.Piped != nil && s.Piped.Is("git"):
		if source := gitStepOf(*s.Piped); source.verb == "diff" {
			r.discard(source.lists())
		}
	default:
		for _, word := range s.Operands() {
			if holds, isSaved := r.patches[s.Path(word)]; isSaved {
				r.moved = append(r.moved, move{holds, []string{s.Path(word)}})
			}
		}
	}
}

// mirror is for `rsync --delete`, which removes from its target what its source lacks.
func (r *reader) mirror(s shell.Step) {
	o := parseOptions(s.Args, "-e -f --rsh --filter --exclude --include --exclude-from")
	deletes := slices.ContainsFunc(o.flags, func(f flag) bool { return strings.HasPrefix(f.name, "--del") })
	if !s.Is("rsync") || !deletes || o.has("-n --dry-run") || len(o.operands) != 2 {
		return
	}
	source, target := o.operands[0], o.operands[1]
	if strings.Contains(target, ":") || IsGlob(source) || isUnknown(source) {
		return
	}
	if !strings.HasSuffix(source, "/") { // The folder itself is copied into the target.
		target = path.Join(target, path.Base(source))
	}
	r.discard(Selection{
		Dir: s.Dir, Paths: []string{s.Path(target)}, Kinds: anything, Spared: o.values("--exclude"),
		Mirrors: s.Path(source),
	})
}
