package orient

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"beckon/detect/internal/lex"
	"beckon/detect/memory"
)

const (
	// docWords are those that ask for, or own up to, work on prose.
	docWords = "doc,docs,document,documents,documented,documentation,readme,changelog,md,mdx,rst,txt,markdown,guide,tutorial,manual,section,paragraph," +
		"typo,typos,wording,spelling,grammar,translate,translation,note,notes,plan,proposal,adr,rfc,spec,write up,writeup,explain,describe,link,links,heading,post,skill,prompt,instructions,steps,out of date,outdated"
	// broadWords ask for wide work, or for work that is set out somewhere else. So do broadVerbs, where they open a request.
	broadWords = "all,every,everything,everywhere,across,throughout,whole,entire,codebase,architecture,from scratch,scaffold,build a,build an,new app,new project," +
		"ticket,plan,the spec,todo,todos,phase,backlog,md,https,do the same,same for,the rest,those,these,go ahead,ci,lint,warnings,coverage"
	broadVerbs = "refactor,migrate,upgrade,port,rewrite,modernize,clean up,cleanup,tidy,audit,review,explore,investigate,survey,understand,explain,why,how,find out,figure out,yes,continue"
	// followUps open what comes after the work itself: checking it, and writing it up.
	followUps = "make sure,ensure,check that,verify,run,keep,tell me,explain,mention,mentioned,document,documented,describe,described,note,noted," +
		"update the readme,update the docs,update the changelog,update readme,update docs,updated,add a note,added a note,add docs,add it to,add a changelog"
	redoWords = "revert,undo,redo,restore,reapply,re apply,re add,readd,roll back,rollback,put back,it back,that back,them back,go back,back to,bring back,back in,after all,the way it was"

	// commonStems are in any task and any code, so they link none to another.
	commonStems = "fix add make use chang updat need want let get set pleas new file code bug issu work test return src lib go py js ts def func function class import " +
		"self const var int string valu error true fals nil null none also like one run"
)

// task is what the owner asked for.
type task struct {
	Terms terms `json:"terms,omitempty"`
	// Values are digests of the first numbers and truth values in this turn's prompt.
	Values []uint16 `json:"values,omitempty"`
	// Builds means that it asks for something to be built or mended, and Docs that it speaks of prose.
	Builds bool `json:"builds,omitempty"`
	Docs   bool `json:"docs,omitempty"`
	// Built means that an earlier turn of it edited more than docs.
	Built bool `json:"built,omitempty"`
	// Broad means that its words do not bound the work, and Redo that it asks to undo or to put back.
	Broad bool `json:"broad,omitempty"`
	Redo  bool `json:"redo,omitempty"`
}

// begin forgets the last task, unless the prompt only says to go on with it.
func (t *task) begin(prompt string) {
	const shortPrompt = 20
	if len(prompt) > shortPrompt {
		*t = task{}
	} else {
		t.Broad, t.Redo, t.Values = true, false, nil // It may agree to whatever the agent proposed.
	}
}

func (t *task) widen(words string) {
	const most = 4 << 10
	words = ends(words, most)
	whole := phraseOf(words)
	p, broadVerb := request(words)
	t.Docs = t.Docs || p.has(docWords)
	t.Builds = t.Builds || p.has("implement,add,fix,build,create,make,support,need,want,write,handle,change,bug,feature,crash,crashes,broken")
	t.Redo = t.Redo || whole.has(redoWords)
	fits := t.Terms.add(keywords(words))
	t.Broad = t.Broad || broadVerb || p.has(broadWords) || !fits
	for _, word := range whole.words() {
		if isValue(word) && len(t.Values) < maxValues {
			t.Values = append(t.Values, valueOf(word))
		}
	}
}

// request returns a prompt without its follow-ups, and whether any clause of that opens with a broad verb.
func request(prompt string) (p phrase, broadVerb bool) {
	const polite = "please can could would you i we d like want need to let s lets should now also then first and help me"
	var kept []string
	for i, s := range sentences(prompt) {
		for j, clause := range clauses(strings.ReplaceAll(withoutFollowUp(s.raw), " and ", ";")) {
			words := clause.words()
			for len(words) > 0 && lex.Among(words[0], polite) {
				words = words[1:]
			}
			if i > 0 && j == 0 && (joined(words).starts(followUps) || clause.starts("all tests,all the tests,all existing tests")) {
				break
			}
			kept, broadVerb = append(kept, clause.words()...), broadVerb || joined(words).starts(broadVerbs)
		}
	}
	return joined(kept), broadVerb
}

// withoutFollowUp cuts a sentence where it goes on to what comes after the work, as in "and update the README" or "and make sure that all tests pass".
func withoutFollowUp(raw string) string {
	fields := strings.Fields(raw)
	for i := 1; i < len(fields); i++ {
		if (lex.Among(fields[i-1], "and then also") || strings.HasSuffix(fields[i-1], ",")) && phraseOf(strings.Join(fields[i:min(i+3, len(fields))], " ")).starts(followUps) {
			return strings.TrimSuffix(strings.Join(fields[:i], " "), " and")
		}
	}
	return raw
}

const maxValues = 6

const smallNumbers = "zero one two three four five six seven eight nine ten"

func isValue(word string) bool { return isNumber(word) || lex.Among(word, smallNumbers+" true false") }

func valueOf(word string) uint16 {
	if n := slices.Index(strings.Fields(smallNumbers), word); n >= 0 {
		word = strconv.Itoa(n)
	}
	return uint16(digest(word))
}

// dictates reports whether the owner gave every value and word that an edit brings in.
func (t task) dictates(e edit) bool {
	old := phraseOf(strings.Join(e.old, " ")).words()
	given := 0
	for _, word := range phraseOf(strings.Join(e.new, " ")).words() {
		stems := keywords(word)
		switch {
		case slices.Contains(old, word):
		case isValue(word) && slices.Contains(t.Values, valueOf(word)),
			!isValue(word) && len(stems) > 0 && !slices.ContainsFunc(stems, func(stem string) bool { return !t.Terms.has(stem) }):
			given++
		default:
			return false
		}
	}
	return given > 0
}

// keywords returns the stems that could tell one subject from another.
func keywords(text string) []string { return stemsBut(text, commonStems) }

// stemsBut returns each stem once, less those in a list with spaces.
func stemsBut(text, dropped string) (stems []string) {
	for _, stem := range memory.Words(text) {
		if !lex.Among(stem, dropped) && !slices.Contains(stems, stem) {
			stems = append(stems, stem)
		}
	}
	return stems
}

func shared(stems, others []string) (n int) {
	for _, stem := range stems {
		if slices.Contains(others, stem) {
			n++
		}
	}
	return n
}

// terms is a set of stems, as digests of three bytes.
type terms []byte

const termSize, maxTerms = 3, 96

func termOf(stem string) []byte {
	d := digest(strings.TrimRight(stem, "0123456789"))
	return []byte{byte(d), byte(d >> 8), byte(d >> 16)}
}

func (t terms) has(stem string) bool {
	term := termOf(stem)
	for chunk := range slices.Chunk(t, termSize) {
		if bytes.Equal(chunk, term) {
			return true
		}
	}
	return false
}

// add reports whether there was room.
func (t *terms) add(stems []string) bool {
	for _, stem := range stems {
		switch {
		case isNumber(stem) || t.has(stem):
		case len(*t) >= maxTerms*termSize:
			return false
		default:
			*t = append(*t, termOf(stem)...)
		}
	}
	return true
}
