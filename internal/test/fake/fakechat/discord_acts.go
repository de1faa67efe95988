package fakechat

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"strings"
	"time"
)

// A dcTap is one delivery of an interaction.
type dcTap struct {
	id           string
	at           time.Time
	acknowledged bool
	// contested means that a rival has acknowledged it first.
	contested bool
	tell      func()
}

// Push sends an event, given by its name and JSON, to the sockets that are up.
func (dc *Discord) Push(event, data string) {
	dc.mu.Lock()
	defer dc.mu.Unlock()
	dc.dispatch(event, data)
}

func (dc *Discord) addRival() {
	dc.mu.Lock()
	defer dc.mu.Unlock()
	dc.rival = true
}

func (dc *Discord) deliver(a Act) (id string, again func()) {
	sender, channel := DiscordOwner, DiscordChannel
	if a.Stranger {
		sender, channel = dcStranger, dcStrangerChannel
	}
	if a.InGroup {
		channel = dcGroupChannel
	}
	dc.mu.Lock()
	defer dc.mu.Unlock()
	var push func()
	if a.Data != "" {
		push = dc.tapping(a, sender, channel)
	} else {
		id, push = dc.typing(a, sender, channel)
	}
	push()
	return id, func() {
		dc.mu.Lock()
		defer dc.mu.Unlock()
		push()
	}
}

// typing gives a group's message nothing but its channel to tell it from the DM's, as in a group DM.
func (dc *Discord) typing(a Act, sender, channel string) (id string, push func()) {
	if a.isPreview() {
		preview := strings.Replace(dc.entry(a.of).json, "{", `{"embeds":[{"type":"link"}],`, 1)
		return a.of, func() { dc.dispatch("MESSAGE_UPDATE", preview) }
	}
	e := dc.entry(a.of)
	if e == nil {
		e = &dcEntry{id: dc.newID(), written: dc.now()}
		if channel == DiscordChannel {
			dc.history = append(dc.history, e)
		}
	}
	event, edited, kind := "MESSAGE_CREATE", "null", `"type":0`
	if a.Edited {
		event, edited = "MESSAGE_UPDATE", dcTime(dc.now())
	}
	switch {
	case a.Forwarded:
		kind = fmt.Sprintf(`"type":0,"flags":16384,"message_reference":{"type":1,"message_id":"1","channel_id":%q},`+
			`"message_snapshots":[{"message":{"content":%s}}]`,
			dcStrangerChannel, quote(a.Text))
	case a.On != "":
		quoted := "null"
		if to := dc.entry(a.On); to != nil {
			quoted = to.json
		}
		kind = fmt.Sprintf(`"type":19,"message_reference":{"type":0,"message_id":%q,"channel_id":%q},`+
			`"referenced_message":%s`, a.On, channel, quoted)
	}
	data := fmt.Sprintf(`{"id":%q,"channel_id":%q,"author":%s,%s,"timestamp":%s,"edited_timestamp":%s,%s}`,
		e.id, channel, dcUser(sender), dc.content(a), dcTime(e.written), edited, kind)
	e.json = data
	return e.id, func() { dc.dispatch(event, data) }
}

// tapping gives each delivery a token of its own, so that a bot that has been restarted may acknowledge it again.
func (dc *Discord) tapping(a Act, sender, channel string) (push func()) {
	id := dc.newID()
	where := fmt.Sprintf(`"context":1,"channel":{"id":%q,"type":1},"user":%s`, channel, dcUser(sender))
	if a.InGroup {
		where = fmt.Sprintf(`"context":0,"guild_id":"920000000000000001","channel":{"id":%q,"type":0},`+
			`"member":{"user":%s}`, channel, dcUser(sender))
	}
	return func() {
		token := rand.Text()
		data := fmt.Sprintf(`{"id":%q,"type":3,"token":%q,"channel_id":%q,%s,"message":{"id":%q,"channel_id":%q,`+
			`"author":%s},"data":{"component_type":2,"custom_id":%s}}`,
			id, token, channel, where, a.On, channel, dcBotUser, quote(a.Data))
		if dc.dispatch("INTERACTION_CREATE", data) {
			dc.taps[token], dc.rival = &dcTap{id: id, at: time.Now(), contested: dc.rival, tell: a.Acknowledged}, false
		}
	}
}

// acknowledge records an empty toast, since Discord has none.
func (dc *Discord) acknowledge(w http.ResponseWriter, r *http.Request, body []byte) {
	const silently, timeout = 6, 3 * time.Second
	var response struct{ Type int }
	if dcDecode(body, &response) != nil || response.Type != silently {
		dc.violation(w, r, "that is not a silent acknowledgement: "+string(body))
		return
	}
	dc.mu.Lock()
	defer dc.mu.Unlock()
	switch tap := dc.taps[r.PathValue("token")]; {
	case tap == nil || tap.id != r.PathValue("id"): // It may have come from Push.
		dcError(w, http.StatusNotFound, 10062, "Unknown interaction")
	case time.Since(tap.at) > timeout:
		if !dc.Forgetful {
			dc.t.Errorf("Discord: a tap was acknowledged after %s", time.Since(tap.at))
		}
		dcError(w, http.StatusNotFound, 10062, "Unknown interaction")
	default:
		first := !tap.acknowledged
		tap.acknowledged = true
		if first {
			dc.noteAcknowledged("", tap.tell)
		}
		if !first || tap.contested {
			dcError(w, http.StatusBadRequest, 40060, "Interaction has already been acknowledged.")
			return
		}
		w.WriteHeader(http.StatusNoContent)
	}
}
