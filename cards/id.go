package cards

import (
	"math/rand/v2"
	"strings"

	"beckon/internal/records"
)

// An id alternates letters and digits, so it is never a word, and leaves out
// the characters that look alike on a phone.
var idAlphabets = [2]string{"abcdefghjkmnpqrstuvwxyz", "23456789"}

const minIDLen = 4

// newID gets longer as the short ids run out.
func (tx *Tx) newID() string {
	const triesPerLength = 4
	for try := 0; ; try++ {
		id := make([]byte, minIDLen+try/triesPerLength)
		for i := range id {
			alphabet := idAlphabets[i%2]
			id[i] = alphabet[rand.IntN(len(alphabet))]
		}
		if !tx.isTaken(string(id)) {
			return string(id)
		}
	}
}

func (tx *Tx) isTaken(id string) bool {
	return tx.db.Has(records.Cards, id) || tx.db.Has(records.Retired, id)
}

// ParseID reads an id as people type it, such as "#K7F2", and reports whether it has the shape of one.
func ParseID(typed string) (id string, ok bool) {
	id = strings.ToLower(strings.Trim(typed, "#:,. "))
	for i, r := range id {
		if !strings.ContainsRune(idAlphabets[i%2], r) {
			return id, false
		}
	}
	return id, len(id) >= minIDLen
}
