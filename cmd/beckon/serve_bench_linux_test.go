package main

import (
	"fmt"
	"testing"
	"time"

	"beckon/cards"
	"beckon/internal/sys/proc"
	"beckon/internal/test/fake/fakechat"
	"beckon/internal/test/testkit"
)

// BenchmarkServeCrowded gives serve working sessions that each wait on two cards. It reports the
// time on a core that sending a card takes, and what then goes on watching over them.
func BenchmarkServeCrowded(b *testing.B) {
	const idle = 30 * time.Second
	for _, sessions := range []int{5, 50, 500} {
		b.Run(fmt.Sprintf("%d-sessions-%d-cards", sessions, 2*sessions), func(b *testing.B) {
			for b.Loop() {
				dm := fakechat.NewTelegram(b)
				h := testkit.NewHome(b, "[notify]\nsilence = \"1s\"\n"+dm.Config)
				var last cards.Card
				testkit.Check(b, storeOf(h).Update(func(tx *cards.Tx) (err error) {
					for n := 0; n < 2*sessions && err == nil; n++ {
						id := fmt.Sprint("s", n/2)
						tx.RegisterSession(cards.Origin{Session: id, Repo: "shop"}, proc.Process{}, false)
						tx.EditSession(id, func(s *cards.Session) { s.Working = true })
						last, err = tx.Raise(question(id))
					}
					return err
				}))
				serve := h.Start("serve")
				dm.Await("#" + last.ID)
				b.ReportMetric(busyTime(b, serve).Seconds()*1000/float64(2*sessions), "ms/card")
				time.Sleep(2 * time.Second)
				before := busyTime(b, serve)
				time.Sleep(idle)
				b.ReportMetric(100*float64(busyTime(b, serve)-before)/float64(idle), "%core")
				b.ReportMetric(anonymousMiB(b, serve), "MiB")
				serve.Kill()
			}
			b.ReportMetric(0, "ns/op")
		})
	}
}
