package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"beckon/internal/memory"
	"beckon/internal/test/testkit"
)

// prose makes up text whose words are as unevenly common as a language's.
type prose struct{ zipf *rand.Zipf }

func newProse() prose { return prose{rand.NewZipf(rand.New(rand.NewPCG(1, 2)), 1.1, 5, 30_000)} }

func (p prose) words(n int) string {
	const syllables = "balekimonuporasitovuzadefigohuja"
	words := make([]string, n)
	for i := range words {
		for rank := p.zipf.Uint64() + 16; rank > 0; rank /= 16 {
			words[i] += syllables[rank%16*2:][:2]
		}
	}
	return strings.Join(words, " ")
}

func (p prose) file() string { return "src/" + strings.ReplaceAll(p.words(2), " ", "/") + ".go" }

// filledMemory has commits with a body and a diff, and 500 of the owner's decisions.
func filledMemory(b *testing.B, size int) *testkit.Home {
	const batch = 1000
	h, p := testkit.NewHome(b, ""), newProse()
	store := memory.For(h.Beckon+"/state", h.Project)
	for n := 0; n < size; n += batch {
		records := make([]memory.Record, batch)
		for i := range records {
			r := memory.FromCommit(fmt.Sprintf("%040x", n+i), p.words(8)+"\n\n"+p.words(30),
				time.Unix(1e9+int64(n+i), 0), []string{p.file(), p.file()})
			r.Evidence.Code = p.words(100)
			if (n+i)%(size/500) == 0 {
				r = memory.Record{
					Source:    memory.Card,
					Ref:       fmt.Sprint(n + i),
					Intent:    "Which library for " + p.words(5) + "?",
					Decision:  p.words(2),
					Rationale: p.words(10),
					Rejected:  []string{p.words(2), p.words(2)},
				}
			}
			records[i] = r
		}
		_, err := store.Add(records...)
		testkit.Check(b, err)
	}
	return h
}

// usedBy returns processor time, which a busy machine distorts less than the clock.
func usedBy(b *testing.B, who int) time.Duration {
	var usage syscall.Rusage
	testkit.Check(b, syscall.Getrusage(who, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// BenchmarkRecall runs whole processes, each with another query of five words.
func BenchmarkRecall(b *testing.B) {
	small := filledMemory(b, 10_000)
	large := filledMemory(b, 100_000)
	var wall, cpu [2]samples
	for p := newProse(); b.Loop(); {
		query := p.words(5)
		for i, h := range []*testkit.Home{small, large} {
			cmd, began := h.Command(testkit.Binary(b), "recall", query, "--json"), time.Now()
			output, err := cmd.Output()
			wall[i] = append(wall[i], time.Since(began))
			testkit.Check(b, err)
			testkit.Contains(b, string(output), `"ref"`)
			cpu[i] = append(cpu[i], cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime())
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(wall[0].median(), "ms-10k")
	b.ReportMetric(cpu[0].median(), "cpu-ms-10k")
	b.ReportMetric(wall[1].median()/wall[0].median(), "100k/10k")
	b.ReportMetric(cpu[1].median()/cpu[0].median(), "cpu-100k/10k")
}

// BenchmarkMemoryInHook times what a prompt hook asks of memory at 10,000 records:
// the decisions in force, and storing any rule.
func BenchmarkMemoryInHook(b *testing.B) {
	h := filledMemory(b, 10_000)
	var wall, cpu [2]samples
	for p := newProse(); b.Loop(); {
		for i, prompt := range []string{p.words(40), p.words(40) + ". Never " + p.words(5)} {
			began, before := time.Now(), usedBy(b, syscall.RUSAGE_SELF)
			store := memory.For(h.Beckon+"/state", h.Project)
			_, err := store.InForce()
			testkit.Check(b, err)
			_, err = store.Add(memory.FromPrompt(prompt)...)
			testkit.Check(b, err)
			wall[i], cpu[i] = append(wall[i], time.Since(began)), append(cpu[i], usedBy(b, syscall.RUSAGE_SELF)-before)
		}
	}
	b.ReportMetric(0, "ns/op")
	for i, name := range []string{"plain", "with-rule"} {
		b.ReportMetric(wall[i].median(), "ms-"+name)
		b.ReportMetric(cpu[i].median(), "cpu-ms-"+name)
	}
}

// BenchmarkReplayGit replays made-up histories, in which each commit rewrites a file of 20 lines.
func BenchmarkReplayGit(b *testing.B) {
	for _, commits := range []int{10_000, 30_000} {
		b.Run(fmt.Sprint(commits), func(b *testing.B) {
			h, p := testkit.NewHome(b, ""), newProse()
			repo := h.Repo()
			var script strings.Builder
			for n := range commits {
				fmt.Fprintf(&script, "commit refs/heads/main\ncommitter dev <dev@example.com> %d +0000\ndata <<END\n"+
					"%s\n\n%s\nEND\nM 644 inline src/%d/%d.go\ndata <<END\n",
					1e9+n, p.words(8), p.words(30), n%20, n%997/20)
				for range 10 {
					fmt.Fprintf(&script, "// %s\n%s = %s(%s)\n", p.words(6), p.words(1), p.words(1), p.words(1))
				}
				script.WriteString("END\n")
			}
			repo.Write(".git/script", script.String())
			repo.Sh("git fast-import --quiet < .git/script")
			for b.Loop() {
				testkit.Check(b, os.RemoveAll(h.Beckon))
				before := usedBy(b, syscall.RUSAGE_CHILDREN)
				replay, peak := h.Start("replay", "git"), 0.0
				for ; !replay.Exited(); time.Sleep(50 * time.Millisecond) {
					peak = max(peak, familyMiB(fmt.Sprint(replay.PID())))
				}
				testkit.Contains(b, replay.Output(), fmt.Sprintf("Added %d commits", commits))
				b.ReportMetric((usedBy(b, syscall.RUSAGE_CHILDREN) - before).Seconds(), "cpu-s-with-git")
				b.ReportMetric(peak, "MiB-with-git")
			}
		})
	}
}

// familyMiB is the resident memory of a process and its children. One that has just ended counts for nothing.
func familyMiB(pid string) (total float64) {
	var size, resident float64
	statm, _ := os.ReadFile("/proc/" + pid + "/statm")
	_, _ = fmt.Sscan(string(statm), &size, &resident)
	threads, _ := os.ReadDir("/proc/" + pid + "/task")
	for _, thread := range threads {
		children, _ := os.ReadFile("/proc/" + pid + "/task/" + thread.Name() + "/children")
		for child := range strings.FieldsSeq(string(children)) {
			total += familyMiB(child)
		}
	}
	return total + resident*float64(os.Getpagesize())/(1<<20)
}
