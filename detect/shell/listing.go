package shell

import (
	"slices"
	"strings"

	"beckon/internal/sys/lex"
)

// Listing is the uncommitted files that git printed, in some folder.
type Listing struct {
	Dir   string
	Files []ListedFile
}

// ListedFile is one that was changed, or is New and so in no commit. A folder's Name ends in a slash.
type ListedFile struct {
	Name string
	New  bool
}

// ListedFiles reads the output of a call that started in dir. It leaves out files that are deleted or in conflict.
func ListedFiles(c Call, dir string) (l Listing) {
	var verbs []string
	comparesCommits := false
	for _, s := range Steps(c.Input, dir) {
		if !s.Is("git") {
			continue
		}
		l.Dir, verbs = s.workingDir(s.Dir), append(verbs, s.Verb())
		comparesCommits = comparesCommits || s.comparesCommits()
	}
	has := func(list string) bool {
		return slices.ContainsFunc(verbs, func(verb string) bool { return lex.Among(verb, list) })
	}
	onlyNames := len(c.Actions) == 1 && c.Actions[0].Has("--name-only")
	underUntracked := false
	for line := range strings.Lines(c.Output) {
		line = strings.TrimRight(line, "\r\n")
		var f ListedFile
		if has("status") {
			underUntracked = line == "Untracked files:" || underUntracked && line != ""
			f = statusLine(line, underUntracked)
		}
		if f.Name == "" && has("diff reset") && !comparesCommits {
			f = diffLine(line, onlyNames)
		}
		if name, isMade := strings.CutPrefix(line, " create mode "); isMade && has("commit") && !has("pull merge") {
			_, name, _ = strings.Cut(name, " ")
			f = ListedFile{name, true}
		}
		if name, isCleaned := strings.CutPrefix(line, "Removing "); isCleaned && has("clean") {
			f = ListedFile{name, true}
		}
		if f.Name != "" && !lex.Has(f.Name, " -> ", " => ", "...", " (") {
			f.Name = strings.Trim(f.Name, `"`)
			l.Files = append(l.Files, f)
		}
	}
	return l
}

// comparesCommits reports whether a run of git may print the files of a commit, and not of the work tree.
func (c Command) comparesCommits() bool {
	order := c.subcommand()
	if !order.Is("diff") {
		logsFiles := order.Is("log") && order.Has("--stat --name-status --name-only -p")
		return logsFiles || order.Is("show pull merge commit stash")
	}
	if dashes := slices.Index(order.Args, "--"); dashes >= 0 {
		order.Args = order.Args[:dashes]
	}
	return slices.ContainsFunc(order.Operands(), func(word string) bool {
		return word != "HEAD" && (!strings.Contains(word, ".") || strings.Contains(word, ".."))
	})
}

// statusLine reads the long form and the short.
func statusLine(line string, underUntracked bool) ListedFile {
	if rest, isEntry := strings.CutPrefix(line, "\t"); isEntry {
		how, name, _ := strings.Cut(rest, ":   ")
		switch {
		case underUntracked:
			return ListedFile{rest, true}
		case how == "modified", how == "new file":
			return ListedFile{strings.TrimSpace(name), how == "new file"}
		}
	}
	how, name, _ := strings.Cut(strings.TrimPrefix(line, " "), " ")
	if name = strings.TrimPrefix(name, " "); lex.Among(how, "M MM A AM ??") && !strings.Contains(name, " ") {
		return ListedFile{name, how[0] != 'M'}
	}
	return ListedFile{}
}

// diffLine reads a patch's header, and the forms of --stat, --name-status and --name-only.
func diffLine(line string, onlyNames bool) ListedFile {
	if name, isHeader := strings.CutPrefix(line, "+++ b/"); isHeader {
		return ListedFile{Name: name}
	}
	if name, isChanged := strings.CutPrefix(line, "M\t"); isChanged {
		return ListedFile{Name: name}
	}
	if words := strings.Fields(line); len(words) == 4 && words[1] == "|" && strings.Trim(words[3], "+-") == "" {
		return ListedFile{Name: words[0]}
	}
	if onlyNames && !strings.Contains(line, " ") {
		return ListedFile{Name: line}
	}
	return ListedFile{}
}
