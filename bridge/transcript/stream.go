package transcript

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"
)

// maxRow is the longest row that is read. It leaves room for a few images.
const maxRow = 32 << 20

// Read calls visit for each entry in order, until it returns an error. It holds one row and one reply of the model at a time.
func (s Session) Read(ctx context.Context, visit func(Entry) error) (Skipped, error) {
	c, err := clientNamed(s.Client)
	if err != nil {
		return Skipped{}, err
	}
	out := &stream{ctx: ctx, visit: visit, subagent: s.Subagent, now: s.Changed}
	err = c.read(s, out)
	return out.skipped, errors.Join(err, out.err)
}

// A stream takes what a client's reader makes of its rows.
type stream struct {
	ctx      context.Context
	visit    func(Entry) error
	subagent string
	// now stands in for the time of an entry that has none.
	now     time.Time
	skipped Skipped
	err     error
}

func (s *stream) emit(e Entry) {
	if e.Subagent == "" {
		e.Subagent = s.subagent
	}
	if e.Subagent != "" && (e.Kind == Prompt || e.Kind == Aside) {
		e.Kind = Task
	}
	if e.Time.IsZero() {
		e.Time = s.now
	}
	if s.now = e.Time; s.open() {
		s.err = s.visit(e)
	}
}

// open reports whether more entries are wanted.
func (s *stream) open() bool {
	if s.err == nil {
		s.err = s.ctx.Err()
	}
	return s.err == nil
}

// answer emits the owner's choice among a question's options, or their own words.
func (s *stream) answer(at time.Time, question string, options []option, answer string) {
	e := Entry{Kind: Answer, Time: at, Question: question, Text: answer}
	for _, o := range options {
		if !strings.Contains(", "+answer+", ", ", "+o.Label+", ") {
			e.Rejected = append(e.Rejected, o.Label)
		}
	}
	if len(e.Rejected) == len(options) {
		e.Rejected = nil // Their own words may well agree with an option.
	}
	if answer != "" {
		s.emit(e)
	}
}

type option struct{ Label string }

// decodeRows gives take each row of a file that can be decoded, and counts the others.
func decodeRows[Row any](path string, out *stream, take func(Row)) error {
	return eachRow(path, func(data []byte) bool {
		var (
			row      Row
			mismatch *json.UnmarshalTypeError
		)
		// A field of another type is no fault: rows of different kinds use the same names.
		if err := json.Unmarshal(data, &row); err == nil || errors.As(err, &mismatch) && mismatch.Field != "" {
			take(row)
		} else {
			out.skipped.Broken++
		}
		return out.open()
	})
}

// eachRow calls take for each line that is not blank, until it returns false. A line past maxRow is given as nil.
func eachRow(path string, take func(row []byte) bool) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	lines := bufio.NewReaderSize(file, 64<<10)
	if err := skipBOM(lines); err != nil {
		return fmt.Errorf("%s %w", path, err)
	}
	var row []byte
	for size := 0; ; {
		part, err := lines.ReadSlice('\n')
		if size += len(part); size <= maxRow {
			row = append(row, part...)
		}
		switch {
		case errors.Is(err, bufio.ErrBufferFull):
			continue
		case err != nil && !errors.Is(err, io.EOF):
			return err
		case size > maxRow:
			row = nil
		}
		blank := size <= maxRow && len(bytes.TrimSpace(row)) == 0
		if !blank && !take(row) || err != nil {
			return nil
		}
		row, size = row[:0], 0
	}
}

func skipBOM(r *bufio.Reader) (err error) {
	switch mark, _ := r.Peek(3); {
	case bytes.HasPrefix(mark, []byte("\xff\xfe")), bytes.HasPrefix(mark, []byte("\xfe\xff")):
		err = errors.New("is saved as UTF-16; save it as UTF-8")
	case string(mark) == "\ufeff":
		_, err = r.Discard(len(mark))
	}
	return err
}

func hasAnyPrefix(s string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(s, prefix) })
}

// without removes each element with one of these tags, which a client has put among the owner's words.
func without(s string, tags ...string) string {
	for _, tag := range tags {
		var kept strings.Builder
		for s != "" {
			before, rest, _ := strings.Cut(s, "<"+tag+">")
			kept.WriteString(before)
			_, s, _ = strings.Cut(rest, "</"+tag+">")
		}
		s = kept.String()
	}
	return strings.TrimSpace(s)
}
