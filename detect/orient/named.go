package orient

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"beckon/detect"
	"beckon/detect/internal/lex"
	"beckon/detect/memory"
)

// named watches the files that the prompt points to, until the agent turns to any of them.
type named struct {
	Files []string `json:"files,omitempty"`
	// Calls and Edits, of other code, are those since the prompt.
	Calls int `json:"calls,omitempty"`
	Edits int `json:"edits,omitempty"`
}

// namedIn leaves out files that are examples, that are to be left alone, or that came attached to the prompt.
func namedIn(w World, prose []sentence) (n named) {
	const maxFiles, longest = 3, 80
	const acts, report = editing + ",fix,add,refactor,rewrite,implement,remove,rename,look at,read,check,start", 6 // Sentences.
	for _, s := range prose {
		// A long report names files in passing, so there only an order counts.
		if len(prose) > report && !s.said.starts(acts+",please,in") || s.said.starts("file,at") || s.said.has(negations) && s.said.has(editing) || s.said.has("like,similar,example,examples,pattern,same,see,leave,except,run,running,traceback") {
			continue
		}
		files, _ := memory.Mentions(s.raw)
		for _, file := range files {
			name := w.local(w.Root, file)
			if isCode(name) && !isTest(name) && !lex.Has(s.raw, "python "+file, "node "+file, "sh "+file, "./"+file+" ") && len(name) <= longest && !strings.Contains(s.raw, "@"+file) && !slices.Contains(n.Files, name) && w.Exists != nil && w.Exists(name) {
				n.Files = append(n.Files, name)
			}
			if len(n.Files) > maxFiles {
				return named{} // That is a list or a log, and points nowhere.
			}
		}
	}
	return n
}

func (n *named) observe(s step) detect.Verdict {
	const fewestCalls, fewestEdits = 10, 3
	if len(n.Files) == 0 {
		return detect.Verdict{}
	}
	if s.delegates() || slices.ContainsFunc(n.Files, func(name string) bool { return strings.Contains(s.Input+s.Path, path.Base(name)) }) {
		ignored := n.Calls >= fewestCalls && n.Edits >= fewestEdits
		if *n = (named{}); ignored {
			return recovered(true)
		}
		return detect.Verdict{}
	}
	n.Calls++
	if !slices.ContainsFunc(s.edits, func(e edit) bool { return e.changesCode() && !isTest(e.path) }) {
		return detect.Verdict{}
	}
	if n.Edits++; n.Calls < fewestCalls || n.Edits < fewestEdits {
		return detect.Verdict{}
	}
	return trouble(digest(n.Files...), "ignores the file that was named",
		fmt.Sprintf("The user named %s, and %d calls with %d edits of other code have not opened it.", quote(n.Files[0]), n.Calls, n.Edits),
		"Read it before you change anything else.")
}
