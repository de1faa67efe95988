package turn

import (
	"path/filepath"
	"slices"
	"strings"

	"beckon/detect"
	"beckon/detect/files"
	"beckon/detect/prose"
	"beckon/detect/scope"
	"beckon/detect/shell"
	"beckon/internal/sys/git"
)

// MayTeach reports whether a call could have shown the agent a request that is written down elsewhere.
// Reading code does not count, or each file would vouch for its own change.
func MayTeach(call shell.Call) bool {
	const shortest = 40 // Bytes of output. Less is a receipt.
	if len(call.Output) < shortest {
		return false
	}
	switch call.Tool {
	case detect.Shell:
		failedCheck := call.Does.Any(shell.Checks) && call.Ended.Failed
		return failedCheck || !call.Ended.Failed && slices.ContainsFunc(call.Actions, fetchesText)
	case detect.Read:
		return call.Result != detect.Failed && files.Of(call.Path).IsDoc()
	case detect.Other:
		return call.Result != detect.Failed && (call.MayWrite || strings.Contains(call.Input, "://"))
	}
	return false
}

func fetchesText(a shell.Action) bool {
	if a.Is("gh glab") {
		return a.Has("view api checks trace")
	}
	isDocument := func(name string) bool { return files.Of(name).IsDoc() }
	return a.Is("curl wget jira") || slices.ContainsFunc(a.Reads, isDocument)
}

// Learn keeps what the calls showed, if the request's own words do not say all. It reports whether it kept any.
func (t *Turn) Learn(calls []shell.Call) (learned bool) {
	if len(t.Request) == 0 || scope.ExtentOf(t.Request) == prose.Stated {
		return false
	}
	references := prose.References(strings.Join(t.Request, "\n"))
	for _, call := range calls {
		isReferredTo := func(reference string) bool { return strings.Contains(call.Input+call.Path, reference) }
		readsDocument := call.Tool == detect.Read || call.Tool == detect.Shell && !call.Does.Any(shell.Runs)
		// Any other document is as likely to be the project's manual, or the very file to be changed.
		if MayTeach(call) && (!readsDocument || slices.ContainsFunc(references, isReferredTo)) {
			t.learn(call.Whole().Output)
			learned = true
		}
	}
	return learned
}

// learn keeps the first texts, which tend to be the request itself, and the latest.
func (t *Turn) learn(text string) {
	const most = 6
	t.Read = scope.Widen(t.Read, t.store.maskEnds(text))
	if len(t.Read) > most {
		t.Read = slices.Replace(t.Read, most/2, most/2+2, "\n"+scope.RequestsLeftOut+"\n")
	}
}

// readDocuments takes in the plans that a prompt points at. A client may show the agent one with no call at all.
func (t *Turn) readDocuments(dir, prompt string) {
	if t.Fault != "" || prose.ExtentOf(prompt) != prose.Elsewhere {
		return
	}
	for _, path := range prose.References(prompt) {
		if !filepath.IsAbs(path) {
			path = filepath.Join(dir, path)
		}
		name, inside := git.Repo{Root: t.Root}.Name(path)
		if !inside || !files.Of(name).IsDoc() {
			continue
		}
		if text := readFile(path).text; !scope.HoldsSecrets(name, text) {
			t.learn(text)
		}
	}
}
