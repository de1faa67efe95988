package bridge

import "beckon/internal/records"

// HasSeen reports whether [Tx.FirstSight] has had an event. It records nothing.
func (tx Tx) HasSeen(chat, event string) bool { return tx.Records().Has(records.Seen, chat+"/"+event) }
