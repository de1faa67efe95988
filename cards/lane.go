package cards

import "beckon/internal/records"

// NextErrandWhere returns the oldest of the wanted kinds that this machine has yet to finish.
func (tx *Tx) NextErrandWhere(wanted func(ErrandKind) bool) (e Errand, found bool) {
	for _, number := range tx.db.Keys(records.Meta, errandPrefix, "") {
		e, found = records.Get[Errand](tx.db, records.Meta, errandPrefix+number)
		if found && wanted(e.Kind) {
			e.Args = tx.db.Typed(errandKey(e.Number), e.Args)
			e.Otherwise = tx.db.Typed(errandKey(e.Number)+otherwiseSuffix, e.Otherwise)
			return e, true
		}
	}
	return Errand{}, false
}
