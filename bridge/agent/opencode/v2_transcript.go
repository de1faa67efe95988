package opencode

import (
	"beckon/bridge/agent/transcript"
	"beckon/internal/sys/sqlite"
)

// A v2Message is one message of OpenCode 2. In the database, its Type is in a column.
type v2Message struct {
	messageInfo
	Type, Text, Status, Outcome string
	Content                     []v2Part
}

func (r *reader) takeV2(m v2Message) {
	at := millis(m.Time.Created)
	old := message{Info: m.messageInfo}
	old.Info.Role = m.Type
	switch m.Type {
	case "user":
		old.Parts = []messagePart{{Type: "text", Text: unquote(m.Text)}}
		r.take(old)
	case "assistant":
		for _, p := range m.Content {
			old.Parts = append(old.Parts, p.asV1())
		}
		r.take(old)
		r.aborted = m.Error != nil
	case "compaction":
		if m.Status == "completed" {
			r.out.Emit(transcript.Entry{Kind: transcript.Compaction, Time: at})
		}
	case "idle":
		if m.Outcome != "succeeded" && !r.aborted { // It was cut off between two replies.
			r.out.Emit(transcript.Entry{Kind: transcript.Abort, Time: at})
		}
		r.aborted = false
	case "synthetic", "system", "skill", "shell", "agent-switched", "model-switched", "location-switched":
	default:
		r.out.Skipped.Unknown++
	}
}

// readStoredV2 leaves out what a fork has copied from its parent.
func (r *reader) readStoredV2(db *sqlite.DB, s transcript.Session) error {
	unfinished, err := r.unfinishedParts(db, s.Key())
	if err != nil {
		return err
	}
	return db.WhereSorted("session_message", "session_id", s.Key(), "seq", func(row sqlite.Row) error {
		if millis(row.Int("time_created")).Before(s.Forked) {
			return nil
		}
		m, ok := transcript.Decode[v2Message]([]byte(row.Text("data")))
		if !ok {
			r.out.Skipped.Broken++
			return nil
		}
		m.Type = row.Text("type")
		if parts, has := unfinished[row.Text("id")]; has {
			m.Content = parts
		}
		r.takeV2(m)
		return r.out.Err()
	})
}

// unfinishedParts returns, by message, the parts that OpenCode keeps apart until their reply is complete.
func (r *reader) unfinishedParts(db *sqlite.DB, session string) (map[string][]v2Part, error) {
	parts := map[string][]v2Part{}
	if !db.Has("session_part") {
		return parts, nil
	}
	err := db.WhereSorted("session_part", "session_id", session, "message_id", func(row sqlite.Row) error {
		if p, ok := transcript.Decode[v2Part]([]byte(row.Text("data"))); ok {
			message := row.Text("message_id")
			parts[message] = append(parts[message], p)
		} else {
			r.out.Skipped.Broken++
		}
		return nil
	})
	return parts, err
}
