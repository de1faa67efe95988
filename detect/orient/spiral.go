package orient

import (
	"fmt"
	"slices"
	"time"
	"unicode"

	"beckon/detect"
	"beckon/detect/prose"
	"beckon/internal/sys/lex"
)

// change is the digest of an edit. From the top it has 16 bits for the file, 32 for
// the difference, one for its direction and one for failing. No difference is git putting the file back.
type change uint64

const (
	failing   change = 1
	backwards change = 2
	fileShift        = 34
)

// debugPrints start the lines that come and go in any debugging.
var debugPrints = []string{
	"print", "fmt.Print", "console.", "dbg!", "eprint", "puts ", "System.out", "log.", "logger.", "breakpoint",
	"debugger",
}

func fileOf(name string) change { return change(uint16(digest(name))) << fileShift }

// changeOf sums the tokens that come and go, so that spacing, comments and the lines around
// do not matter, and an undoing has the opposite sum. Size is how many tokens differ.
func changeOf(e edit) (c change, size int) {
	counts := map[string]int{}
	for sign, lines := range map[int][]string{-1: e.old, 1: e.new} {
		for _, line := range lines {
			if !lex.Starts(line, debugPrints...) {
				countTokens(counts, line, sign)
			}
		}
	}
	var sum uint32
	for token, n := range counts {
		sum += uint32(n) * digest(token)
		size += max(n, -n)
	}
	c = fileOf(e.path) | change(min(sum, -sum))<<2
	if -sum < sum {
		c |= backwards
	}
	return c, size
}

func countTokens(counts map[string]int, line string, sign int) {
	for _, name := range identifiers(line) {
		counts[name] += sign
	}
	for i, r := range line {
		if r < unicode.MaxASCII && !prose.IsWordRune(r) && !unicode.IsSpace(r) {
			counts[line[i:i+1]] += sign
		}
	}
}

func (c change) is(other change) bool { return c|failing == other|failing }

// restore is the change that stands for git putting this one's file back.
func (c change) restore() change { return c >> fileShift << fileShift }

func (c change) undoes(other change) bool {
	return c.is(other^backwards) || c == other.restore() || c == fileOf(".")
}

// spiral keeps the turn's changes, and compares each with those of earlier turns.
type spiral struct {
	Changes []change `json:"changes,omitempty"`
	// Novel counts the new changes since one was repeated, plus one. It is 0 if none was.
	Novel int `json:"novel,omitempty"`
}

func (p *spiral) observe(w World, s step, d *Detector) (v detect.Verdict) {
	const maxChanges, movedOn = 20, 3
	if d.Task.Redo {
		return v // The owner's own second thoughts are no spiral, now or later.
	}
	for _, name := range s.restored {
		p.Changes = append(p.Changes, fileOf(name))
	}
	for _, e := range s.edits {
		if isDoc(e.path) || isTest(e.path) || isScratch(e.path) {
			continue
		}
		c, size := changeOf(e)
		if size == 0 || d.Task.dictates(e) {
			continue
		}
		if w.Trail != nil && !slices.ContainsFunc(p.Changes, c.is) {
			if past := w.Trail().pastOf(c, d.Work.Began); past.repeats(e, size, d.Work.First) {
				v, p.Novel = past.verdict(e.path), 1
			} else if p.Novel > 0 {
				p.Novel++
			}
		}
		p.Changes = append(p.Changes, c)
	}
	p.Changes = last(p.Changes, maxChanges)
	p.mark(s.run)
	works := s.run.result == passed
	if p.Novel > 0 && v.Kind == detect.Nothing && (works || p.Novel > movedOn) {
		v, p.Novel = recovered(works), 0
	}
	return v
}

// mark notes how the tests went on each change that is still in place.
func (p *spiral) mark(r run) {
	for i, c := range p.Changes {
		undone := slices.ContainsFunc(p.Changes[i+1:], func(later change) bool { return later.undoes(c) })
		switch {
		case undone || c == c.restore():
		case r.result == failed:
			p.Changes[i] |= failing
		case r.result == passed:
			p.Changes[i] &^= failing
		}
	}
}

// past is what earlier turns did with one change.
type past struct {
	// made is when the last turn to make it began.
	made int64
	// stood means that some turn ended with it in place.
	inPlace, stood, failed bool
}

func (t Trail) pastOf(c change, thisTurn int64) (p past) {
	for _, turn := range t.Turns {
		if turn.Began == thisTurn {
			continue
		}
		for _, other := range turn.Changes {
			if other.is(c) {
				p.made, p.inPlace, p.failed = turn.Began, true, other&failing != 0
			} else if other.undoes(c) {
				p.inPlace = false
			}
		}
		p.stood = p.stood || p.inPlace
	}
	return p
}

// repeats tells a return from the same small change being made at one more place in the file.
func (p past) repeats(e edit, size int, sessionBegan int64) bool {
	const distinctive = 4 // Tokens.
	if !p.inPlace {
		return p.stood || p.failed
	}
	// It was written over, or the owner took it out between sessions.
	return p.failed && size >= distinctive && (len(e.old) == 0 || p.made < sessionBegan)
}

func (p past) verdict(name string) detect.Verdict {
	title, fate := "undoes and redoes a change", "a later turn undid it"
	if p.failed {
		title, fate = "returns to a change that failed", "the tests failed with it"
	}
	when := time.UnixMilli(p.made).UTC().Format("2006-01-02 15:04 MST")
	evidence := fmt.Sprintf("The same change to %s was made in the turn of %s, and %s.", quote(name), when, fate)
	return trouble(digest(name), title, evidence,
		"Work out why it did not hold then. Unless something is different now, take another approach.")
}
