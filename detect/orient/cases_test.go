package orient_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"beckon/detect"
	"beckon/detect/orient"
	"beckon/internal/test/testkit"
)

type labelled struct {
	mode         orient.Mode
	name, script string
	// speaks means that it must be found, and isFact that it must then be a fact and no more.
	speaks, isFact bool
}

// loadCases returns every third case of each file, or the others.
func loadCases(t *testing.T, setAside bool) (cases []labelled) {
	files, err := filepath.Glob("testdata/*.txt")
	testkit.Check(t, err)
	for _, file := range files {
		data, err := os.ReadFile(file)
		testkit.Check(t, err)
		for i, block := range strings.Split("\n"+string(data), "\n== ")[1:] {
			if isThird := i%3 == 2; isThird == setAside {
				name, script, _ := strings.Cut(block, "\n")
				isFact := strings.HasPrefix(name, "fact")
				speaks := isFact || strings.HasPrefix(name, "speaks")
				mode := orient.Mode(strings.TrimSuffix(filepath.Base(file), ".txt"))
				cases = append(cases, labelled{mode, strings.TrimSpace(name), script, speaks, isFact})
			}
		}
	}
	if len(cases) == 0 {
		t.Fatal("no cases")
	}
	return cases
}

// judge counts speaking in another mode or voice as a false alarm.
func (c labelled) judge(t *testing.T) (hit, falseAlarm bool, found []orient.Observation) {
	found = newStage(t).play(c.script)
	wanted := func(f orient.Observation) bool {
		return c.speaks && f.Mode == c.mode && c.isFact == (f.Action == detect.Fact)
	}
	unwanted := func(f orient.Observation) bool { return !wanted(f) }
	return slices.ContainsFunc(found, wanted), slices.ContainsFunc(found, unwanted), found
}

func TestLabelledCases(t *testing.T) {
	for _, c := range loadCases(t, false) {
		if hit, falseAlarm, found := c.judge(t); hit != c.speaks || falseAlarm {
			t.Errorf("%s, %s: got %+v", c.mode, c.name, found)
		}
	}
}

// TestHeldOutCases prints its figure under -v. It allows a few misses, so that no rule has to be tuned to these cases.
func TestHeldOutCases(t *testing.T) {
	const leastPrecision, leastRecall = 95, 90
	var hits, falseAlarms, positives float64
	cases := loadCases(t, true)
	for _, c := range cases {
		hit, falseAlarm, found := c.judge(t)
		if hit != c.speaks || falseAlarm {
			t.Logf("%s, %s: got %+v", c.mode, c.name, found)
		}
		hits += one(hit)
		falseAlarms += one(falseAlarm)
		positives += one(c.speaks)
	}
	precision := 100 * hits / max(hits+falseAlarms, 1)
	recall := 100 * hits / max(positives, 1)
	t.Logf("%d cases: %.0f of %.0f found, %.0f false alarms; precision %.1f%%, recall %.1f%%",
		len(cases), hits, positives, falseAlarms, precision, recall)
	if precision < leastPrecision || recall < leastRecall {
		t.Errorf("want precision %d%% and recall %d%%", leastPrecision, leastRecall)
	}
}

func one(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}
