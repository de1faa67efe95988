package turn

import (
	"hash/crc32"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"beckon/detect"
	"beckon/detect/scope"
	"beckon/detect/shell"
	"beckon/internal/sys/journal"
	"beckon/internal/sys/redact"
)

// A Write is a batch of calls that could have changed files. All sessions share one journal of them.
type Write struct {
	Version int    `json:"version"`
	Session string `json:"session"`
	// Dir is where the calls ran, some time between From and To.
	Dir  string    `json:"dir"`
	From time.Time `json:"from"`
	To   time.Time `json:"to"`
	// Edited has the files that edit tools wrote, and Reach what the commands could have.
	Edited []string `json:"edited,omitempty"`
	shell.Reach
	// Typed has, for each manifest among Edited, checksums of the words in its edits. It is nil for one whose words are not known.
	Typed map[string][]uint16 `json:"typed,omitempty"`
	// Background means that a command may have gone on after To.
	Background bool `json:"background,omitempty"`
}

// WriteOf describes calls that ended just now and began after a past moment. It reports false if they changed nothing.
func WriteOf(calls []shell.Call, dir string, after time.Time, secrets ...string) (w Write, writes bool) {
	w = Write{Version: 1, Dir: dir, From: after, To: time.Now()}
	for _, call := range calls {
		switch {
		case call.Tool == detect.Edit && call.Result != detect.Failed && call.Path != "":
			if !filepath.IsAbs(call.Path) {
				call.Path = filepath.Join(dir, call.Path)
			}
			w.noteEdit(call.Event)
		case call.Tool == detect.Shell:
			reach := call.Reach(dir)
			if len(reach.Paths) > 0 { // What was taken for a path may be a secret.
				if masked := redact.Mask(call.Input, secrets...); masked != call.Input {
					reach = shell.Describe(detect.Event{Tool: detect.Shell, Input: masked}).Reach(dir)
				}
			}
			w.Paths, w.Packages, w.Anywhere = append(w.Paths, reach.Paths...), w.Packages || reach.Packages, w.Anywhere || reach.Anywhere
			w.Entered, w.Brings = append(w.Entered, reach.Entered...), append(w.Brings, reach.Brings...)
			w.Background = w.Background || !reach.None() && call.Background
		case call.MayWrite:
			w.Anywhere = true
		}
	}
	return w, len(w.Edited) > 0 || !w.None()
}

func (w *Write) noteEdit(call detect.Event) {
	const mostBytes = 4 << 10 // This keeps the journal's lines short.
	known := w.Typed[call.Path] != nil || !slices.Contains(w.Edited, call.Path)
	w.Edited = append(w.Edited, call.Path)
	if !known || call.Input == "" || len(call.Input) > mostBytes || !scope.IsPackaging(filepath.Base(call.Path)) {
		delete(w.Typed, call.Path)
		return
	}
	if w.Typed == nil {
		w.Typed = map[string][]uint16{}
	}
	w.Typed[call.Path] = append(w.Typed[call.Path], wordSums(call.Input)...)
}

// wordSums are too short to give a secret away. The text may be JSON, where an escape would cling to the next word.
func wordSums(s string) (sums []uint16) {
	s = strings.NewReplacer(`\n`, " ", `\t`, " ", `\r`, " ", `\u003e`, " ").Replace(strings.ToLower(s))
	for word := range strings.FieldsFuncSeq(s, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		sums = append(sums, uint16(crc32.ChecksumIEEE([]byte(word))))
	}
	slices.Sort(sums)
	return slices.Compact(sums)
}

func (k Keeper) journal() string { return filepath.Join(k.stateDir, "writes.jsonl") }

// Record notes a write of the keeper's session.
func (k Keeper) Record(w Write) error {
	w.Session = k.session
	return journal.Append(k.journal(), w)
}

// Writes are those of one turn, newest first.
type Writes struct{ own, others []Write }

// Count is how many the turn's own session made.
func (w Writes) Count() int { return len(w.own) }

func (w Writes) revisions() (all []string) {
	for _, write := range w.own {
		all = append(all, write.Brings...)
	}
	return all
}

// Writes reads the journal back to the turn's start.
func (t *Turn) Writes() Writes { return t.latestWrites(math.MaxInt) }

func (t *Turn) latestWrites(most int) (writes Writes) {
	for w := range journal.Newest[Write](t.keeper.journal()) {
		switch {
		case len(writes.own) == most, w.To.Before(t.Began.Add(-time.Minute)): // Hooks that run together can append out of order.
			return writes
		case w.To.Before(t.Began):
		case w.Session == t.keeper.session:
			writes.own = append(writes.own, w)
		default:
			writes.others = append(writes.others, w)
		}
	}
	return writes
}
