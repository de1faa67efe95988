package httpapi

import (
	"context"
	"errors"
	"io"
	"math"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"beckon/bridge"
	"beckon/internal/test/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func get(ctx context.Context, c Client, url string) (status int, body []byte, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return 0, nil, err
	}
	response, err := c.Do(request)
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	body, err = io.ReadAll(response.Body)
	return response.StatusCode, body, err
}

func TestAConnectionThatGaveNoAnswerIsNotUsedAgain(t *testing.T) {
	cancellable, giveUp := context.WithCancel(t.Context())
	silent := make(chan string, 1)
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/silent" {
			silent <- r.RemoteAddr
			giveUp()
			<-r.Context().Done()
			panic(http.ErrAbortHandler) // An answer could still reach the client as it hangs up.
		}
		_, _ = io.WriteString(w, r.RemoteAddr)
	}))
	server.EnableHTTP2 = true // As on all the platforms.
	server.StartTLS()
	defer server.Close()
	client := NewClient()
	client.transport.TLSClientConfig = server.Client().Transport.(*http.Transport).TLSClientConfig.Clone()
	client.transport.TLSClientConfig.NextProtos = nil

	if _, _, err := get(cancellable, client, server.URL+"/silent"); err == nil {
		t.Fatal("the request succeeded")
	}
	if _, from, err := get(t.Context(), client, server.URL); err != nil || string(from) == <-silent {
		t.Errorf("the next request came from %s: %v", from, err)
	}
}

func TestAnEndlessResponseOrARedirectGoesNoFurther(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/moved" {
			http.Redirect(w, r, "/", http.StatusTemporaryRedirect)
			return
		}
		for chunk, err := make([]byte, 1<<16), error(nil); err == nil; {
			_, err = w.Write(chunk)
		}
	}))
	defer server.Close()
	if _, body, err := get(t.Context(), NewClient(), server.URL); len(body) != MaxResponse ||
		Detail(err) != "the response is too large" {
		t.Errorf("read %d bytes: %v", len(body), err)
	}
	if status, _, err := get(t.Context(), NewClient(), server.URL+"/moved"); status != http.StatusTemporaryRedirect {
		t.Errorf("got %d: %v", status, err)
	}
}

func TestAPauseIsFromASecondToAnHour(t *testing.T) {
	for _, c := range []struct {
		seconds float64
		want    time.Duration
	}{{-1, time.Second}, {0, time.Second}, {math.NaN(), time.Second}, {7, 7 * time.Second}, {1e30, time.Hour}} {
		if limit, _ := errors.AsType[*bridge.RateLimitError](RateLimited(c.seconds)); limit.RetryAfter != c.want {
			t.Errorf("%v s became %v", c.seconds, limit.RetryAfter)
		}
	}
}
