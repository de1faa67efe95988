package report

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"beckon/detect"
	"beckon/detect/files"
	"beckon/detect/shell"
	"beckon/detect/watch"
	"beckon/internal/sys/lex"
	"beckon/internal/sys/text"
)

// Kind says what a deed is.
type Kind string

// The kinds of deed.
const (
	// Edited and Removed have the file in Text, unless a script hides it. Restored is put back by git.
	// A removal has a Result if the file was surely there.
	Edited   Kind = "edit"
	Removed  Kind = "remove"
	Restored Kind = "restore"
	// Checked is a test, lint or build. Ran is any other program that may have been one.
	Checked Kind = "check"
	Ran     Kind = "run"
	// Changed is a command that may have changed files that it does not name. Rewrote is one that is meant to edit.
	Changed Kind = "change"
	Rewrote Kind = "rewrite"
	// Committed and Pushed have a Result. A push that was forced has a Detail.
	Committed Kind = "commit"
	Pushed    Kind = "push"
	// Between Stashed and Unstashed, or two that are Switched, checks may see other code than the turn's.
	Stashed   Kind = "stash"
	Unstashed Kind = "unstash"
	Switched  Kind = "switch"
	// Delegated starts a subagent.
	Delegated Kind = "delegate"
	// Noted is a fact that a detector found, and Asked is what the owner asked for.
	Noted Kind = "note"
	Asked Kind = "ask"
)

// Deed is the little that a report needs of something that happened. Hooks keep one to a line.
type Deed struct {
	Time time.Time `json:"time"`
	Kind Kind      `json:"kind"`
	// Text is a file's path from the root, a command, or a sentence.
	Text string `json:"text,omitempty"`
	// Dir is where a check ran, and Env has the variables that its line set, unless they are harmless.
	Dir    string            `json:"dir,omitempty"`
	AtRoot bool              `json:"at_root,omitempty"`
	Env    []string          `json:"env,omitempty"`
	Result shell.CheckResult `json:"result,omitempty"`
	Detail string            `json:"detail,omitempty"`
	// Tools are those that a check such as `make test` was seen to run. OnlyTools means that it ran no others.
	Tools     []shell.Family `json:"tools,omitempty"`
	OnlyTools bool           `json:"only_tools,omitempty"`

	// edit is an edit's text, which is never stored.
	edit *detect.Event
}

// DeedsOf returns those of an entry, in order. Most calls have none. Text that may hold a secret goes through mask.
func DeedsOf(e watch.Entry, at Place, mask func(string) string) []Deed {
	r := reader{Place: at, mask: mask, time: e.Time}
	for _, call := range e.Calls {
		switch {
		case call.Tool == detect.Edit && !call.Ended.Failed:
			r.file(Deed{Kind: Edited, edit: &call.Event}, r.Dir, call.Path)
		case call.Tool == detect.Shell:
			r.line(call)
			r.Place = r.After(call)
		case call.Tool == detect.Other && !call.Ended.Failed:
			r.otherTool(call)
		}
	}
	return r.deeds
}

type reader struct {
	Place
	mask  func(string) string
	time  time.Time
	deeds []Deed
}

func (r *reader) add(d Deed) {
	d.Time = r.time
	r.deeds = append(r.deeds, d)
}

func (r *reader) otherTool(call shell.Call) {
	switch name, _, _ := strings.Cut(call.Input, " "); {
	case name == "Agent" || name == "Task":
		if !lex.Has(call.Input, `"subagent_type":"Explore"`, `"subagent_type":"Plan"`) { // These only look.
			r.add(Deed{Kind: Delegated})
		}
	case lex.Among(name, "task Workflow spawn_agent send_input SendMessage"):
		r.add(Deed{Kind: Delegated})
	case call.MayWrite || name == "exec":
		r.add(Deed{Kind: Ran})
	}
}

func (r *reader) line(call shell.Call) {
	if call.Unread {
		r.add(Deed{Kind: Ran})
		return
	}
	if call.OnlyLooks() {
		return
	}
	runs, places := call.CheckRuns(), r.placesOf(call)
	masked := ""
	if len(runs) > 0 {
		masked = r.mask(call.QuotableInput()) + "\n" + r.mask(call.Dir)
	}
	for i, a := range call.Actions {
		run := slices.IndexFunc(runs, func(run shell.CheckRun) bool { return run.Action == i })
		switch {
		case run >= 0:
			r.check(a, runs[run], places[i], masked)
		case a.Is("git"), a.Is("rtk") && a.Verb() == "git":
			r.git(call, i, known(places[i].WorkDir))
		case a.Is("gh") && a.Verb() == "pr" && a.Has("merge") && call.Succeeded(i):
			r.add(Deed{Kind: Noted, Text: "The agent ran gh pr merge"})
		case editsUnnamed(a, call):
			r.add(Deed{Kind: Rewrote})
		case a.Does.Any(shell.MayTest) && !a.Does.Any(shell.AsksVersion), a.Is("gofmt") && !a.Has("-w"):
			r.add(Deed{Kind: Ran})
		case a.Does.Any(shell.Installs), a.Does.Any(shell.Changes) && a.Does.Any(shell.MayWrite):
			r.add(Deed{Kind: Changed})
		}
		if run < 0 {
			r.filesOf(call, i, known(places[i].Dir))
		}
	}
}

// editsUnnamed knows an inline script that writes, a patch, and an editor that is run on each of some files.
func editsUnnamed(a shell.Action, call shell.Call) bool {
	if a.Does.Any(shell.RunsInline) {
		return call.Does.Any(shell.Changes) && lex.Has(call.Input, "write", "dump(")
	}
	return a.Does.Any(shell.Changes) && a.Does.Any(shell.MayWrite) && !a.Does.Any(shell.Runs) && !a.Has("rm -delete")
}

// shown hides a word that masking has changed in its line. By itself it may no longer look like a secret.
func shown(word, maskedLine string) string {
	if strings.Contains(maskedLine, word) {
		return word
	}
	return "…"
}

func (r *reader) check(a shell.Action, run shell.CheckRun, at shell.Place, maskedLine string) {
	const longest, longestDetail, longestValue = 600, 160, 16
	words := []string{a.Program}
	for _, arg := range a.Args {
		arg = shown(arg, maskedLine)
		if arg == "" || strings.ContainsAny(arg, " \n|&;<>()#\"'") {
			arg = "'" + strings.NewReplacer("'", "", `"`, "").Replace(arg) + "'"
		}
		words = append(words, arg)
	}
	command := text.Clip(text.Line(r.mask(strings.Join(words, " "))), longest)
	detail := text.Clip(text.Line(r.mask(run.Detail)), longestDetail)
	if _, inside := r.name(at.WorkDir); inside && a.Is("mise just") && r.Root != "" {
		at.WorkDir = r.Root // These look upwards for their tasks, and run them there.
	}
	d := Deed{Kind: Checked, Text: command, Result: run.Result, Detail: detail, Tools: run.Ran, OnlyTools: run.RanOnly}
	d.Dir, d.AtRoot = r.mask(r.shownDir(at.WorkDir, maskedLine)), at.WorkDir == r.Root
	for _, pair := range at.Env {
		name, _, _ := strings.Cut(pair, "=")
		if shown(pair, maskedLine) != pair || len(pair) > len(name)+longestValue {
			pair = name + "=…"
		}
		if !isHarmlessVariable(pair) {
			d.Env = append(d.Env, text.Line(r.mask(pair)))
		}
	}
	r.add(d)
}

// shownDir hides a folder that neither the shell was in nor the masked line names.
func (r *reader) shownDir(dir, maskedLine string) string {
	for part := range strings.SplitSeq(dir, "/") {
		if !strings.Contains(r.Dir, part) && !strings.Contains(maskedLine, part) {
			return unknownDir
		}
	}
	return dir
}

// filesOf takes the files that a command names. In a line that failed, it may not have been reached.
func (r *reader) filesOf(call shell.Call, at int, here string) {
	a := call.Actions[at]
	take := func(kind Kind, name string) {
		isVague := strings.ContainsAny(name, "$`*?{~") || !files.LooksLikeName(name)
		switch {
		case isTemporary(resolve(here, name)) && !isTemporary(r.Root+"/"), files.Of(name).IsScratch() && kind == Edited:
		case isVague && kind == Edited && a.Is("sed perl"):
			r.add(Deed{Kind: Rewrote})
		case isVague || call.Ended.Failed || here == "":
			r.add(Deed{Kind: Changed})
		case r.mask(call.Input) == call.Input: // What was taken for a path may be a secret.
			d := Deed{Kind: kind}
			if call.Succeeded(at) && !a.Has("-f -rf -fr") {
				d.Result = shell.CheckPassed
			}
			r.file(d, here, name)
		default:
			r.add(Deed{Kind: Changed})
		}
	}
	for _, edit := range a.Edits {
		take(Edited, edit.Path)
	}
	for _, name := range a.Removed {
		take(Removed, name)
	}
	for _, name := range a.Restored {
		if name == "." {
			r.add(Deed{Kind: Restored})
		} else {
			take(Restored, name)
		}
	}
}

func (r *reader) file(d Deed, dir, name string) {
	whole := resolve(dir, name)
	if dir == "" && !filepath.IsAbs(name) {
		whole = name
	}
	name, inside := r.name(whole)
	isAgentsOwn := lex.Has(whole, "/.claude/plans/", "/.claude/projects/", "/.codex/memories/")
	if name != "" && (inside || !isTemporary(whole) && !isAgentsOwn) {
		d.Text = r.mask(name)
		r.add(d)
	}
}
