// Package report makes the few lines that go under an agent's answer: what changed, how each check ended, and what
// in the change deserves a look. It goes by commands, exit codes and diffs, never by the agent's words, and says
// nothing that they do not prove. It reads no clock or file, so a hook and a replay agree.
package report

import (
	"slices"
	"strings"

	"beckon/detect/files"
	"beckon/detect/shell"
	"beckon/internal/sys/text"
)

// The marks before a line.
const (
	Good = "✓"
	Bad  = "✗"
	Odd  = "!"
)

// Line is one fact.
type Line struct {
	Mark string `json:"mark,omitempty"`
	Text string `json:"text"`
	// Topic and Subject stay the same for as long as the same thing is wrong. The subject is a file or a command.
	Topic   Topic  `json:"topic"`
	Subject string `json:"subject,omitempty"`

	// namesPass is a later run that a failure's line names, and that needs no line of its own.
	namesPass string
}

// Topic is what a line is about.
type Topic string

// The topics.
const (
	OfChanges Topic = "changes"
	OfChecks  Topic = "checks"
	OfFailure Topic = "failure"
	// OfUnchecked is an edit that no check has followed.
	OfUnchecked Topic = "unchecked"
	OfFile      Topic = "file"
	OfScope     Topic = "scope"
	OfDetector  Topic = "detector"
)

// Wrong reports whether the fact is one that Send back mails to the agent.
func (l Line) Wrong() bool { return l.Mark == Bad || l.Mark == Odd }

func (l Line) String() string { return strings.TrimSpace(l.Mark + " " + l.Text) }

// Turn is all that a report depends on.
type Turn struct {
	// Deeds are those of the agent and its subagents, in order.
	Deeds []Deed
	// Tree is nil where there is no work tree to ask, as in a replay.
	Tree *Tree
	// LacksSubagents means that what a subagent did is not among the deeds.
	LacksSubagents bool
	// Unwatched means that no deed is known, since there are no hooks.
	Unwatched bool
}

// Nothing is the line for a turn that has no others.
func Nothing() Line {
	return Line{Topic: OfChanges, Text: "beckon saw no edit, and no test, lint or build"}
}

// Lines returns the report. A clean turn takes two lines, and one that only looked takes none.
func (t Turn) Lines() (lines []Line) {
	edited := editedFiles(t.Deeds)
	if summary := t.summary(edited); summary != "" {
		lines = append(lines, Line{Topic: OfChanges, Text: summary})
	}
	changes := changesSeen(t.Deeds)
	if t.Tree != nil && len(t.Tree.Changes) > 0 {
		changes, edited = t.Tree.Changes, nil
		for _, c := range changes {
			edited = append(edited, c.Path)
		}
	} else if t.Tree != nil {
		changes = nil
	}
	checks := checkLines(t.runs())
	if len(checks) == 0 && len(edited) > 0 && !t.Unwatched {
		checks = []Line{t.noCheck(edited)}
	}
	lines = slices.Concat(lines, checks, fileLines(changes), outsideLines(changes), t.stashLines(), notes(t.Deeds))
	if len(lines) > 0 && t.LacksSubagents && last(t.Deeds, Delegated) >= 0 {
		const gap = "This leaves out a subagent, whose steps are not recorded here"
		lines = append(lines, Line{Topic: OfChanges, Text: gap})
	}
	return lines
}

func (t Turn) summary(edited []string) string {
	tree := t.Tree
	switch {
	case tree == nil:
		return editsSeen(edited, t.Deeds)
	case len(tree.Changes) > 0:
		return tree.summary(t.Deeds)
	case tree.Unread > 0:
		return text.Count(tree.Unread, "file") + " changed, not read"
	case len(edited) > 0:
		return "Edited " + listFiles(edited) + ", but git shows no change in this work tree"
	case tree.Commits > 0 && last(t.Deeds, Committed) >= 0:
		return "No file changed; " + tree.commits(t.Deeds)
	}
	return withoutChange(t.Deeds)
}

// withoutChange is the summary of a turn that has left no edit behind.
func withoutChange(deeds []Deed) string {
	var parts, undone []string
	for _, d := range deeds {
		if d.Kind == Edited && !slices.Contains(undone, d.Text) {
			undone = append(undone, d.Text)
		}
	}
	if len(undone) > 0 {
		parts = append(parts, "edited, and then removed or restored: "+listFiles(undone))
	}
	if commits := commitsSeen(deeds); commits != "" {
		parts = append(parts, commits)
	}
	return capital(strings.Join(parts, "; "))
}

// stashLines wants the agent's own `git stash` too, since all of a repository's work trees share their stashes.
func (t Turn) stashLines() []Line {
	if t.Tree == nil || t.Tree.Stashed == 0 || last(t.Deeds, Stashed) < 0 {
		return nil
	}
	return []Line{{Topic: OfChanges, Text: "Changes to " + text.Count(t.Tree.Stashed, "file") + " are still in a stash"}}
}

// editsSeen is the summary where git cannot be asked.
func editsSeen(edited []string, deeds []Deed) string {
	commits := commitsSeen(deeds)
	var parts []string
	if len(edited) > 0 {
		parts = append(parts, "edited "+listFiles(edited))
	}
	if removed := removedFiles(deeds); len(removed) > 0 {
		parts = append(parts, "removed or moved "+listFiles(removed))
	}
	if len(parts) == 0 {
		return withoutChange(deeds)
	}
	summary, lastEdit := capital(strings.Join(parts, "; ")), last(deeds, Edited)
	switch tried := last(deeds, Committed); {
	case tried < 0:
		return strings.TrimSuffix(summary+"; no commit seen; "+commits, "; ")
	case tried < lastEdit && slices.Contains(edited, deeds[lastEdit].Text):
		return summary + "; " + commits + "; the last edit came later"
	}
	return summary + "; " + commits
}

// editedFiles leaves out those that the turn made and then removed.
func editedFiles(deeds []Deed) (names []string) {
	for _, d := range deeds {
		known := slices.Index(names, d.Text)
		switch {
		case d.Kind == Edited && known < 0:
			names = append(names, d.Text)
		case (d.Kind == Removed || d.Kind == Restored) && known >= 0:
			names = slices.Delete(names, known, known+1)
		}
	}
	return names
}

// removedFiles returns the code that was surely there before the turn, and is gone.
func removedFiles(deeds []Deed) (names []string) {
	touched := map[string]bool{}
	for _, d := range deeds {
		switch {
		case d.Kind == Removed && d.Result == shell.CheckPassed && !touched[d.Text] && files.Of(d.Text).IsCode():
			names = append(names, d.Text)
		case d.Kind == Edited || d.Kind == Restored:
			names = slices.DeleteFunc(names, func(name string) bool { return name == d.Text })
		}
		touched[d.Text] = true
	}
	return names
}

func (t Turn) noCheck(edited []string) Line {
	line := Line{Topic: OfUnchecked, Text: "The agent ran no test, lint or build"}
	switch {
	case last(t.Deeds, Checked) >= 0:
		line.Text = "The agent ran checks only during a stash, or on another branch"
	case last(t.Deeds, Ran) >= 0:
		line.Text = "None of the agent's commands is a known test, lint or build"
	}
	if slices.ContainsFunc(edited, func(name string) bool { return files.Of(name).IsCode() }) {
		line.Mark = Odd
	}
	return line
}

func outsideLines(changes []Change) []Line {
	var names []string
	for _, c := range changes {
		if c.Outside {
			names = append(names, c.Path)
		}
	}
	if len(names) == 0 {
		return nil
	}
	verb := " look outside the request"
	if len(names) == 1 {
		verb = " looks outside the request"
	}
	return []Line{{Mark: Odd, Topic: OfScope, Subject: names[0], Text: list(names, "file") + verb}}
}

func notes(deeds []Deed) (lines []Line) {
	const most = 2
	for _, d := range deeds {
		line := Line{Topic: OfDetector, Text: strings.TrimSuffix(d.Text, ".")}
		if d.Kind == Noted && !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	return lines[max(0, len(lines)-most):]
}
