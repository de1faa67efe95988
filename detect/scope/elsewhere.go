package scope

import (
	"slices"
	"strings"

	"beckon/detect/prose"
)

// NotInPrompt is the reason for a file that cannot be judged, since its request is written down somewhere else.
const NotInPrompt = "the request is not in the prompt"

// ExtentOf says how far a request's texts say what the work is. The least known of them decides.
func ExtentOf(request []string) prose.Extent {
	extent := prose.Stated
	var hasTask, hasQuestion, isAnswered bool
	for i, text := range request {
		accepts := i > 0 && prose.FollowsQuestion(request[i-1], text) == prose.Accepts
		// "Implement the plan" points no further than the text before it, if that is long enough to be one.
		pointsBack := accepts && len(request[i-1]) > briefText &&
			!prose.IsCommand(text) && prose.References(text) == nil
		if !pointsBack {
			extent = max(extent, prose.ExtentOf(text), extentAfterCutting(text))
		}
		isAnswered = isAnswered || hasQuestion && accepts
		switch {
		case hasTask:
		case prose.OnlyAsks(text):
			hasQuestion = true
		case !prose.NamesNoWork(text):
			hasTask = true
		}
	}
	switch {
	case hasTask && prose.OnlyAsks(request[len(request)-1]):
		return max(extent, prose.Loose)
	case hasTask:
		return extent
	case hasQuestion && !isAnswered:
		return max(extent, prose.Loose)
	}
	return prose.Elsewhere // What was agreed to is in words of the agent's that are not known.
}

// with returns the request with more texts to match files against. They ask for nothing.
func (r request) with(read []string) request {
	r.texts = slices.Concat(r.texts, read)
	r.lower += strings.ToLower(strings.Join(read, "\n"))
	return r
}

// readMatchesWork reports whether what the agent read is clearly about some changed file.
func (j *judgement) readMatchesWork() bool {
	return slices.ContainsFunc(j.Read, func(text string) bool {
		q := newQuery(text, &j.Index)
		return slices.ContainsFunc(j.files, func(p *profile) bool { return q.words.dot(p.whole) >= clearMatch })
	})
}

func (j *judgement) byWhatWasRead() *judgement {
	other := *j
	other.request = readRequest(j.Read)
	return &other
}

// namesInLogs passes over the header in which a test runner says where its settings are.
func (j *judgement) namesInLogs() (names []string) {
	for line := range strings.Lines(strings.Join(j.Logs, "\n")) {
		if !strings.Contains(line, "configfile:") {
			names = append(names, prose.Names(line)...)
		}
	}
	return names
}

// isBlamedByACheck reports whether a failing check names this very manifest or CI file, where the fix may then be.
func (j *judgement) isBlamedByACheck(p *profile) bool {
	isSetting := p.place.IsManifest() || areaOf(p.place).names == prose.CINames
	return isSetting && !p.Deleted && p.isAmong(j.logged())
}

// risksByPrompt keeps a log from excusing a risk by tying its file to the task.
func (j *judgement) risksByPrompt(i int, whole Verdict) findings {
	if len(j.Logs) == 0 {
		return j.risks(i, whole)
	}
	unaided := j.withoutLogs()
	return unaided.risks(i, unaided.relevance(i).Verdict)
}

func (j *judgement) scoredWithoutLogs() *judgement {
	other := *j
	other.scores = fitted().score(observe(j.request.with(j.Read), j.files, &j.Index))
	return &other
}

func (j *judgement) anyFileSharesTopic() bool {
	topic := strings.Join(prose.TopicWords(j.request.lower), " ")
	return slices.ContainsFunc(j.files, func(p *profile) bool { return p.sharesWordWith(topic) })
}

// matchesByChance reports whether all that speaks for a file is a stray word, such as the "issue" of a command's name.
func (j *judgement) matchesByChance(i int) bool {
	return !j.hasLearned && j.askedFor(j.files[i]) == "" && !j.sharesTopic()
}

// allowForTheUnknown takes back what only the whole request could show. What the owner ruled out stands.
func (j *judgement) allowForTheUnknown(i int, whole *File, found *findings) {
	r := j.request
	if r.extent == prose.Stated || r.empty() || found.forbidden {
		return
	}
	wasCut := func(text string) bool { return extentAfterCutting(text) == prose.Elsewhere }
	isUnknown := r.extent == prose.Elsewhere && (!j.hasLearned || slices.ContainsFunc(j.Read, wasCut))
	var heard findings
	if j.hasLearned && len(found.risks) > 0 {
		heard = j.hearsay().risks(i, whole.Verdict)
	}
	mayBeAsked := func(k risk) bool {
		switch {
		case k.what == DiscardsWork, slices.Contains(found.refused, k):
			return false
		case j.isBlamedByACheck(j.files[i]):
			return true
		case isUnknown, !j.hasLearned:
			return isUnknown
		case k.what == skipsATest && slices.Contains(heard.doubts, k): // Any log of a test run speaks of skipping.
			return false
		}
		return !slices.Contains(heard.risks, k)
	}
	var standing []risk
	for _, k := range found.risks {
		if mayBeAsked(k) {
			found.doubts = append(found.doubts, k)
		} else {
			standing = append(standing, k)
		}
	}
	found.risks = standing

	switch {
	case isUnknown && (whole.Verdict != InScope || j.matchesByChance(i)):
		*whole = File{Verdict: Unverified, Reason: NotInPrompt}
	case r.extent == prose.Loose && whole.Verdict == Drift:
		*whole = File{Verdict: Unverified, Reason: "the request does not say where the work is"}
	}
}
