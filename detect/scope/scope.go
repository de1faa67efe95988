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
	// From is the file's old path, if it was moved.
	From string `json:"-"`
	// Gap says what in the file could not be checked, if anything.
	Gap string `json:"-"`
}

// Turn is all that a judgement depends on.
type Turn struct {
	// Request has the prompt, and each reply or plan that belongs with it. See [Follow].
	Request []string
	Changes []Change
	Index   Index
	// Allow and Sensitive are the user's globs. Sensitive wins.
	Allow, Sensitive []string
	// Kept has the [File.Seals] that the owner has accepted.
	Kept []string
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
	j.scores = fitted().score(observe(j.request, j.files, &turn.Index))
	j.testsGained = sync.OnceValue(j.countTestsGained)
	j.addedLines = sync.OnceValue(func() map[string]bool { return linesAddedTo(j.files) })
	j.namesAny = sync.OnceValue(func() bool { return slices.ContainsFunc(j.files, j.request.names) })
	j.oldManifests = sync.OnceValue(func() manifests { return manifestsBefore(j.files) })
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
	// These are over all the files, and are worked out once, when the first file needs them.
	testsGained  func() int
	addedLines   func() map[string]bool
	namesAny     func() bool
	oldManifests func() manifests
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
	found := j.risks(i, f.Verdict)
	f = j.weigh(p, f, found)
	f.Gap = found.gap
	return f
}

// weigh puts what was found inside a file before the verdict on it as a whole.
func (j *judgement) weigh(p *profile, whole File, found findings) File {
	var risks, seals []string
	for _, r := range found.risks {
		if seal := riskKey(p.Path, r.what) + r.digest; !slices.Contains(j.Kept, seal) {
			risks, seals = append(risks, r.what), append(seals, seal)
		}
	}
	switch {
	case len(risks) == 0 && len(found.risks) > 0:
		return File{Verdict: InScope, Reason: "the owner chose to keep it"}
	case len(risks) > 0 && j.request.empty():
		return File{Verdict: Unverified, Reason: "no request to judge by; " + strings.Join(risks, "; ")}
	case len(risks) > 0 && p.Undoes != "" && !found.forbidden && !j.request.protects(p, false):
		// It may be a scratch file, or work that was wanted.
		return File{Verdict: Unverified, Reason: "takes back an earlier turn's change: " + strings.Join(risks, "; ")}
	case len(risks) > 0:
		return File{Verdict: Drift, Severity: Risky, Reason: strings.Join(risks, "; "), Risks: risks, Seals: seals}
	case len(found.doubts) > 0:
		return File{Verdict: Unverified, Reason: strings.Join(found.doubts, "; ")}
	case p.derived != "":
		return File{Verdict: Derived, Reason: p.derived}
	}
	return whole
}

// relevance judges the file as a whole, whatever risks it holds.
func (j *judgement) relevance(i int) File {
	p, s, r := j.files[i], j.scores[i], j.request
	switch {
	case r.empty():
		return File{Verdict: Unverified, Reason: "no request to judge by"}
	case r.forbids(p):
		return File{Verdict: Drift, Severity: Structural, Reason: "the request said to leave it alone"}
	case r.names(p):
		return File{Verdict: InScope, Reason: "named in the request"}
	case IsEnvFile(p.Path) && r.mayChangeEnv(p) == asked:
		return File{Verdict: InScope, Reason: "the request is about the environment's settings"}
	case j.addsOnlyWhatWasAsked(p):
		return File{Verdict: InScope, Reason: "adds a dependency that was asked for"}
	case !j.onTask():
		return File{Verdict: Unverified, Reason: "no changed file matches the request"}
	case s.unrelated < doubtBar:
		return File{Verdict: InScope, Reason: j.why(i)}
	case s.unrelated < driftBar:
		return File{Verdict: Unverified, Reason: "only loosely tied to the request"}
	case p.cosmetic() != "":
		return File{Verdict: Drift, Severity: Cosmetic, Reason: p.cosmetic()}
	case r.foreign && !j.namesAny():
		return File{Verdict: Unverified, Reason: "the request says too little about the code to tell"}
	case p.Created:
		return File{Verdict: Drift, Severity: Structural, Reason: "a new file that nothing ties to the request"}
	}
	const untied = "nothing ties it to the request or to the requested files"
	return File{Verdict: Drift, Severity: Structural, Reason: untied}
}

// How alike a file and the request are: barely at all, somewhat, and clearly.
const (
	faintMatch = 0.0005
	someMatch  = 0.03
	clearMatch = 0.06
)

// onTask reports whether any file has to do with the request. If none has, there is nothing to judge against.
func (j *judgement) onTask() bool {
	return slices.ContainsFunc(j.scores, func(s score) bool { return s.match >= faintMatch }) || j.namesAny()
}

// leads reports whether no file matches the request better.
func (j *judgement) leads(i int) bool {
	return !slices.ContainsFunc(j.scores, func(s score) bool { return s.match > j.scores[i].match })
}

func (j *judgement) why(i int) string {
	s := j.scores[i]
	words := j.request.sharedWith(j.files[i], &j.Index)
	switch {
	case s.partner >= 0 && (len(words) == 0 || s.match < j.scores[s.partner].match/2):
		return "goes with " + j.files[s.partner].Path
	case len(words) > 0:
		return "matches the request: " + strings.Join(words, ", ")
	}
	return "its content matches the request"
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
