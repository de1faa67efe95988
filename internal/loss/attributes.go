package loss

import (
	"os"
	"strconv"
	"strings"
	"time"

	"beckon/detect/guard"
)

// passesTests reports whether a file is one that find would print, or that rsync would delete.
func (l *lookup) passesTests(sel guard.Selection, file string) bool {
	if sel.Mirrors != "" && exists(l.resolve(sel.Mirrors)+strings.TrimPrefix(file, sel.Paths[0])) {
		return false
	}
	for _, test := range sel.Tests {
		if holds, isKnown := l.test(test, file); isKnown && holds == test.Negated {
			return false
		}
	}
	return true
}

func (l *lookup) test(t guard.Test, file string) (holds, isKnown bool) {
	info, err := os.Lstat(file)
	if err != nil {
		return false, false
	}
	age := time.Since(info.ModTime())
	switch t.Name {
	case "-mtime":
		return compare(int64(age/(24*time.Hour)), t.Value)
	case "-mmin":
		return compare(int64(age/time.Minute), t.Value)
	case "-size":
		number := strings.TrimRight(t.Value, "bckMG")
		units := map[string]int64{"": 512, "b": 512, "c": 1, "k": 1 << 10, "M": 1 << 20, "G": 1 << 30}
		unit := units[t.Value[len(number):]]
		if unit == 0 {
			return false, false
		}
		return compare((info.Size()+unit-1)/unit, number)
	}
	other, err := os.Stat(l.resolve(t.Value))
	return err == nil && info.ModTime().After(other.ModTime()), err == nil
}

// compare reads find's "+7", "-7" and "7".
func compare(n int64, bound string) (holds, isKnown bool) {
	limit, err := strconv.ParseInt(strings.TrimLeft(bound, "+-"), 10, 64)
	switch {
	case err != nil:
		return false, false
	case bound[0] == '+':
		return n > limit, true
	case bound[0] == '-':
		return n < limit, true
	}
	return n == limit, true
}
