package orient

// docWords are those that ask for, or own up to, work on prose.
const docWords = "doc,docs,document,documents,documented,documentation,readme,changelog,md,mdx,rst,txt,markdown,guide,tutorial,manual,section,paragraph," +
	"typo,typos,wording,spelling,grammar,translate,translation,note,notes,plan,proposal,adr,rfc,spec,write up,writeup,explain,describe,link,links,heading,post,skill,prompt,instructions"

// task is what the owner asked for.
type task struct {
	// Builds means that it asks for something to be built or mended, and Docs that it speaks of prose.
	Builds bool `json:"builds,omitempty"`
	Docs   bool `json:"docs,omitempty"`
	// Built means that an earlier turn of it edited more than docs.
	Built bool `json:"built,omitempty"`
}

// begin forgets the last task, unless the prompt only says to go on with it.
func (t *task) begin(prompt string) {
	const shortPrompt = 20
	if len(prompt) > shortPrompt {
		*t = task{}
	}
}

func (t *task) widen(words string) {
	p := phraseOf(ends(words, maxRead))
	t.Docs = t.Docs || p.has(docWords)
	t.Builds = t.Builds || p.has("implement,add,fix,build,create,make,support,need,want,write,handle,change,bug,feature,crash,crashes,broken")
}
