package turn_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"beckon/internal/test/testkit"
)

// BenchmarkScale checks a usual turn, and then turns with ten and a hundred times as much of one thing.
func BenchmarkScale(b *testing.B) {
	type turnSize struct{ changed, edits, commands, commits, dirty, sentences int }
	usual := turnSize{changed: 3, edits: 30, commands: 10, commits: 1, dirty: 3, sentences: 2}
	sizes := map[string]turnSize{"usual": usual}
	for _, times := range []int{10, 100} {
		for name, grow := range map[string]func(*turnSize){
			"changed":  func(s *turnSize) { s.changed *= times },
			"edits":    func(s *turnSize) { s.edits *= times },
			"commands": func(s *turnSize) { s.commands *= times },
			"commits":  func(s *turnSize) { s.commits *= times },
			"dirty":    func(s *turnSize) { s.dirty *= times },
			"prompt":   func(s *turnSize) { s.sentences *= times },
			"all": func(s *turnSize) {
				*s = turnSize{3 * times, 30 * times, 10 * times, times, 3 * times, 2 * times}
			},
		} {
			size := usual
			grow(&size)
			sizes[fmt.Sprint(name, "-x", times)] = size
		}
	}
	for _, name := range slices.Sorted(maps.Keys(sizes)) {
		b.Run(name, func(b *testing.B) {
			size, repo := sizes[name], testkit.NewRepo(b)
			file := func(n int) string { return fmt.Sprintf("part%d/file%d.go", n/20, n) }
			source := func(n, delay int) string {
				handler := fmt.Sprintf("\nfunc handler%d(o Order) error { return store%d.Save(o) }\n", n, n%13)
				return fmt.Sprintf("package part\n\nconst retryDelay%d = %d\n", n, delay) + strings.Repeat(handler, 60)
			}
			for n := range 1000 {
				repo.Write(file(n), source(n, 0))
			}
			repo.Sh("touch -t 202001010000 */*.go") // Git reads a file again each time if it is as new as the index.
			repo.Commit("Start")
			for n := range size.dirty {
				repo.Write(file(999-n), source(999-n, 1))
			}
			var prompt strings.Builder
			for n := range size.sentences {
				fmt.Fprintf(&prompt, "Raise the retry delay of step%d, since orders time out under load. ", n)
			}
			s := sessionIn(repo, b.TempDir(), "s1")
			s.begin(prompt.String())
			for n := range size.commits {
				s.edit(file(0), source(0, -n-1))
				s.run("git commit -q -m Raise " + file(0))
			}
			for n := range size.commands {
				s.record(time.Now(), shellCall(fmt.Sprintf("rm -f part%d/scratch%d.txt", n%50, n)))
			}
			for n := range max(size.edits, size.changed) {
				s.edit(file(n%size.changed), source(n%size.changed, n+1))
			}
			var line, check, begin time.Duration
			other := sessionIn(repo, s.state, "s2")
			for b.Loop() {
				line += cpuFor(b, func() {
					if files := s.turn.CheckEdits(b.Context(), []string{repo.Path(file(0))}); len(files) != 1 {
						b.Fatalf("got %+v", files)
					}
				})
				check += cpuFor(b, func() {
					if report := s.check(); len(report.Files) != size.changed {
						b.Fatal(report.Line())
					}
				})
				begin += cpuFor(b, func() { other.begin(prompt.String()) })
			}
			b.ReportMetric(0, "ns/op")
			totals := map[string]time.Duration{"cpu-ms-edit-line": line, "cpu-ms-report": check, "cpu-ms-start": begin}
			for unit, total := range totals {
				b.ReportMetric(total.Seconds()*1000/float64(b.N), unit)
			}
		})
	}
}

// cpuFor returns the processor time of some work, git's included.
func cpuFor(b *testing.B, work func()) time.Duration {
	used := func() (total time.Duration) {
		for _, who := range []int{syscall.RUSAGE_SELF, syscall.RUSAGE_CHILDREN} {
			var usage syscall.Rusage
			testkit.Check(b, syscall.Getrusage(who, &usage))
			total += time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
		}
		return total
	}
	before := used()
	work()
	return used() - before
}
