package transcript

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
)

// MaxRow is the longest row that is read. It leaves room for a few images.
const MaxRow = 32 << 20

// DecodeRows gives take each row of a file that can be decoded, and counts the others.
func DecodeRows[Row any](path string, out *Stream, take func(Row)) error {
	return ReadRows(path, out, func(data []byte) bool {
		row, ok := Decode[Row](data)
		if ok {
			take(row)
		}
		return ok
	})
}

// ReadRows gives take each row as it is written, and counts those that it finds broken. The bytes are only lent.
func ReadRows(path string, out *Stream, take func(row []byte) (ok bool)) error {
	return eachRow(path, func(data []byte) bool {
		if !take(data) {
			out.Skipped.Broken++
		}
		return out.Open()
	})
}

// LooksWhole reports whether a row ends as an object does. It is the only check on rows that are not worth decoding.
func LooksWhole(row []byte) bool { return bytes.HasSuffix(bytes.TrimSpace(row), []byte("}")) }

// Decode reads as much of an object as fits the type.
func Decode[Row any](data []byte) (row Row, ok bool) {
	err := json.Unmarshal(data, &row)
	return row, IsUsable(err)
}

// IsUsable reports whether decoding gave an object. A field of another type is no fault: rows of different kinds
// use the same names.
func IsUsable(err error) bool {
	var mismatch *json.UnmarshalTypeError
	return err == nil || errors.As(err, &mismatch) && mismatch.Field != ""
}

// eachRow calls take for each line that is not blank, until it returns false. A line past MaxRow is given as nil.
func eachRow(path string, take func(row []byte) bool) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	lines := bufio.NewReaderSize(file, 64<<10)
	if err := SkipBOM(lines); err != nil {
		return fmt.Errorf("%s %w", path, err)
	}
	var row []byte
	for size := 0; ; {
		part, err := lines.ReadSlice('\n')
		size += len(part)
		if size <= MaxRow {
			row = append(row, part...)
		}
		switch {
		case errors.Is(err, bufio.ErrBufferFull):
			continue
		case err != nil && !errors.Is(err, io.EOF):
			return err
		case size > MaxRow:
			row = nil
		}
		blank := size <= MaxRow && len(bytes.TrimSpace(row)) == 0
		if !blank && !take(row) || err != nil {
			return nil
		}
		row, size = row[:0], 0
	}
}

// SkipBOM passes over a UTF-8 byte-order mark, and refuses UTF-16.
func SkipBOM(r *bufio.Reader) (err error) {
	switch mark, _ := r.Peek(3); {
	case bytes.HasPrefix(mark, []byte("\xff\xfe")), bytes.HasPrefix(mark, []byte("\xfe\xff")):
		err = errors.New("is saved as UTF-16; save it as UTF-8")
	case string(mark) == "\ufeff":
		_, err = r.Discard(len(mark))
	}
	return err
}

// Prose is text that a client writes as one string, or as a list of parts.
type Prose []struct{ Text string }

// UnmarshalJSON implements json.Unmarshaler.
func (p *Prose) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		*p = make(Prose, 1)
		return json.Unmarshal(data, &(*p)[0].Text)
	}
	// Anything else has no text, and an error would lose the rest of the row.
	_ = json.Unmarshal(data, (*[]struct{ Text string })(p))
	return nil
}

// String joins the parts that have text.
func (p Prose) String() string {
	var parts []string
	for _, part := range p {
		if part.Text != "" {
			parts = append(parts, part.Text)
		}
	}
	return strings.Join(parts, "\n")
}
