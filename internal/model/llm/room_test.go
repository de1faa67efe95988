package llm

import (
	"encoding/json"
	"fmt"
	"net/http"
	"sync/atomic"
	"testing"

	"beckon/internal/test/fake/fakellm"
	"beckon/internal/test/testkit"
)

func TestAModelThatThinksAtLengthIsGivenRoom(t *testing.T) {
	fakellm.Each(t, func(t *testing.T, e *fakellm.Endpoint) {
		var requests atomic.Int32
		e.Break(func(w http.ResponseWriter, r *http.Request) {
			requests.Add(1)
			var asked struct {
				Room int `json:"max_tokens"`
			}
			if json.NewDecoder(r.Body).Decode(&asked) != nil || asked.Room < 4000 {
				fmt.Fprint(w, `{"stop_reason":"max_tokens","choices":[{"finish_reason":"length"}]}`)
				return
			}
			fmt.Fprint(w, `{"stop_reason":"end_turn","content":[{"type":"text","text":"{}"}],`+
				`"choices":[{"finish_reason":"stop","message":{"content":"{}"}}]}`)
		})
		m := modelFor(t, e.Config)
		for range 2 {
			_, err := m.Summarise(t.Context(), turn)
			testkit.Check(t, err)
		}
		if requests.Load() != 3 {
			t.Errorf("two summaries took %d requests", requests.Load())
		}
	})
}
