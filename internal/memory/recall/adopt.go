package recall

import (
	"fmt"

	"beckon/internal/memory"
	"beckon/internal/sys/text"
)

// Adopt gives a repository the memory of the one that is or was at dir, and says which decisions are now in force.
func Adopt(store *memory.Store, dir string) (Answer, error) {
	other, err := store.Former(dir)
	if err != nil {
		return Answer{}, err
	}
	adopted, err := store.Adopt(other)
	if err != nil {
		return Answer{}, err
	}
	inForce, err := adopted.InForce()
	answer := newAnswer("")
	answer.add("In force:", len(inForce), pick(inForce, anything))
	answer.Summary = fmt.Sprintf("This repository now has the memory of %s.", text.Line(other.Root()))
	return answer, err
}
