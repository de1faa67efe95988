package web

import (
	"net/http"

	"beckon/bridge"
	"beckon/cards"
)

// keyHeader names one act of the owner's. A request that repeats it changes nothing.
const keyHeader = "Idempotency-Key"

// These stand for a chat's name among the events that have been seen.
const (
	usedKeys = "page"
	voidKeys = "page-void"
)

// An attempt names one act.
type attempt struct {
	Route string `json:"route"`
	Key   string `json:"key"`
}

func (a attempt) name() string { return digest(a.Route + " " + a.Key) }

func (a attempt) isVoid(tx *cards.Tx) bool {
	return bridge.Extend(tx).HasSeen(voidKeys, a.name())
}

// once runs an act in a transaction, unless its key has been seen. Either way, then reads what the reply needs.
func (s *server) once(r *http.Request, act func(*cards.Tx, word) error, then func(*cards.Tx)) error {
	const longestKey = 128
	said, err := decode[word](r)
	if err != nil {
		return err
	}
	try := attempt{r.URL.Path, r.Header.Get(keyHeader)}
	if len(try.Key) > longestKey {
		return refusal{http.StatusBadRequest, keyHeader + " is too long"}
	}
	return s.store.Update(func(tx *cards.Tx) error {
		if try.isVoid(tx) {
			return refusal{http.StatusConflict, "it came after it had been given up"}
		}
		if try.Key == "" || bridge.Extend(tx).FirstSight(usedKeys, try.name()) {
			if err := act(tx, said); err != nil {
				return err // That undoes the sight of its key too.
			}
		}
		then(tx)
		return nil
	})
}

type fate struct {
	Stored bool `json:"stored"`
}

// settle says whether an act whose reply was lost has been stored. If it has not, it never will be.
// The page asks this rather than send the act again, which might halt or steer a session long after it was meant.
func (s *server) settle(r *http.Request) (f fate, err error) {
	try, err := decode[attempt](r)
	if err != nil {
		return f, err
	}
	if try.Route == "" || try.Key == "" {
		return f, refusal{http.StatusBadRequest, "route and key are both needed"}
	}
	err = s.store.Update(func(tx *cards.Tx) error {
		if bridge.Extend(tx).FirstSight(usedKeys, try.name()) {
			bridge.Extend(tx).FirstSight(voidKeys, try.name())
		}
		f.Stored = !try.isVoid(tx)
		return nil
	})
	return f, err
}
