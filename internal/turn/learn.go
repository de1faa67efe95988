package turn

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unicode"

	"beckon/detect"
	"beckon/detect/files"
	"beckon/detect/prose"
	"beckon/detect/scope"
	"beckon/detect/shell"
	"beckon/internal/sys/git"
	"beckon/internal/sys/secretfile"
)

// MayTeach reports whether a call could have shown the agent what its request leaves unsaid.
// Reading code does not count, or each file would vouch for its own change.
func MayTeach(call shell.Call) bool {
	const shortest = 40 // Bytes of output. Less is a receipt.
	return len(call.Output) >= shortest && (isFailedCheck(call) || onlyFetches(call))
}

func isFailedCheck(call shell.Call) bool {
	return call.Tool == detect.Shell && call.Does.Any(shell.Checks) && call.Ended.Failed
}

// onlyFetches leaves out a call that may write, whose output can be the agent's own words.
func onlyFetches(call shell.Call) bool {
	switch call.Tool {
	case detect.Shell:
		writes := call.Does.Any(shell.Changes) || slices.ContainsFunc(call.Actions, sendsData)
		return !call.Ended.Failed && !writes && slices.ContainsFunc(call.Actions, fetchesText)
	case detect.Read:
		return call.Result != detect.Failed && files.Of(call.Path).IsDoc()
	case detect.Other:
		return call.Result != detect.Failed && !call.MayWrite
	}
	return false
}

func readsTracker(a shell.Action) bool {
	return a.Is("gh glab jira") && a.Has("view api checks trace")
}

func fetchesText(a shell.Action) bool {
	isDocument := func(name string) bool { return files.Of(name).IsDoc() }
	return readsTracker(a) || a.Is("curl wget") || slices.ContainsFunc(a.Reads, isDocument)
}

func sendsData(a shell.Action) bool {
	if a.Is("gh glab") {
		hasFields := a.Has("-f -F --field --raw-field --input") && !a.Has("GET")
		return hasFields || a.Has("POST PUT PATCH DELETE create comment edit")
	}
	return a.Is("curl wget") && a.Has("POST PUT PATCH DELETE -d -F --data --data-raw --json --form --post-data")
}

// Learn keeps what the calls showed, if the request's own words do not say all. They ran in dir.
// It reports whether it kept any.
func (t *Turn) Learn(dir string, calls []shell.Call) bool {
	const mostInABatch = 3 // Masking a long output takes time.
	extent := scope.ExtentOf(t.Request)
	if len(t.Request) == 0 || extent == prose.Stated {
		return false
	}
	pointers := pointersIn(t.Request)
	passwords := sync.OnceValue(func() []string { return t.passwords(dir) })
	tried, learned := 0, false
	for _, call := range calls {
		isSource := extent == prose.Elsewhere && onlyFetches(call) && isPointedAt(call, pointers)
		if tried == mostInABatch || !MayTeach(call) || !isSource && !isFailedCheck(call) {
			continue
		}
		tried++
		whole := call.Whole()
		if whole.QuotableOutput() != whole.Output { // It names or cites a file for secrets.
			continue
		}
		masked := t.store.maskEnds(whole.Output, passwords()...)
		if isSource {
			t.Read = withText(t.Read, masked)
		} else {
			t.Logs = withText(t.Logs, masked)
		}
		learned = true
	}
	return learned
}

// passwords are the project's own, which need have no shape that a rule knows.
func (t *Turn) passwords(dir string) []string {
	return secretfile.Passwords(slices.Compact([]string{dir, cmp.Or(t.Root, dir)})...)
}

// pointersIn returns what a call must name to be fetching the request. An issue is fetched by its number too.
func pointersIn(request []string) (pointers []string) {
	for _, text := range request {
		references := prose.References(text)
		if prose.IsCommand(text) {
			references = append(references, slices.DeleteFunc(strings.Fields(text), isNoNumber)...)
		}
		for _, reference := range references {
			address, _, _ := strings.Cut(strings.TrimPrefix(reference, "#"), "#")
			pointers = append(pointers, address)
			pointers = append(pointers, slices.DeleteFunc(strings.Split(address, "/"), isNoNumber)...)
		}
	}
	return pointers
}

func isNoNumber(word string) bool { return !prose.IsNumber(word) }

// isPointedAt takes a request with no pointer, such as "address the review", to be in the project's tracker.
func isPointedAt(call shell.Call, pointers []string) bool {
	if len(pointers) == 0 {
		return slices.ContainsFunc(call.Actions, readsTracker)
	}
	named := call.Input + " " + call.Path
	words := strings.FieldsFunc(named, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return slices.ContainsFunc(pointers, func(pointer string) bool {
		if prose.IsNumber(pointer) {
			return slices.Contains(words, pointer)
		}
		return strings.Contains(named, pointer)
	})
}

// withText keeps the first texts, which tend to be the request itself, and the latest.
func withText(texts []string, text string) []string {
	const most = 6
	texts = scope.Widen(texts, text)
	if len(texts) > most {
		return slices.Replace(texts, most/2, most/2+2, "\n"+scope.RequestsLeftOut+"\n")
	}
	return texts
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
			t.Read = withText(t.Read, t.store.maskEnds(text, t.passwords(dir)...))
		}
	}
}
