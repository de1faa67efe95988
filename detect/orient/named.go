package orient

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"beckon/detect"
	"beckon/detect/prose"
	"beckon/internal/sys/lex"
)

// named watches the files that the prompt points to, until the agent turns to any of them.
type named struct {
	Files []string `json:"files,omitempty"`
	// Calls and Edits, of other code, are those since the prompt.
	Calls int `json:"calls,omitempty"`
	Edits int `json:"edits,omitempty"`
}

// namedIn leaves out files that are examples, that are to be left alone, or that came attached to the prompt.
func namedIn(w World, sentences []prose.Sentence) (n named) {
	const maxFiles, longReport = 3, 6
	for _, s := range sentences {
		if !s.PointsToFiles(len(sentences) > longReport) {
			continue
		}
		files, _ := prose.Mentions(s.Text)
		for _, file := range files {
			name := w.local(w.Root, file)
			isRun := lex.Has(s.Text, "python "+file, "node "+file, "sh "+file, "./"+file+" ")
			isAttached := strings.Contains(s.Text, "@"+file)
			if !isRun && !isAttached && !slices.Contains(n.Files, name) && isSourceFile(w, name) {
				n.Files = append(n.Files, name)
			}
			if len(n.Files) > maxFiles {
				return named{} // That is a list or a log, and points nowhere.
			}
		}
	}
	return n
}

func isSourceFile(w World, name string) bool {
	const longest = 80
	isSource := isCode(name) && !isTest(name) && len(name) <= longest
	return isSource && w.Exists != nil && w.Exists(name)
}

func (n *named) observe(s step) detect.Verdict {
	const fewestCalls, fewestEdits = 10, 3
	if len(n.Files) == 0 {
		return detect.Verdict{}
	}
	isOpened := func(name string) bool { return strings.Contains(s.Input+s.Path, path.Base(name)) }
	if s.delegates() || slices.ContainsFunc(n.Files, isOpened) {
		ignored := n.Calls >= fewestCalls && n.Edits >= fewestEdits
		*n = named{}
		if ignored {
			return recovered(true)
		}
		return detect.Verdict{}
	}
	n.Calls++
	if !slices.ContainsFunc(s.edits, func(e edit) bool { return e.changesCode() && !isTest(e.path) }) {
		return detect.Verdict{}
	}
	n.Edits++
	if n.Calls < fewestCalls || n.Edits < fewestEdits {
		return detect.Verdict{}
	}
	return trouble(digest(n.Files...), "ignores the file that was named",
		fmt.Sprintf("The user named %s, and %d calls with %d edits of other code have not opened it.",
			quote(n.Files[0]), n.Calls, n.Edits),
		"Read it before you change anything else.")
}
