package resident

import (
	"fmt"
	"runtime"
	"slices"
	"testing"
)

func TestOnlyWhatCanBeReadAgainFromTheBinaryIsLetGo(t *testing.T) {
	smaps := ""
	for i, m := range []struct {
		mode, inode     string
		anonymous, swap int
	}{
		{"r-xp", "7", 0, 0}, {"r--p", "7", 0, 0}, {"r--p", "7", 4, 0}, {"r--p", "7", 0, 4}, {"rw-p", "7", 0, 0}, {"r--s", "8", 0, 0}, {"---p", "0", 0, 0},
	} {
		smaps += fmt.Sprintf("%x000-%x000 %s 00000000 fe:00 %s  /a b (deleted)\nRss: 8 kB\nAnonymous: %d kB\nSwap: %d kB\nVmFlags: rd ex mr mw me\n",
			i+1, i+2, m.mode, m.inode, m.anonymous, m.swap)
	}
	want := []mapping{{start: 0x1000, end: 0x2000, file: "fe:00 7"}, {start: 0x2000, end: 0x3000, file: "fe:00 7"}}
	if got := pristine(smaps, 0x1800); !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestMemoryIsGivenBackOnlyAfterWork(t *testing.T) {
	trim := Trimmer()
	trimmed := func() bool {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		if err := trim(t.Context()); err != nil {
			t.Fatal(err)
		}
		runtime.ReadMemStats(&after)
		return after.NumForcedGC > before.NumForcedGC
	}
	trimmed()
	runtime.KeepAlive(make([]byte, 2*worthTrimming))
	if first, second := trimmed(), trimmed(); !first || second {
		t.Errorf("trimmed after work: %v, and again with none: %v", first, second)
	}
}
