package rules

import (
	"slices"
	"strings"

	"beckon/detect"
	"beckon/detect/shell"
)

// This file follows what the session changes, and how its checks end.

// fewLines is how many changed lines do not yet call for a check again.
const fewLines = 9

// demand returns why a check is due, or "". It is then not due again until there is news.
func (p *progress) demand(rule Rule) (evidence string) {
	switch {
	case slices.Contains(p.Excused, rule.ID):
		return ""
	case slices.Contains(p.Failing, rule.ID):
		evidence = broken(rule, "it failed when it was last seen to end")
	case p.Changed-p.Settled[rule.ID] > fewLines:
		evidence = broken(rule, "it has not been seen to pass since the last changes")
	default:
		return ""
	}
	p.take(rule, shell.CheckPassed)
	return evidence
}

// take notes a run of a rule's check. One whose end is not seen settles the changes, but clears no failure.
func (p *progress) take(rule Rule, result shell.CheckResult) {
	others := slices.DeleteFunc(slices.Clone(p.Failing), func(id string) bool { return id == rule.ID })
	delete(p.Refused, rule.ID)
	switch result {
	case shell.CheckPassed:
		p.Settled[rule.ID], p.Failing = p.Changed, others
	case shell.CheckFailed, shell.ChainFailed:
		p.Failing = append(others, rule.ID)
	case shell.CheckUnknown:
		p.Settled[rule.ID] = p.Changed
	}
}

func (k *Keeper) takeCalls(p *progress, calls []shell.Call) (breach *Breach) {
	for _, call := range calls {
		if call.Tool == detect.Shell {
			k.takeCommand(p, call)
		}
		if call.Tool != detect.Edit || call.Ended.Failed || call.Path == "" {
			continue
		}
		path := resolve(k.dir, call.Path)
		k.countChange(p, path, call.Old, call.New)
		if breach == nil {
			breach = k.afterEdit(p, path)
		}
	}
	return breach
}

func (k *Keeper) takeCommand(p *progress, call shell.Call) {
	for i, step := range place(call, k.dir) {
		for _, edit := range step.Edits {
			k.countChange(p, resolve(step.shellDir, edit.Path), edit.Old, edit.New)
		}
		if rewritesUnseen(step.Action, call) && !k.isElsewhere(step) {
			p.Changed += fewLines + 1
		}
		if step.Is("git") && !k.isElsewhere(step) {
			p.followDetour(step.Action, call.Output)
		}
		for _, rule := range k.book.Rules {
			isRun := rule.Kind == Check && step.Does.Any(shell.Runs) && rule.isRunBy(step.Command, step.dir)
			if isRun && !k.isElsewhere(step) {
				p.take(rule, resultOf(call, i))
			}
		}
	}
}

// rewritesUnseen knows bulk edits, patches and inline scripts that write. A formatter calls for no new check.
func rewritesUnseen(a shell.Action, call shell.Call) bool {
	isBulk := a.Does.Any(shell.Changes) && a.Does.Any(shell.MayWrite) && !a.Does.Any(shell.Runs) && !a.Is("git")
	isScript := a.Does.Any(shell.RunsInline) && call.Does.Any(shell.Changes)
	return isBulk || isScript || a.Is("git") && a.Verb() == "apply"
}

// resultOf reads a run as the report does. For a command that the report takes for no check, it has only the exit.
func resultOf(call shell.Call, at int) shell.CheckResult {
	result := shell.CheckUnknown
	for _, run := range call.CheckRuns() {
		if run.Action == at {
			result = run.Result
		}
	}
	switch {
	case result != shell.CheckUnknown:
	case call.Succeeded(at):
		result = shell.CheckPassed
	case call.FailedAt(at):
		result = shell.CheckFailed
	case call.Ended.Failed: // It may not have been reached.
		result = shell.CheckNotStarted
	}
	return result
}

// isElsewhere gives a folder that is not known the benefit of the doubt.
func (k *Keeper) isElsewhere(step placed) bool { return step.dir != "" && !k.book.holds(step.dir) }

func (k *Keeper) countChange(p *progress, path, before, after string) {
	if path == "" {
		return
	}
	if _, _, isOurs := k.book.locate(path); isOurs {
		p.Changed += max(1, changedLines(before, after))
		p.BeforeSwitch = nil // The work is on this branch now.
	}
}

// changedLines counts those that are added and those that are taken away.
func changedLines(before, after string) (changed int) {
	surplus := map[string]int{}
	for line := range strings.Lines(before) {
		surplus[strings.TrimSpace(line)]--
	}
	for line := range strings.Lines(after) {
		surplus[strings.TrimSpace(line)]++
	}
	for _, n := range surplus {
		changed += max(n, -n)
	}
	return changed
}
