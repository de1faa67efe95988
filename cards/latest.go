package cards

import "strings"

// LatestClosed returns at most so many of the cards that closed or were noted last, oldest first.
// Unlike [Tx.OpenSince], it holds the store no longer after a busy day than after a quiet one.
func (tx *Tx) LatestClosed(most int) []Card {
	var ids []string
	tx.guard(func() error {
		cursor := tx.bolt.Bucket([]byte(closedBucket)).Cursor()
		for key, _ := cursor.Last(); key != nil && len(ids) < most; key, _ = cursor.Prev() {
			_, id, _ := strings.Cut(string(key), "/")
			ids = append(ids, id)
		}
		return nil
	})
	return tx.load(ids)
}
