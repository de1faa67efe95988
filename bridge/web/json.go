package web

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"mime"
	"net/http"

	"beckon/cards"
	"beckon/internal/sys/redact"
)

// A refusal is the request's fault. Any other error is the server's.
type refusal struct {
	status int
	reason string
}

func (r refusal) Error() string { return r.reason }

// refused gives a status to what a method of cards.Tx would not do.
func refused(err error) error {
	switch {
	case err == nil, errors.As(err, new(refusal)):
		return err
	case errors.Is(err, cards.ErrNotFound):
		return refusal{http.StatusNotFound, cards.ErrNotFound.Error()}
	case errors.Is(err, cards.ErrClosed), errors.Is(err, cards.ErrSentBack):
		return refusal{http.StatusConflict, err.Error()}
	}
	return refusal{http.StatusBadRequest, err.Error()}
}

// api makes a route of a function. The page asks every second, so a reply that it already has is not sent again.
func api[T any](respond func(*http.Request) (T, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		value, err := respond(r)
		if err != nil {
			fail(w, err)
			return
		}
		var body bytes.Buffer
		encoder := json.NewEncoder(&body)
		encoder.SetEscapeHTML(false) // As the commands print it. No browser may take it for HTML: see guard.
		if err := encoder.Encode(value); err != nil {
			fail(w, err)
			return
		}
		tag := `"` + digest(body.String()) + `"`
		w.Header().Set("ETag", tag)
		if r.Method == http.MethodGet && r.Header.Get("If-None-Match") == tag {
			w.WriteHeader(http.StatusNotModified)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = body.WriteTo(w) // The client may have gone.
	}
}

func fail(w http.ResponseWriter, err error) {
	var why refusal
	errors.As(err, &why)
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(cmp.Or(why.status, http.StatusInternalServerError))
	_ = json.NewEncoder(w).Encode(map[string]string{"error": redact.Mask(err.Error())}) // The client may have gone.
}

// decode reads a request's body. One that is empty is the zero value.
func decode[T any](r *http.Request) (value T, err error) {
	data, err := io.ReadAll(r.Body)
	mediaType, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
	var tooLarge *http.MaxBytesError
	switch {
	case errors.As(err, &tooLarge):
		return value, refusal{http.StatusRequestEntityTooLarge, "the request is too large; shorten the text"}
	case err != nil || len(data) == 0:
		return value, refused(err)
	case mediaType != "application/json":
		return value, refusal{http.StatusUnsupportedMediaType, "the body must be application/json"}
	case json.Unmarshal(data, &value) != nil:
		return value, refusal{http.StatusBadRequest, "the body is not a JSON object of the documented fields"}
	}
	return value, nil
}
