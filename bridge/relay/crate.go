package relay

import (
	"bytes"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats.go"

	"beckon/cards"
)

// A crate is a part of a file, or the answer to one. It shares the subjects of beats and downlinks, since a server's
// permissions may name just those, and is told from them by how it starts. Only a machine of cards.LevelFiles gets one.
type crate struct {
	Cargo   cargo `json:"cargo"`
	Version int   `json:"version"`
}

func isCrate(data []byte) bool { return bytes.HasPrefix(data, []byte(`{"cargo":`)) }

type cargo struct {
	// Run is the spoke's, whichever way this goes.
	Run  string `json:"run"`
	Trip string `json:"trip"`

	File string `json:"file,omitempty"`
	Size int64  `json:"size,omitempty"`
	// Offset is where Data belongs. In an answer, it is how many bytes have come.
	Offset int64  `json:"offset,omitempty"`
	Data   []byte `json:"data,omitempty"`

	IsAnswer bool   `json:"is_answer,omitempty"`
	Refusal  string `json:"refusal,omitempty"`
}

// mostBytesPerHour is how much of another machine's disk one name may ask for.
const mostBytesPerHour = 200 << 20

// take acts on a crate. One that is malformed is not answered.
func (f *ferry) take(m *nats.Msg) {
	const longestID = 32
	c, err := decode[crate](m.Data)
	from, part := peer{machineIn(m.Subject), c.Cargo.Run}, c.Cargo
	if err != nil || len(part.Run) > longestID || len(part.Trip) > longestID || !f.accepts(from) {
		return
	}
	if part.IsAnswer {
		f.passOn(from, part)
		return
	}
	answer := cargo{Run: part.Run, Trip: part.Trip, IsAnswer: true}
	answer.Offset, err = f.unload(from.name, part)
	switch {
	case errors.Is(err, cards.ErrFileSpoiled):
		answer.Offset = 0
	case err != nil:
		answer.Refusal = err.Error()
	}
	_ = f.send(from, answer) // The sender asks again.
}

func (f *ferry) passOn(from peer, answer cargo) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if t, busy := f.trips[from]; busy && t.id == answer.Trip {
		select {
		case t.answers <- answer:
		default:
		}
	}
}

func (f *ferry) unload(name string, part cargo) (held int64, err error) {
	const leastCost = 4 << 10 // Else empty files would cost nothing.
	r := f.rations[name]
	if time.Since(r.since) > time.Hour {
		r = ration{since: time.Now()}
	}
	if r.taken >= mostBytesPerHour {
		return 0, fmt.Errorf("the limit is %d MiB of files in an hour", mostBytesPerHour>>20)
	}
	r.taken += max(len(part.Data), leastCost)
	f.rations[name] = r
	return f.Store.AddPart(name, cards.File{ID: part.File, Size: part.Size}, part.Offset, part.Data)
}
