package scan

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"runtime"
	"strings"
	"testing"

	"beckon/internal/test/testkit"
)

func TestAnEditsTextReachesTheDetector(t *testing.T) {
	var steps []string
	for i := range 4 {
		steps = append(steps, fmt.Sprintf(`{"tool":"edit","path":"a.go","input":"edit %d","old":"v%d","new":"v%d"}`,
			i, i%2, (i+1)%2))
	}
	var got FirstHint
	session := `{"id":1,"steps":[` + strings.Join(steps, ",") + `]}`
	testkit.Check(t, Steps(strings.NewReader(session), func(r FirstHint) error { got = r; return nil }))
	if got.Step == nil || *got.Step != 3 || !strings.Contains(got.Evidence, "back and forth") {
		t.Errorf("got %+v", got)
	}
}

func TestDifferentEditsWithNoInputAreNoLoop(t *testing.T) {
	var steps []string
	for i := range 5 {
		steps = append(steps, fmt.Sprintf(`{"tool":"edit","path":"a.go","old":"func f%d()","new":"func g%[1]d()"}`, i))
	}
	session := `{"id":1,"steps":[` + strings.Join(steps, ",") + `]}`
	var got FirstHint
	testkit.Check(t, Steps(strings.NewReader(session), func(r FirstHint) error { got = r; return nil }))
	if got.ID == nil || got.Step != nil {
		t.Errorf("got %+v", got)
	}
}

const sessionSteps = 100

// healthySession never gets a hint, so every step is judged. A step has about 1 KB of text.
func healthySession() []byte {
	var steps []string
	for i := range sessionSteps / 4 {
		code := strings.Repeat(fmt.Sprintf(`\tdelay%d := backoff(attempt, 250*time.Millisecond)\n`, i), 20)
		steps = append(steps,
			fmt.Sprintf(`{"tool":"shell","input":"cd /app && grep -rn delay%d . | head -20",`+
				`"output":"%s","failed":false}`, i, code),
			fmt.Sprintf(`{"tool":"read","path":"f%d.go","input":"f%[1]d.go","output":"package mail\n%s"}`, i, code),
			fmt.Sprintf(`{"tool":"edit","path":"f%d.go","input":"replace\n%s",`+
				`"output":"updated","failed":false}`, i, code),
			fmt.Sprintf(`{"tool":"shell","input":"go test ./... 2>&1 | tail -30",`+
				`"output":"%s--- FAIL: TestRetry (0.%02ds)\n%d failed"}`, code, i, 99-i))
	}
	return []byte(`{"id":1,"steps":[` + strings.Join(steps, ",") + "]}\n")
}

// BenchmarkSteps replays gzipped files of two sizes. The heap that is in use at the last session should be the same.
func BenchmarkSteps(b *testing.B) {
	for _, sessions := range []int{100, 2000} {
		b.Run(fmt.Sprint(sessions*sessionSteps, "-steps"), func(b *testing.B) {
			var member bytes.Buffer
			zip := gzip.NewWriter(&member)
			_, err := zip.Write(healthySession())
			testkit.Check(b, err)
			testkit.Check(b, zip.Close())

			var memory runtime.MemStats
			for b.Loop() {
				file := make([]io.Reader, sessions)
				for i := range file {
					file[i] = bytes.NewReader(member.Bytes())
				}
				left := sessions
				testkit.Check(b, Steps(io.MultiReader(file...), func(r FirstHint) error {
					if r.Step != nil {
						return fmt.Errorf("a hint cut the session short: %s", r.Evidence)
					}
					if left--; left == 0 {
						runtime.GC()
						runtime.ReadMemStats(&memory)
					}
					return nil
				}))
			}
			b.ReportMetric(float64(b.N*sessions*sessionSteps)/b.Elapsed().Seconds(), "steps/s")
			b.ReportMetric(float64(memory.HeapAlloc)/1024, "KiB-heap")
		})
	}
}
