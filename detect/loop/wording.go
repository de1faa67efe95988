package loop

import (
	"cmp"
	"fmt"
	"strings"

	"beckon/detect"
	"beckon/detect/shell"
	"beckon/internal/sys/redact"
	"beckon/internal/sys/text"
)

// verdict puts the pattern in words, quoting the event that completed it.
func (p pattern) verdict(e detect.Event) detect.Verdict {
	call, gist := "`"+quote(e.QuotableInput())+"`", quote(gistOf(e))
	v := detect.Verdict{Kind: detect.Trouble, Key: p.key}
	switch {
	case p.kind.broad():
		v.Title, v.Evidence, v.Advice = p.broadWords(e, call, gist)
	case p.kind == cycle:
		v.Title = fmt.Sprintf("same %d steps %d times round", p.period, p.count)
		v.Evidence = fmt.Sprintf("The same %d calls went round %d times with the same results, ending in %s",
			p.period, p.count, call)
		v.Advice = "Another round will end the same way. Say what each attempt showed, then try something different."
	case p.kind == rejectedEdits, p.kind == sameRejection:
		v.Title = fmt.Sprintf("edit rejected %d times", p.count)
		v.Evidence = fmt.Sprintf("%d edits of %s in a row were rejected: %s", p.count, call, gist)
		v.Advice = "Read that part of the file again, and build the edit from what is there now."
	case p.kind == rejectedAfterReading:
		v.Title = fmt.Sprintf("edit rejected %d times", p.count)
		v.Evidence = fmt.Sprintf("%d attempts to edit %s were rejected, although it was read in between: %s",
			p.count, call, gist)
		v.Advice = "Another read will not help. The difference is often tabs or other whitespace: " +
			"match one short line without its indentation, or look at the bytes."
	case p.kind == repeatedEdit:
		v.Title = fmt.Sprintf("same edit %d times", p.count)
		v.Evidence = fmt.Sprintf("The same edit of %s was applied %d times", call, p.count)
		v.Advice = "Read the file as it is now, and find out why the edit did not settle it."
	case p.kind == sameFailure, p.kind == failedPolling, p.oneCall:
		v.Title = fmt.Sprintf("same failure %d times", p.count)
		v.Evidence = fmt.Sprintf("%s failed %d times %s: %s", call, p.count, p.between(), gist)
		v.Advice = "Running the same command again will not help. Find the cause, and change something first."
	case p.kind == sameError:
		v.Title = fmt.Sprintf("same error %d times", p.count)
		v.Evidence = fmt.Sprintf("%d calls, the last being %s, hit the same error: %s", p.count, call, gist)
		v.Advice = "Varying the command has not moved it. Find out what causes this error."
	case p.kind == uselessEdits:
		v.Title = fmt.Sprintf("same failure %d times", p.count)
		v.Evidence = fmt.Sprintf("%s failed the same way %d times despite the work in between: %s",
			call, p.count, gist)
		v.Advice = "That work is not reaching the cause. Check your assumption about where the failure comes from."
	case p.kind == unmovedProbe:
		v.Title = fmt.Sprintf("same output %d times", p.count)
		v.Evidence = fmt.Sprintf("%s printed the same %d times despite the work in between", call, p.count)
		v.Advice = "If that output is right, move on. If not, check that it runs the code you are changing."
	case e.Tool == detect.Read:
		v.Title = fmt.Sprintf("same file read %d times", p.count)
		v.Evidence = fmt.Sprintf("%s was read %d times and has not changed", call, p.count)
		v.Advice = "Work from what you have read, or look somewhere else."
	default:
		v.Title = fmt.Sprintf("same call %d times", p.count)
		v.Evidence = fmt.Sprintf("%s gave the same result %d times %s", call, p.count, p.between())
		v.Advice = "It has nothing new to tell you. Act on that result, or try something else."
	}
	if p.count == window {
		v.Title += " or more"
	}
	return v
}

// between claims that nothing changed only if no other call could have changed anything.
func (p pattern) between() string {
	if p.disturbed {
		return "despite the calls in between"
	}
	return "with nothing changed in between"
}

func (p pattern) broadWords(e detect.Event, call, gist string) (title, evidence, advice string) {
	switch {
	case p.kind == undoneEdits && e.Tool == detect.Edit:
		return fmt.Sprintf("edit made and undone %d times", p.count),
			fmt.Sprintf("%d edits of %s went back and forth between the same two versions", p.count, call),
			"Both have been tried. Say what is wrong with each, then look for a third."
	case p.kind == undoneEdits:
		return fmt.Sprintf("changes thrown away %d times", p.count),
			fmt.Sprintf("%s threw changes away %d times, with no new result from a run in between", call, p.count),
			"Read the file as it is now, and make one small change in a different way."
	case p.kind == wastedEdits:
		return fmt.Sprintf("%d edits, same result", p.count),
			fmt.Sprintf("%s gives the same result as it did %d edits ago: %s", call, p.count, gist),
			"If those edits were meant to change it, check that it runs the code you are changing."
	case p.kind == rework:
		return fmt.Sprintf("same lines edited %d times", p.count),
			fmt.Sprintf("%d edits of one file went over the same lines while runs brought back earlier results, "+
				"the last edit being %s", p.count, call),
			"Before another version, find out what that code really gets and does when it runs."
	case p.kind == rewordedCalls:
		return fmt.Sprintf("same output %d times", p.count),
			fmt.Sprintf("%d similar calls, the last being %s, printed the same %s", p.count, call, p.between()),
			"Rewording has not changed the answer. Act on it, or ask something else."
	case p.kind == missingPrograms:
		return fmt.Sprintf("something missing %d times", p.count),
			fmt.Sprintf("%d commands needed a program or module that was not found, the last being %s: %s",
				p.count, call, gist),
			"Find out what this machine has and work with that, or tell the user what is missing."
	case p.kind == failingCommands:
		return fmt.Sprintf("%d commands failed", p.count),
			fmt.Sprintf("%d commands failed with no run succeeding in between, the last being %s: %s",
				p.count, call, gist),
			"Stop trying commands, and read their errors for a cause that they share."
	default:
		return fmt.Sprintf("%d dead ends in %d calls", p.count, p.among),
			fmt.Sprintf("%d of the last %d calls failed, found nothing or showed what had been seen, "+
				"the last being %s", p.count, p.among, call),
			"Say what you know and what you still need, then choose a different way to get it."
	}
}

// gistOf picks the line of a failure that says most: the first error that
// is more than a summary, or else a command's last line and a tool's first.
func gistOf(e detect.Event) string {
	// Masked whole, because one line of a private key does not look like a secret.
	output := strings.Trim(redact.Clean(shell.Ends(e.QuotableOutput())), " \n=-")
	if e.Tool == detect.Edit { // The lines after the first repeat the edit, and its file may be a Kubernetes Secret.
		output, _, _ = strings.Cut(output, "\n")
	}
	if e.Tool != detect.Shell {
		return cmp.Or(output, "(no output)")
	}
	return cmp.Or(shell.FirstError(output), shell.LastLine(output), "(no output)")
}

func quote(s string) string {
	const quoteLen = 120
	return text.Clip(text.Line(redact.Clean(text.Clip(s, 20*quoteLen))), quoteLen)
}
