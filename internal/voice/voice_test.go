package voice_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"beckon/config"
	"beckon/internal/test/testkit"
	"beckon/internal/voice"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func TestWithNothingConfiguredThereIsNoTranscriber(t *testing.T) {
	if voice.New(config.Voice{}) != nil {
		t.Error("there is one")
	}
}

func TestAnEndpointGetsTheRecordingAndTheModel(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		file, header, err := r.FormFile("file")
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		audio, _ := io.ReadAll(file)
		fmt.Fprintf(w, `{"text":" %s %s %s %s\n"}`, r.URL.Path, r.FormValue("model"), header.Filename, audio)
	}))
	defer server.Close()
	words, err := voice.New(config.Voice{APIURL: server.URL + "/v1", Model: "tiny"})(t.Context(), "a.oga", []byte("hi"))
	testkit.Check(t, err)
	if want := "/v1/audio/transcriptions tiny voice.ogg hi"; words != want {
		t.Errorf("got %q, want %q", words, want)
	}
}

func TestARedirectTakesTheRecordingNowhere(t *testing.T) {
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		t.Error("the redirect was followed")
	}))
	defer other.Close()
	server := httptest.NewServer(http.RedirectHandler(other.URL, http.StatusTemporaryRedirect))
	defer server.Close()
	_, err := voice.New(config.Voice{APIURL: server.URL, Model: "tiny"})(t.Context(), "", []byte("hi"))
	testkit.Contains(t, fmt.Sprint(err), "it redirects")
}

func TestACommandGetsAFileOfOurNamingAndNoShell(t *testing.T) {
	words, err := voice.New(config.Voice{Command: []string{"cat"}})(t.Context(), "", []byte("run the tests\n"))
	if err != nil || words != "run the tests" {
		t.Errorf("got %q, %v", words, err)
	}

	echo := voice.New(config.Voice{Command: []string{"echo", "$HOME;", config.AudioFile}})
	words, err = echo(t.Context(), "../my note.M4A", nil)
	testkit.Check(t, err)
	var first, path string
	_, _ = fmt.Sscan(words, &first, &path)
	if first != "$HOME;" || filepath.Base(path) != "voice.m4a" {
		t.Errorf("got %q", words)
	}
	if _, err := os.Stat(path); err == nil {
		t.Error("the recording was left behind")
	}
}

func TestACommandThatFailsSaysWhy(t *testing.T) {
	for cause, command := range map[string][]string{
		"No such file":               {"cat", "missing-model"},
		"not found":                  {"no-such-transcriber"},
		"far more than a transcript": {"yes"},
	} {
		_, err := voice.New(config.Voice{Command: command})(t.Context(), "", []byte("hi"))
		testkit.Contains(t, fmt.Sprint(err), cause)
	}
}
