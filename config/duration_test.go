package config_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"beckon/config"
	"beckon/internal/test/testkit"
)

func TestDurationsAsPeopleTypeThem(t *testing.T) {
	for want, forms := range map[time.Duration][]string{
		0:                      {"0", "0s", "0 min", "0.0"},
		500 * time.Millisecond: {"500ms", ".5s", "500 milliseconds", "500000µs"},
		90 * time.Second:       {"90s", "90 seconds", "90 secs", "1m30s", "1 min 30 sec", "+90S"},
		5 * time.Minute:        {"5 min", "5min", " 5  Minutes ", "5 mins.", "5\u00a0m"},
		90 * time.Minute:       {"1h 30m", "1.5h", "1,5 h", "1h.5h", "1 hour and 30 minutes", "1 hr, 30 min"},
		24 * time.Hour:         {"1d", "1 day", "24 hrs"},
		14 * 24 * time.Hour:    {"2w", "2 weeks"},
		-time.Second:           {"-1s"},
	} {
		for _, form := range forms {
			if got, err := config.ParseDuration(form); got != want || err != nil {
				t.Errorf("%q is %v, %v; want %v", form, got, err, want)
			}
		}
	}
}

func TestWhatIsNoDurationSaysWhy(t *testing.T) {
	for want, forms := range map[string][]string{
		`has no unit (did you mean "5s", "5m" or "5h"?)`: {"5"},
		`"1h30m"`:           {"1h30"},
		"is not a duration": {"", "-", "soon", "min", "1:30", "1 month", "1,500s", "5 5m", "1h-5m", "5m please"},
		"is too long":       {"300000w", strings.Repeat("9", 400) + "s"},
	} {
		for _, form := range forms {
			_, err := config.ParseDuration(form)
			testkit.Contains(t, fmt.Sprintf("%q %v", form, err), want)
		}
	}
}
