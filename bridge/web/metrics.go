package web

import (
	"cmp"
	"net/http"
	"strconv"

	"beckon/internal/history"
)

// metrics is `beckon metrics --json`.
func (s *server) metrics(r *http.Request) (history.Metrics, error) {
	const mostDays = 365
	days, err := strconv.Atoi(cmp.Or(r.URL.Query().Get("days"), "30"))
	if err != nil || days < 1 || days > mostDays {
		return history.Metrics{}, refusal{http.StatusBadRequest, "days must be from 1 to " + strconv.Itoa(mostDays)}
	}
	return history.Measure(s.stateDir, r.URL.Query().Get("repo"), s.now(r).AddDate(0, 0, -days))
}
