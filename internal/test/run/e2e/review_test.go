//go:build e2e

package e2e

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path/filepath"
	"strings"
	"testing"

	"beckon/internal/test/fake/agentmodel"
	"beckon/internal/test/testkit"
)

const ownClient = "[model]\nprovider = \"claude\"\nreview = true\n"

// serveReviews starts the bridge, and returns the whole of each request that its claude sends to the model.
func (l *lab) serveReviews(turns ...agentmodel.Turn) (*testkit.Process, <-chan string) {
	target, err := url.Parse(agentmodel.New(l.T, turns...).URL)
	testkit.Check(l.T, err)
	requests := make(chan string, 100)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // A part will fail the test.
		if r.URL.Path == "/v1/messages" {
			requests <- string(body)
		}
		r.Body = io.NopCloser(bytes.NewReader(body))
		httputil.NewSingleHostReverseProxy(target).ServeHTTP(w, r)
	}))
	l.T.Cleanup(proxy.Close)
	serve := l.With("ANTHROPIC_BASE_URL=" + proxy.URL).Start("serve")
	l.dm.Type("away")
	l.dm.Await("away")
	return serve, requests
}

func TestTheUsersOwnClaudeReviewsATurnAndSeesNothingElse(t *testing.T) {
	l := newAccount(t, ownClient, `{"verbose":true}`)
	l.model.Subagent("Mend", agentmodel.Bash("sh check.sh"), agentmodel.Turn{
		Text: "It is mended; see @" + l.Write("diary.txt", "the private diary"),
	})
	l.Write(".claude/CLAUDE.md", "the private instructions")
	l.Run("install", "claude", "--yes")
	reported := make(chan struct{})
	_, requests := l.serveReviews(agentmodel.Turn{
		Tool: "StructuredOutput", Input: `{"objection":"The check failed after all.","step":1}`, Until: reported,
	})

	l.print("Mend the check", "--allowedTools", "Bash").Wait(t)
	l.dm.Await("It is mended")
	close(reported)
	l.dm.Await("It is mended", "The check failed after all. (step 1: sh check.sh)")

	request := <-requests
	testkit.Contains(t, request, "You review one finished turn", "Mend the check", "expected 3, got 2")
	testkit.Lacks(t, request, "the private diary", "the private instructions", "[beckon]")
	var sent struct{ Tools []struct{ Name string } }
	testkit.Check(t, json.Unmarshal([]byte(request), &sent))
	if len(sent.Tools) != 1 || sent.Tools[0].Name != "StructuredOutput" || len(requests) > 0 {
		t.Errorf("it had the tools %v, and sent %d more requests", sent.Tools, len(requests))
	}
	for _, pattern := range []string{".claude/projects/*/*.jsonl", "beckon/state/sessions/*"} {
		if found, _ := filepath.Glob(filepath.Join(l.Dir, pattern)); len(found) != 1 {
			t.Errorf("the agent's is not the only session: %q", found)
		}
	}
	testkit.Lacks(t, strings.Join(l.model.Requests(), "\n"), "failed after all")
}

func TestAReviewInProseIsAFailureAndNoObjection(t *testing.T) {
	l := newAccount(t, ownClient, "", agentmodel.Bash("sh check.sh"), agentmodel.Turn{Text: "It is mended."})
	l.Run("install", "claude", "--yes")
	prose := agentmodel.Turn{Text: `{"objection":"Only prose.","step":1}`}
	serve, _ := l.serveReviews(prose, prose)
	l.print("Mend the check", "--allowedTools", "Bash").Wait(t)
	testkit.Eventually(t, "the failure in the log", func() bool {
		return strings.Contains(serve.Output(), "not the JSON that was asked for")
	})
	testkit.Lacks(t, l.dm.Await("It is mended").Text, "Only prose")
}
