package scope

import (
	"path"
	"slices"
	"strings"
)

// pairMoves makes one change of a deleted file and a new one that is mostly the same.
// It also maps each new path to the old.
func pairMoves(changes []Change) (paired []Change, from map[string]string) {
	from = map[string]string{}
	paired = slices.Clone(changes)
	holders := map[string][]int{} // The new files that have each line.
	sizes := make([]int, len(changes))
	if !slices.ContainsFunc(changes, func(c Change) bool { return c.Deleted }) {
		return paired, from
	}
	for i, c := range changes {
		if c.Created {
			for line := range marksOf(c, c.After) {
				holders[line] = append(holders[line], i)
				sizes[i]++
			}
		}
	}
	moved := map[string]bool{}
	for _, gone := range changes {
		if !gone.Deleted {
			continue
		}
		lines, shared := marksOf(gone, gone.Before), make([]int, len(changes))
		for line := range lines {
			for _, i := range holders[line] {
				shared[i]++
			}
		}
		best, bestShare := -1, 0.49
		for i, n := range shared {
			share := float64(n) / float64(max(sizes[i], len(lines), 1))
			if path.Base(changes[i].Path) == path.Base(gone.Path) {
				share *= 1.001 // Of several that are as alike, it is the one that kept the name.
			}
			if share > bestShare && paired[i].Created {
				best, bestShare = i, share
			}
		}
		if best >= 0 {
			paired[best].Before, paired[best].Created = gone.Before, false
			from[paired[best].Path], moved[gone.Path] = gone.Path, true
		}
	}
	return slices.DeleteFunc(paired, func(c Change) bool { return moved[c.Path] }), from
}

// marksOf returns what a file is known by after a move: its lines, or all of it if it has none to speak of.
func marksOf(c Change, text string) map[string]bool {
	marks := linesOf(text + c.Identity)
	if len(marks) == 0 && c.Opaque == "" {
		marks[text] = true
	}
	return marks
}

// linesOf leaves out blank lines and lone brackets, which any two files share.
func linesOf(text string) map[string]bool {
	lines := map[string]bool{}
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); len(line) > 2 {
			lines[line] = true
		}
	}
	return lines
}

func linesAddedTo(files []*profile) map[string]bool {
	lines := map[string]bool{}
	for _, p := range files {
		added, _ := p.lines()
		for _, line := range added {
			lines[strings.TrimSpace(line)] = true
		}
	}
	return lines
}

// wasAbsorbed reports whether most of a deleted file's lines were added to other files, as when it is split or merged.
func (j *judgement) wasAbsorbed(gone *profile) bool {
	lines, added, missing := linesOf(gone.Before), j.addedLines(), 0
	for line := range lines {
		if !added[line] {
			missing++
		}
	}
	return 2*missing < len(lines)
}
