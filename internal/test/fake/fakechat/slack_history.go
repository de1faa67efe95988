package fakechat

import (
	"cmp"
	"fmt"
	"iter"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

// slackMessage is an entry in the DM. One of the bot's has no fields, since it can be edited or deleted.
type slackMessage struct{ ts, fields string }

func slackSearch(messages []slackMessage, ts string) (int, bool) {
	return slices.BinarySearchFunc(messages, ts, func(m slackMessage, ts string) int {
		return strings.Compare(m.ts, ts)
	})
}

// history leaves out the replies in threads.
func (s *Slack) history(w http.ResponseWriter, r *http.Request) {
	end := len(s.timeline)
	if cursor := r.FormValue("cursor"); cursor != "" {
		end, _ = slackSearch(s.timeline, cursor)
	}
	s.page(w, r, func(yield func(slackMessage) bool) {
		for _, m := range slices.Backward(s.timeline[:end]) {
			if !yield(m) {
				return
			}
		}
	})
}

func (s *Slack) replies(w http.ResponseWriter, r *http.Request) {
	parent := r.FormValue("ts")
	i, found := slackSearch(s.timeline, parent)
	if !found || s.render(s.timeline[i]) == "" {
		slackError(w, "thread_not_found")
		return
	}
	thread := append([]slackMessage{s.timeline[i]}, s.threads[parent]...)
	s.page(w, r, slices.Values(slices.DeleteFunc(thread, func(m slackMessage) bool {
		return m.ts <= r.FormValue("cursor")
	})))
}

// page gives the ts of its last message as the cursor, so that new messages do not shift the next page.
func (s *Slack) page(w http.ResponseWriter, r *http.Request, messages iter.Seq[slackMessage]) {
	limit, err := strconv.Atoi(cmp.Or(r.FormValue("limit"), "100"))
	if err != nil || limit < 1 || limit > 999 {
		s.violation(w, r, "invalid_limit")
		return
	}
	limit -= limit / 4 // A page may be short and yet not the last.
	var (
		page         []string
		last, cursor string
	)
	for m := range messages {
		shown := s.render(m)
		if shown == "" || m.ts <= r.FormValue("oldest") {
			continue
		}
		if len(page) == limit {
			cursor = last
			break
		}
		page, last = append(page, shown), m.ts
	}
	slackResult(w, `"messages":[%s],"has_more":%t,"response_metadata":{"next_cursor":%q}`,
		strings.Join(page, ","), cursor != "", cursor)
}

// render returns "" for a deleted message, unless it has replies.
func (s *Slack) render(m slackMessage) string {
	fields, thread := m.fields, s.threads[m.ts]
	switch written := s.message(m.ts); {
	case written != nil:
		fields = s.botFields(written)
	case fields == "" && len(thread) == 0:
		return ""
	case fields == "":
		fields = fmt.Sprintf(`"ts":%q,"subtype":"tombstone","user":"USLACKBOT","text":"This message was deleted."`,
			m.ts)
	}
	if len(thread) > 0 {
		fields += fmt.Sprintf(`,"thread_ts":%q,"reply_count":%d,"latest_reply":%q`,
			m.ts, len(thread), thread[len(thread)-1].ts)
	}
	return `{"type":"message",` + fields + `}`
}
