package web

import (
	"fmt"
	"net/http"
	"testing"

	"beckon/cards"
	"beckon/internal/test/testkit"
)

func TestAnActWhoseReplyWasLostIsSettledForGood(t *testing.T) {
	r := signedIn(t)
	r.registerSession(cards.Origin{Session: "s1"})
	const route = "/api/sessions/s1/tell"
	isStored := func(key string) bool {
		reply := r.send("POST", "/api/settle", fmt.Sprintf(`{"route":%q,"key":%q}`, route, key)).want(http.StatusOK)
		return testkit.Decode[fate](t, reply.body).Stored
	}
	r.send("POST", route, `{"text":"arrived"}`, "Idempotency-Key: a").want(http.StatusOK)
	for range 2 { // This reply can be lost too.
		if !isStored("a") || isStored("b") {
			t.Error("want only the first to be stored")
		}
	}
	r.send("POST", route, `{"text":"held up on the way"}`, "Idempotency-Key: b").want(http.StatusConflict)
	r.wantMail("steer arrived")
	r.send("POST", "/api/settle", "").want(http.StatusBadRequest)
}
