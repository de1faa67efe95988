package loop

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"beckon/detect/shell"
)

// noteEdit records which file a step wrote or ran, and which lines it went over.
func (s *step) noteEdit(c shell.Call, name string) {
	if name == "" {
		return
	}
	s.File = file(short(digest(path.Dir(name))))<<16 | file(short(digest(path.Base(name))))
	if !s.wrote() {
		return
	}
	_, body, _ := strings.Cut(c.Input, "\n") // The first line is the command.
	s.Lines = sketchLines(shell.Ends(c.Old), shell.Ends(cmp.Or(c.New, body)))
	if c.Old != "" {
		s.Shift = int32(digest(c.Old, c.New) - digest(c.New, c.Old))
	}
}

func (s step) wrote() bool { return s.is(edit|changed) && !s.is(failed|ran) }

// A file is the short digests of its folder and its name.
type file uint32

// sameName leaves the folder out, since a command may name a file from anywhere.
func (f file) sameName(other file) bool { return uint16(f) == uint16(other) }

func short(digest uint32) uint16 { return max(uint16(digest>>16^digest), 1) }

// A sketch is the four lowest short digests of a set of lines. Two sets that overlap much are likely to share one.
type sketch uint64

const sketchSize = 4

func sketchLines(texts ...string) (k sketch) {
	const telling = 12 // Shorter lines, such as `return nil`, are everywhere.
	var lines []uint16
	for _, text := range texts {
		for line := range strings.Lines(text) {
			line = strings.TrimSpace(line)
			if len(line) > telling {
				lines = append(lines, short(digest(line)))
			}
		}
	}
	slices.Sort(lines)
	lines = slices.Compact(lines)
	for _, line := range lines[:min(len(lines), sketchSize)] {
		k = k<<16 | sketch(line)
	}
	return k
}

func (k sketch) overlaps(other sketch) bool {
	for ; k != 0; k >>= 16 {
		for o := other; o != 0; o >>= 16 {
			if uint16(k) == uint16(o) {
				return true
			}
		}
	}
	return false
}
