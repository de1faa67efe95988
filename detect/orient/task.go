package orient

import (
	"bytes"
	"slices"
	"strings"

	"beckon/detect/memory"
)

const (
	// docWords are those that ask for, or own up to, work on prose.
	docWords = "doc,docs,document,documents,documented,documentation,readme,changelog,md,mdx,rst,txt,markdown,guide,tutorial,manual,section,paragraph," +
		"typo,typos,wording,spelling,grammar,translate,translation,note,notes,plan,proposal,adr,rfc,spec,write up,writeup,explain,describe,link,links,heading,post,skill,prompt,instructions,steps,out of date,outdated"
	// broadWords ask for wide work, or for work that is set out somewhere else.
	broadWords = "all,every,everything,everywhere,across,throughout,whole,entire,codebase,project,repo,repository,architecture,refactor,migrate,upgrade,port,rewrite,modernize," +
		"clean up,cleanup,tidy,audit,review,explore,investigate,survey,understand,explain,why,how,from scratch,scaffold,build a,build an,app," +
		"ticket,plan,spec,todo,todos,phase,backlog,md,https,same,rest,those,these,ahead,yes,continue,ci,lint,warnings,coverage"
	redoWords = "revert,undo,redo,restore,reapply,re apply,re add,readd,roll back,rollback,put back,it back,that back,them back,go back,back to,bring back,back in,after all,the way it was"

	// commonStems are in any task and any code, so they link none to another.
	commonStems = "fix add make use chang updat need want let get set pleas new file code bug issu work test return src lib go py js ts def func function class import " +
		"self const var int string valu error true fals nil null none also like one run"
)

// task is what the owner asked for.
type task struct {
	Terms terms `json:"terms,omitempty"`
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
		t.Broad, t.Redo = true, false // It may agree to whatever the agent proposed.
	}
}

func (t *task) widen(words string) {
	const most = 4 << 10
	words = ends(words, most)
	p := phraseOf(words)
	t.Docs = t.Docs || p.has(docWords)
	t.Builds = t.Builds || p.has("implement,add,fix,build,create,make,support,need,want,write,handle,change,bug,feature,crash,crashes,broken")
	t.Redo = t.Redo || p.has(redoWords)
	fits := t.Terms.add(keywords(words))
	t.Broad = t.Broad || p.has(broadWords) || !fits
}

// keywords returns the stems that could tell one subject from another.
func keywords(text string) []string { return stemsBut(text, commonStems) }

// stemsBut returns each stem once, less those in a list with spaces.
func stemsBut(text, dropped string) (stems []string) {
	for _, stem := range memory.Words(text) {
		if !among(stem, dropped) && !slices.Contains(stems, stem) {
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
