// Package scope judges whether a turn's changes stay inside what was asked.
//
// Two things decide. A small fitted model says how likely each file is to be
// unrelated to the request and to the other files. Fixed rules find the risky
// acts, such as a new dependency, and look for a clause of the request that is understood to ask for them.
package scope

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"beckon/detect/prose"
)

// Verdict is what is made of one file.
type Verdict string

// The verdicts.
const (
	InScope Verdict = "in_scope"
	// Unverified means that there is too little to judge by.
	Unverified Verdict = "unverified"
	// Derived is a file that follows from others, such as a lockfile.
	Derived Verdict = "derived"
	Drift   Verdict = "drift"
)

// Severity grades Drift, and is empty for the other verdicts.
type Severity string

// The severities, from the mildest.
const (
	Cosmetic   Severity = "cosmetic"
	Structural Severity = "structural"
	Risky      Severity = "risky"
)

// File is the judgement of one changed file.
type File struct {
	Path     string   `json:"path"`
	Verdict  Verdict  `json:"verdict"`
	Severity Severity `json:"severity"`
	Reason   string   `json:"reason"`
	Added    int      `json:"added"`
	Removed  int      `json:"removed"`
	// Risks has each risky act that was not asked for, worded the same each time it is found.
	Risks []string `json:"-"`
	// Seals name the same risks by their content too, so that accepting one accepts no later change.
	Seals []string `json:"-"`
	// Doubts are the seals of the risks that the request may or may not ask for.
	Doubts []string `json:"-"`
	// From is the file's old path, if it was moved.
	From string `json:"-"`
	// Gap says what in the file could not be checked, if anything.
	Gap string `json:"-"`
}

// Turn is all that a judgement depends on.
type Turn struct {
	// Request has the prompt, and each reply or plan that belongs with it. See [Follow].
	Request []string
	// Read has what the agent read of a request that is written down elsewhere. It can tie a file to the task,
	// but cannot ask for a risk: anybody may have written it.
	Read []string
	// Logs has the output of checks that failed. It too can tie a file to the task.
	Logs    []string
	Changes []Change
	Index   Index
	// Allow and Sensitive are the user's globs. Sensitive wins.
	Allow, Sensitive []string
	// Kept has the [File.Seals] that the owner has accepted.
	Kept []string
	// Permitted has the paths whose edit the owner has allowed.
	Permitted []string
}

// Keys names each of the file's risks, for keeping track of them from one check to the next.
func (f File) Keys() (keys []string) {
	for _, risk := range f.Risks {
		keys = append(keys, riskKey(f.Path, risk))
	}
	return keys
}

// Owns reports whether a key is of a risk in this file.
func (f File) Owns(key string) bool { return strings.HasPrefix(key, riskKey(f.Path, "")) }

func riskKey(path, risk string) string { return path + ": " + risk }

// The bars for a file's chance of being unrelated.
const (
	driftBar = 0.45
	doubtBar = 0.2
)

// Judge returns a judgement for each change, in the order of their paths.
func Judge(turn Turn) []File {
	j := judgement{Turn: turn, request: readRequest(turn.Request), files: profilesOf(turn)}
	j.scores = fitted().score(observe(j.request.with(slices.Concat(turn.Read, turn.Logs)), j.files, &turn.Index))
	j.testsGained = sync.OnceValue(j.countTestsGained)
	j.addedLines = sync.OnceValue(func() map[string]bool { return linesAddedTo(j.files) })
	j.namesAny = sync.OnceValue(func() bool { return slices.ContainsFunc(j.files, j.request.names) })
	j.sharesTopic = sync.OnceValue(j.anyFileSharesTopic)
	j.oldManifests = sync.OnceValue(func() manifests { return manifestsBefore(j.files) })
	j.hasLearned = j.request.extent == prose.Elsewhere && j.readMatchesWork()
	j.hearsay, j.logged = sync.OnceValue(j.byWhatWasRead), sync.OnceValue(j.namesInLogs)
	j.withoutLogs = sync.OnceValue(j.scoredWithoutLogs)
	files := make([]File, 0, len(turn.Changes))
	for i, p := range j.files {
		f := j.file(i)
		f.Path, f.From, f.Added, f.Removed = p.Path, p.from, p.added, p.removed
		files = append(files, f)
		if p.from != "" {
			files = append(files, f.oldPath())
		}
	}
	slices.SortFunc(files, func(a, b File) int { return cmp.Compare(a.Path, b.Path) })
	return files
}

// oldPath returns the row for where a moved file was. The risks stay with the row for where it is.
func (f File) oldPath() File {
	old := File{Path: f.From, Verdict: f.Verdict, Severity: f.Severity, Reason: "moved to " + f.Path}
	if old.Severity == Risky {
		old.Severity = Structural
	}
	return old
}

type judgement struct {
	Turn
	request request
	files   []*profile
	scores  []score
	// hasLearned means that the agent read something that is clearly about this work. Hearsay judges by that alone.
	hasLearned bool
	hearsay    func() *judgement
	// These are over all the files, and are worked out once, when the first file needs them.
	testsGained  func() int
	addedLines   func() map[string]bool
	namesAny     func() bool
	sharesTopic  func() bool
	oldManifests func() manifests
	withoutLogs  func() *judgement
	logged       func() []string
}

func (j *judgement) file(i int) File {
	p := j.files[i]
	if matchesAny(j.Allow, p.Path) && !matchesAny(j.Sensitive, p.Path) {
		return File{Verdict: InScope, Reason: "always allowed by your config"}
	}
	if f, undoes := j.undoing(p); undoes {
		return f
	}
	f := j.relevance(i)
	found := j.risksByPrompt(i, f.Verdict)
	j.allowForTheUnknown(i, &f, &found)
	if f.Verdict == InScope && j.request.looksOnly && j.request.examines && !p.place.IsDoc() {
		// It is no drift, as the owner may well want what was found to be mended.
		f = File{Verdict: Unverified, Reason: "the request asks to look, and for no change"}
	}
	f = j.weigh(p, f, found)
	if p.Circumstantial && f.Verdict == Drift {
		f = File{Verdict: Unverified, Reason: "changed while a command ran, so it may be your own edit: " + f.Reason}
	}
	f.Gap = found.gap
	return f
}

// weigh puts what was found inside a file before the verdict on it as a whole.
func (j *judgement) weigh(p *profile, whole File, found findings) File {
	isKept := func(r risk) bool { return slices.Contains(j.Kept, r.seal(p.Path)) }
	risks := slices.DeleteFunc(slices.Clone(found.risks), isKept)
	doubts := slices.DeleteFunc(slices.Clone(found.doubts), isKept)
	listed, seals := strings.Join(wordingsOf(risks), "; "), sealsOf(p.Path, risks)
	doubted := sealsOf(p.Path, slices.Concat(risks, doubts))
	someKept := len(risks) < len(found.risks) || len(doubts) == 0 && len(found.doubts) > 0
	switch {
	case len(risks)+len(doubts) == 0 && slices.Contains(j.Permitted, p.Path):
		return File{Verdict: InScope, Reason: "the owner allowed this change"}
	case len(risks) == 0 && someKept:
		return File{Verdict: InScope, Reason: "the owner chose to keep it"}
	case len(risks) > 0 && j.request.empty():
		return File{Verdict: Unverified, Reason: "no request to judge by; " + listed, Doubts: doubted}
	case len(risks) > 0 && p.Undoes != "" && !found.forbidden && !j.request.protects(p, false):
		// It may be a scratch file, or work that was wanted.
		return File{Verdict: Unverified, Reason: "takes back an earlier turn's change: " + listed, Doubts: doubted}
	case len(risks) > 0:
		return File{
			Verdict: Drift, Severity: Risky, Reason: listed,
			Risks: wordingsOf(risks), Seals: seals, Doubts: sealsOf(p.Path, doubts),
		}
	case len(doubts) > 0:
		return File{Verdict: Unverified, Reason: strings.Join(wordingsOf(doubts), "; "), Doubts: doubted}
	case p.derived != "":
		return File{Verdict: Derived, Reason: p.derived}
	}
	return whole
}

// matchesAny reads globs as .gitignore does: one without a slash applies at any depth, and a folder covers all
// that is in it.
func matchesAny(globs []string, path string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool {
		glob = strings.TrimSuffix(glob, "/")
		if !strings.Contains(glob, "/") {
			glob = "**/" + glob
		}
		glob = strings.TrimPrefix(strings.TrimPrefix(glob, "./"), "/")
		return doublestar.MatchUnvalidated(glob, path) || doublestar.MatchUnvalidated(glob+"/**", path)
	})
}
