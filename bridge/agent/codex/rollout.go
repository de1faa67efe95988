package codex

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"slices"

	"beckon/detect"
)

// rollout is the path of a session's record. There is none in an ephemeral session.
type rollout string

// part returns up to size bytes from the start, or from the end.
func (t rollout) part(size int64, fromEnd bool) []byte {
	info, err := os.Stat(string(t))
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	f, err := os.Open(string(t))
	if err != nil {
		return nil
	}
	defer f.Close()
	data, offset := make([]byte, min(size, info.Size())), int64(0)
	if fromEnd {
		offset = info.Size() - int64(len(data))
	}
	n, _ := io.ReadFull(io.NewSectionReader(f, offset, size), data) // Whatever was read will do.
	return data[:n]
}

func (t rollout) begunByExec() bool {
	return bytes.Contains(t.part(4<<10, false), []byte(`"originator":"codex_exec"`))
}

type tailRow struct {
	Payload struct {
		Type string
		Item struct {
			ID       string
			ExitCode *int `json:"exit_code"`
		}
		Error struct{ Message string }
	}
}

// last returns the newest row that holds the text and is wanted. Rows can be long, so it looks further back only
// if it must.
func (t rollout) last(text string, wanted func(tailRow) bool) (r tailRow, found bool) {
	for _, size := range []int64{32 << 10, 2 << 20} {
		for _, line := range slices.Backward(bytes.Split(t.part(size, true), []byte("\n"))) {
			r = (tailRow{})
			if bytes.Contains(line, []byte(text)) && json.Unmarshal(line, &r) == nil && wanted(r) {
				return r, true
			}
		}
	}
	return tailRow{}, false
}

// resultOf finds a command's exit code, which its hook is not given.
func (t rollout) resultOf(call string) detect.Result {
	hasCode := func(r tailRow) bool { return r.Payload.Item.ID == call && r.Payload.Item.ExitCode != nil }
	switch r, found := t.last(call, hasCode); {
	case !found:
		return detect.Unknown
	case *r.Payload.Item.ExitCode != 0:
		return detect.Failed
	}
	return detect.Succeeded
}

// failure returns the error that ended the latest turn.
func (t rollout) failure() string {
	r, _ := t.last(`"type":"task_`, func(r tailRow) bool {
		return r.Payload.Type == "task_started" || r.Payload.Type == "task_complete"
	})
	return r.Payload.Error.Message
}
