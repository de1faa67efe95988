package fakechat

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A dcEntry is a message in the DM, as the API gives it.
type dcEntry struct {
	id, json string
	flags    int
	written  time.Time
	// shown is set if the bot wrote it.
	shown *Message
}

func (dc *Discord) search(id string) (place int, found bool) {
	return slices.BinarySearchFunc(dc.history, id, func(e *dcEntry, id string) int { return compareIDs(e.id, id) })
}

// entry returns nil if there is no such message, or no longer.
func (dc *Discord) entry(id string) *dcEntry {
	if i, found := dc.search(id); found && !dc.isDeleted(dc.history[i]) {
		return dc.history[i]
	}
	return nil
}

func (dc *Discord) isDeleted(e *dcEntry) bool {
	return e.shown != nil && dc.message(e.id) == nil
}

func (e *dcEntry) write(draft dcDraft, editedAt string) {
	e.shown.Text, e.shown.Spans = draft.text, draft.spans
	if draft.Components != nil { // An edit that leaves them out keeps them.
		e.shown.Buttons = draft.buttons
	}
	e.json = fmt.Sprintf(`{"id":%q,"type":0,"channel_id":%q,"author":%s,"content":%s,"flags":%d,"timestamp":%s,`+
		`"edited_timestamp":%s}`,
		e.id, DiscordChannel, dcBotUser, quote(strings.TrimSpace(draft.Content)), e.flags,
		dcTime(e.shown.Arrived), editedAt)
}

func (dc *Discord) create(w http.ResponseWriter, r *http.Request, body []byte) {
	const nonceLife = 2 * time.Minute
	op := Send
	var file *File
	if dcIsUpload(r) {
		op = Upload
		body, file = dcReadUpload(r, body)
	}
	draft, problem := dcParseDraft(body, file != nil)
	if draft.Flags&^dcNoPush != dcNoEmbeds {
		problem = "previews are on, or a flag is not the bot's to set"
	}
	if problem != "" {
		dc.violation(w, r, problem+": "+string(body))
		return
	}
	dc.serve(w, op, dcRateLimit(w), func(w http.ResponseWriter) {
		if file != nil && len(file.Content) > dcFileLimit {
			dcError(w, http.StatusRequestEntityTooLarge, 40005, "Request entity too large")
			return
		}
		if dc.rejects(string(body)) {
			dcError(w, http.StatusBadRequest, 50035, "Invalid Form Body")
			return
		}
		e := dc.nonces[draft.Nonce]
		if e == nil || !draft.EnforceNonce || time.Since(e.shown.Arrived) > nonceLife {
			id := dc.newID()
			shown := &Message{ID: id, File: file, Silent: draft.isSilent(), Arrived: time.Now()}
			e = &dcEntry{id: id, flags: draft.Flags, shown: shown}
			e.write(draft, "null")
			dc.history, dc.messages, dc.nonces[draft.Nonce] = append(dc.history, e), append(dc.messages, e.shown), e
			dc.dispatch("MESSAGE_CREATE", e.json)
		}
		dcReply(w, http.StatusOK, e.json)
	})
}

func (dc *Discord) edit(w http.ResponseWriter, r *http.Request, body []byte) {
	draft, problem := dcParseDraft(body, false)
	if problem != "" {
		dc.violation(w, r, problem+": "+string(body))
		return
	}
	dc.serve(w, Edit, dcRateLimit(w), func(w http.ResponseWriter) {
		if dc.rejects(string(body)) {
			dcError(w, http.StatusBadRequest, 50035, "Invalid Form Body")
			return
		}
		switch e := dc.entry(r.PathValue("id")); {
		case e == nil:
			dcError(w, http.StatusNotFound, 10008, "Unknown Message")
		case e.shown == nil:
			dcError(w, http.StatusForbidden, 50005, "Cannot edit a message authored by another user")
		case draft.Nonce != "" || draft.Flags != 0 && draft.Flags != e.flags:
			dc.violation(w, r, "an edit has a nonce, or changes the flags: "+string(body))
		default:
			e.write(draft, dcTime(time.Now()))
			dc.dispatch("MESSAGE_UPDATE", e.json)
			dcReply(w, http.StatusOK, e.json)
		}
	})
}

// readHistory gives the messages just after an id, or else the latest. Either way the newest comes first.
func (dc *Discord) readHistory(w http.ResponseWriter, r *http.Request, _ []byte) {
	query := r.URL.Query()
	limit, badLimit := strconv.Atoi(cmp.Or(query.Get("limit"), "50"))
	_, badID := strconv.ParseUint(query.Get("after"), 10, 64)
	wrongLimit := badLimit != nil || limit < 1 || limit > 100
	wrongPlace := query.Has("after") && badID != nil || query.Has("before") || query.Has("around")
	if wrongLimit || wrongPlace {
		dc.violation(w, r, "the limit or the place is wrong")
		return
	}
	dc.serve(w, Receive, dcRateLimit(w), func(w http.ResponseWriter) {
		entries := slices.Backward(dc.history)
		if query.Has("after") {
			start, found := dc.search(query.Get("after"))
			if found {
				start++
			}
			entries = slices.All(dc.history[start:])
		}
		var page []string
		for _, e := range entries {
			if len(page) == limit {
				break
			}
			if !dc.isDeleted(e) {
				page = append(page, e.json)
			}
		}
		if query.Has("after") {
			slices.Reverse(page)
		}
		dcReply(w, http.StatusOK, "["+strings.Join(page, ",")+"]")
	})
}
