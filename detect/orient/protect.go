package orient

import (
	"path"
	"strings"

	"beckon/detect/internal/lex"
	"beckon/detect/memory"
)

const (
	editing  = "edit,edits,editing,touch,touching,modify,modifying,change,changes,changing,alter,write to,update"
	removing = editing + ",delete,deleting,remove,removing,move,rename"
)

// protects reports whether a rule, or a no to a question, forbids doing one of the acts to the file.
func protects(r memory.Record, acts, file string) bool {
	rule := r.Decision
	if r.Intent != "" {
		rule = r.Intent
	}
	if !lex.Has(rule, "/", ".", " folder", " dir") || r.Intent != "" && !r.Refuses() {
		return false
	}
	for part := range strings.SplitSeq(cutAtAny(rule, " unless ", " without ", " except "), ";") {
		part = cutAtAny(part, ", ", " — ", " instead")
		if forbids(phraseOf(part), acts, r.Intent != "") && namesPath(part, file) {
			return true
		}
	}
	return false
}

// forbids passes over a rule about one thing in a file, such as "the port in config.yaml".
func forbids(said phrase, acts string, refused bool) bool {
	if said.has("is off limits,are off limits") || said.starts("leave") && said.has("alone") {
		return true
	}
	i := said.index(acts)
	if i < 0 || said[i:].has("in,of,to,from") && !said.has("anything,files,file,write to,changes to,edits to") {
		return false
	}
	return refused || strings.HasSuffix(strings.TrimSuffix(string(said[:i]), " ever"), " not") || said[:i+1].has("never")
}

func namesPath(rule, file string) bool {
	words := strings.Fields(rule)
	for i, word := range words {
		word = strings.TrimPrefix(strings.TrimRight(strings.Trim(word, "`'\""), "`.*?"), "./")
		isPath := strings.ContainsAny(word, "/.") || i+1 < len(words) && phraseOf(words[i+1]).has("folder,directory,dir")
		globbed, _ := path.Match(word, path.Base(file))
		if isPath && (globbed || strings.Contains("/"+file+"/", "/"+strings.Trim(word, "/")+"/")) {
			return true
		}
	}
	return false
}

// sparesNew reports whether the rule is only about files that are already there, and git does not have this one yet.
func sparesNew(w World, r memory.Record, file string) bool {
	said := phraseOf(r.Decision)
	return (said.has("existing,old,applied,committed,merged,released,past") || said.has("a new,new one,new ones") && !said.has("not add,never add,or add,or create")) &&
		w.Untracked != nil && w.Untracked(file)
}
