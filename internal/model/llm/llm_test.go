package llm

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"beckon/config"
	"beckon/internal/memory"
	"beckon/internal/test/fake/fakellm"
	"beckon/internal/test/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func modelFor(t *testing.T, settings string) *Model {
	t.Helper()
	dir := t.TempDir()
	path := filepath.Join(dir, "config.toml")
	testkit.Check(t, os.WriteFile(path, []byte(settings), 0o600))
	cfg, err := config.Load(path)
	testkit.Check(t, err)
	m, err := New(dir, cfg)
	testkit.Check(t, err)
	return m
}

var turn = memory.Record{
	ID:       "a1b2",
	Source:   memory.Turn,
	Ref:      "session s1",
	Intent:   "add a cache",
	Decision: "I used an LRU.",
	Files:    []string{"cache.go"},
}

func TestThereIsNoModelByDefault(t *testing.T) {
	if m := modelFor(t, ""); m != nil {
		t.Errorf("got %+v", m)
	}
}

func TestASummaryIsReadFromAChattyReplyAndIsNeverTheOwnersWord(t *testing.T) {
	t.Setenv("ANTHROPIC_AUTH_TOKEN", "an-agents-own-token")
	t.Setenv("ANTHROPIC_BASE_URL", "http://127.0.0.1:1")
	t.Setenv("ANTHROPIC_CUSTOM_HEADERS", "X-Api-Key: an-agents-own-key")
	fakellm.Each(t, func(t *testing.T, e *fakellm.Endpoint) {
		e.Say("<think>{hm}</think>Here it is:\n```json\n" +
			`{"source":"card","decision":"Use an LRU","questions":["Which cache?"]}` + "\n```")
		r, err := modelFor(t, e.Config).Summarise(t.Context(), turn)
		keepsOrigin := r.Ref == turn.Ref && !r.Source.FromOwner()
		if err != nil || r.Decision != "Use an LRU" || r.Questions[0] != "Which cache?" || !keepsOrigin {
			t.Errorf("got %+v, %v", r, err)
		}
	})
}

func TestSecretsAreMaskedBeforeTheyAreSent(t *testing.T) {
	fakellm.Each(t, func(t *testing.T, e *fakellm.Endpoint) {
		e.Say("So it was [a1b2].")
		leaky := turn
		leaky.Rationale, leaky.Rejected = "the key is "+fakellm.Key, []string{`password="hunter2hunter2"`}
		_, err := modelFor(t, e.Config).Narrate(t.Context(), "why ghp_"+strings.Repeat("a", 36), []memory.Record{leaky})
		testkit.Check(t, err)
		testkit.Contains(t, e.Seen()[0], "I used an LRU")
		testkit.Lacks(t, e.Seen()[0], fakellm.Key, "hunter2", "ghp_")
	})
}

func TestANarrativeMayCiteOnlyWhatItWasGiven(t *testing.T) {
	e := fakellm.New(t, "openai")
	m := modelFor(t, e.Config)
	for reply, fit := range map[string]bool{
		"An LRU [a1b2].":                    true,
		"An LRU [a1b2, a1b2] for [masked].": true,
		"An LRU [a1b2], not Redis [ffff].":  false,
		"An LRU [a1b2, ffff].":              false,
		"An LRU for [masked].":              false,
		"An LRU.":                           false,
		"":                                  false,
	} {
		e.Say(reply)
		got, err := m.Narrate(t.Context(), "which cache?", []memory.Record{turn})
		isRefused := got == "" && errors.Is(err, ErrUnfit)
		if fit && got != reply || !fit && !isRefused {
			t.Errorf("for %q got %q, %v", reply, got, err)
		}
	}
}

func respond(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Location", "/elsewhere")
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

func TestABrokenEndpointGivesAnErrorWithoutTheKey(t *testing.T) {
	fakellm.Each(t, func(t *testing.T, e *fakellm.Endpoint) {
		m := modelFor(t, e.Config)
		for name, handler := range map[string]http.HandlerFunc{
			"refusal": respond(401, `{"type":"error","error":{"type":"authentication_error","message":"bad key `+
				fakellm.Key+`"}}`),
			"overload": respond(529, "<html>"),
			"redirect": respond(307, ""),
			"null":     respond(200, "null"),
			"empty":    respond(200, "{}"),
			"huge":     respond(200, strings.Repeat(" ", 9<<20)+"{}"),
			"cut off": respond(200, `{"stop_reason":"max_tokens","content":[{"type":"text","text":"{}"}],`+
				`"choices":[{"finish_reason":"length","message":{"content":"{}"}}]}`),
		} {
			e.Break(handler)
			if _, err := m.Summarise(t.Context(), turn); err == nil || strings.Contains(err.Error(), fakellm.Key) {
				t.Errorf("%s: got %v", name, err)
			}
		}
	})
}

func TestNothingIsSentPastTheBudgetUntilTheNextDay(t *testing.T) {
	e := fakellm.New(t, "anthropic")
	m := modelFor(t, e.Config+"daily_tokens = 3000")
	e.Break(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) })
	for range 3 {
		if _, err := m.Summarise(t.Context(), turn); errors.Is(err, errBudget) {
			t.Fatal("an outage used up the budget")
		}
	}
	e.Say("{}")
	var err error
	for err == nil {
		_, err = m.Summarise(t.Context(), turn)
	}
	if spent := len(e.Seen()) * fakellm.Tokens; !errors.Is(err, errBudget) || spent < 1000 || spent > 3000 {
		t.Errorf("spent %d tokens, and then got %v", spent, err)
	}
	testkit.Check(t, m.budget.spend(3000, time.Now().AddDate(0, 0, 1)))
}

func TestEmbeddingsComeBackInTheOrderOfTheirTexts(t *testing.T) {
	m := modelFor(t, fakellm.New(t, "openai").Config+`embeddings = "embedder"`)
	vectors, err := m.Embed(t.Context(), "cars", "soup")
	if got := fmt.Sprint(vectors); err != nil || got != "[[1 0] [0 1]]" {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestAReasoningModelWorksBehindAGateway(t *testing.T) {
	e := fakellm.New(t, "openai")
	e.Say("{}")
	_, err := modelFor(t, strings.Replace(e.Config, "writer", fakellm.Reasoner, 1)).Summarise(t.Context(), turn)
	testkit.Check(t, err)
}

func spent(t *testing.T, m *Model) (tokens int) {
	t.Helper()
	testkit.Check(t, m.budget.update(time.Now(), func(l *ledger) error { tokens = l.Tokens; return nil }))
	return tokens
}

func TestOnlyARequestThatWasSentCanCostTokens(t *testing.T) {
	fakellm.Each(t, func(t *testing.T, e *fakellm.Endpoint) {
		m := modelFor(t, strings.Replace(e.Config, "http://", "https://", 1))
		if _, err := m.Summarise(t.Context(), turn); err == nil || spent(t, m) != 0 {
			t.Errorf("a failed handshake cost %d tokens: %v", spent(t, m), err)
		}
		e.Break(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
		m = modelFor(t, e.Config)
		if _, err := m.Summarise(t.Context(), turn); err == nil || spent(t, m) < maxReply {
			t.Errorf("a lost reply cost %d tokens: %v", spent(t, m), err)
		}
	})
}

func TestAllTheTokensThatTheServerReportsAreCounted(t *testing.T) {
	fakellm.Each(t, func(t *testing.T, e *fakellm.Endpoint) {
		e.Say("{}")
		m := modelFor(t, e.Config)
		if _, err := m.Summarise(t.Context(), turn); err != nil || spent(t, m) != fakellm.Tokens {
			t.Errorf("counted %d tokens: %v", spent(t, m), err)
		}
	})
}

// A turn whose answer is unfit is passed over for good, and with no word in the log.
func TestAResponseThatHoldsNoReplyIsAFailureToTryAgain(t *testing.T) {
	fakellm.Each(t, func(t *testing.T, e *fakellm.Endpoint) {
		m := modelFor(t, e.Config)
		for _, body := range []string{"null", "{}", `{"error":"Unexpected endpoint or method."}`} {
			e.Break(respond(200, body))
			if _, err := m.Summarise(t.Context(), turn); err == nil || errors.Is(err, ErrUnfit) {
				t.Errorf("%s: got %v", body, err)
			}
		}
	})
}

func TestAReplyThatAFilterCutShortIsUnfit(t *testing.T) {
	fakellm.Each(t, func(t *testing.T, e *fakellm.Endpoint) {
		e.Break(respond(200, `{"stop_reason":"refusal","content":[{"type":"text","text":"An LRU [a1b2], but"}],`+
			`"choices":[{"finish_reason":"content_filter","message":{"content":"An LRU [a1b2], but"}}]}`))
		got, err := modelFor(t, e.Config).Narrate(t.Context(), "which cache?", []memory.Record{turn})
		if !errors.Is(err, ErrUnfit) {
			t.Errorf("got %q, %v", got, err)
		}
	})
}

// Upkeep stops at any other failure, so such a turn would hold up all the work behind it.
func TestAnInputThatTheServerWillNeverTakeIsUnfit(t *testing.T) {
	e := fakellm.New(t, "openai")
	m := modelFor(t, e.Config)
	for fields, unfit := range map[string]bool{
		`"type":"invalid_request_error","code":"context_length_exceeded"`: true,
		`"type":"exceed_context_size_error","code":400`:                   true,
		`"type":null,"code":"content_filter"`:                             true,
		`"type":"invalid_request_error","code":"model_not_found"`:         false,
	} {
		e.Break(respond(400, `{"error":{"message":"no",`+fields+`}}`))
		_, err := m.Summarise(t.Context(), turn)
		if err == nil || errors.Is(err, ErrUnfit) != unfit || spent(t, m) != 0 {
			t.Errorf("%s: got %v, for %d tokens", fields, err, spent(t, m))
		}
	}
}

func TestAServerThatNeedsNoKeyIsSentNone(t *testing.T) {
	t.Setenv("ANTHROPIC_API_KEY", "an-agents-own-key")
	fakellm.Each(t, func(t *testing.T, e *fakellm.Endpoint) {
		e.Break(func(w http.ResponseWriter, r *http.Request) {
			respond(400, fmt.Sprintf("sent %q", r.Header.Get("Authorization")+r.Header.Get("X-Api-Key")))(w, r)
		})
		_, err := modelFor(t, strings.Replace(e.Config, "api_key", "# api_key", 1)).Summarise(t.Context(), turn)
		testkit.Contains(t, fmt.Sprint(err), `sent ""`)
	})
}
