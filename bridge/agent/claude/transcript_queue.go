package claude

import (
	"slices"
	"strings"

	"beckon/detect/watch"
)

const mostQueued = 100

// A queue follows the prompts that were typed while the agent worked. When an older client
// hands one to the model in mid-turn, all that it records is that something left the queue.
type queue struct {
	// waiting have not reached the model. Taken have, and no other row has told of them yet.
	waiting, taken []string
	// given have become entries for want of such a row. Some versions write it a reply late.
	given []string
}

func (q *queue) change(row transcriptRow) {
	words := asTyped(row.Queued.String())
	switch row.Operation {
	case "enqueue":
		if words != "" && len(q.waiting) < mostQueued {
			q.waiting = append(q.waiting, words)
		}
	case "dequeue": // It begins a turn, and has a row of its own unless Esc came first.
		q.waiting = q.waiting[min(1, len(q.waiting)):]
	case "popAll": // The owner took them back to edit.
		q.waiting = nil
	case "remove":
		if row.Queued == nil { // The client takes all at once, but for commands, which wait for the turn's end.
			q.taken = append(q.taken, slices.DeleteFunc(slices.Clone(q.waiting), isCommand)...)
			q.waiting = slices.DeleteFunc(q.waiting, func(queued string) bool { return !isCommand(queued) })
		} else if i := slices.Index(q.waiting, words); i >= 0 {
			q.waiting = slices.Delete(q.waiting, i, i+1)
			if row.Reason == "" { // A client that gives reasons also writes an attachment for what the model got.
				q.taken = append(q.taken, words)
			}
		}
	}
}

// told forgets the prompts that a row of their own has now given, alone or joined.
func (q *queue) told(words string) {
	isTold := func(queued string) bool { return strings.Contains("\n"+words+"\n", "\n"+queued+"\n") }
	q.waiting, q.taken = slices.DeleteFunc(q.waiting, isTold), slices.DeleteFunc(q.taken, isTold)
}

// give returns the prompts that the model has got, and that no row has told of.
func (q *queue) give() []string {
	taken := q.taken
	q.taken = nil
	q.given = append(q.given[max(0, len(q.given)-mostQueued):], taken...)
	return taken
}

// attached takes note of a prompt's attachment, and reports whether it is news.
func (q *queue) attached(words string) bool {
	if i := slices.Index(q.given, words); i >= 0 {
		q.given = slices.Delete(q.given, i, i+1)
		return false
	}
	q.told(words)
	return true
}

func isCommand(words string) bool {
	name, _ := watch.Entry{Kind: watch.Prompt, Text: words}.Command()
	return name != ""
}
