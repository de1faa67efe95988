package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"beckon/internal/test/fake/fakechat"
	"beckon/internal/test/testkit"
)

// anonymousMiB is the memory that is the process's own. The pages of its binary are the system's cache.
func anonymousMiB(b *testing.B, p *testkit.Process) float64 {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.PID()))
	testkit.Check(b, err)
	kib, err := strconv.ParseFloat(string(regexp.MustCompile(`RssAnon:\s*(\d+)`).FindSubmatch(status)[1]), 64)
	testkit.Check(b, err)
	return kib / 1024
}

// busyTime adds up the threads' time on a core, which the scheduler counts finely enough for an idle process.
func busyTime(b *testing.B, p *testkit.Process) (total time.Duration) {
	threads, err := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", p.PID()))
	testkit.Check(b, err)
	for _, thread := range threads {
		stat, err := os.ReadFile(thread)
		testkit.Check(b, err)
		spent, err := time.ParseDuration(strings.Fields(string(stat))[0] + "ns")
		testkit.Check(b, err)
		total += spent
	}
	return total
}

func BenchmarkServeIdle(b *testing.B) {
	const used, idle = 200, time.Minute
	fakechat.Each(b, func(b *testing.B, dm *fakechat.DM) {
		for b.Loop() {
			h := testkit.NewHome(b, dm.Config)
			serve := h.Start("serve")
			for range used {
				roundTrip(h, dm)
			}
			time.Sleep(time.Second)
			before := busyTime(b, serve)
			time.Sleep(idle)
			b.ReportMetric(100*float64(busyTime(b, serve)-before)/float64(idle), "%core")
			b.ReportMetric(anonymousMiB(b, serve), "MiB")
			serve.Kill()
		}
		b.ReportMetric(0, "ns/op")
	})
}

// BenchmarkServeWorn serves all three platforms at once, which take turns to answer and to drop the connection.
func BenchmarkServeWorn(b *testing.B) {
	const cardsPerCut = 20
	for _, count := range []int{1000, 10_000} {
		b.Run(fmt.Sprintf("%d-cards-%d-reconnects", count, count/cardsPerCut), func(b *testing.B) {
			for b.Loop() {
				dms := []*fakechat.DM{fakechat.NewTelegram(b).DM, fakechat.NewDiscord(b).DM, fakechat.NewSlack(b).DM}
				h := testkit.NewHome(b, dms[0].Config+dms[1].Config+dms[2].Config)
				serve := h.Start("serve")
				for n := range count {
					dm := dms[n%len(dms)]
					if n%cardsPerCut == 0 {
						dm.Disconnect()
					}
					roundTrip(h, dm)
				}
				time.Sleep(10 * time.Second)
				b.ReportMetric(anonymousMiB(b, serve), "MiB")
				serve.Signal(b, syscall.SIGQUIT) // It prints its goroutines as it ends.
				serve.Wait(b)
				b.ReportMetric(float64(strings.Count(serve.Output(), "\ncreated by ")), "goroutines")
			}
			b.ReportMetric(0, "ns/op")
		})
	}
}
