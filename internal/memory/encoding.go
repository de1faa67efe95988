package memory

import (
	"errors"
	"strconv"
	"strings"
	"time"
)

// A stored record is its fields, joined by control characters that clean text never has.
// Decoding JSON instead would be most of what memory costs a hook.
const (
	fieldEnd = "\x00"
	itemEnd  = "\x01"
)

func (r *Record) texts() []*string {
	return []*string{&r.ID, (*string)(&r.Source), &r.Ref, &r.Intent, &r.Decision, &r.Rationale, &r.Session, &r.Head, &r.SupersededBy}
}

func (r *Record) lists() []*[]string {
	return []*[]string{&r.Rejected, &r.Files, &r.Symbols, &r.Questions, &r.Supersedes}
}

func encode(r Record) []byte {
	var fields []string
	for _, text := range r.texts() {
		fields = append(fields, *text)
	}
	for _, list := range r.lists() {
		fields = append(fields, strings.Join(*list, itemEnd))
	}
	return []byte(strings.Join(append(fields, strconv.FormatBool(r.Failed), strconv.FormatInt(r.Time.UnixMicro(), 10)), fieldEnd))
}

func decode(data []byte, r *Record) error {
	rest := string(data)
	next := func() (field string) {
		field, rest, _ = strings.Cut(rest, fieldEnd)
		return field
	}
	for _, text := range r.texts() {
		*text = next()
	}
	for _, list := range r.lists() {
		if items := next(); items != "" {
			*list = strings.Split(items, itemEnd)
		}
	}
	r.Failed = next() == "true"
	micros, err := strconv.ParseInt(rest, 10, 64)
	if err != nil {
		return errors.New("a record is cut short")
	}
	r.Time = time.UnixMicro(micros).UTC()
	return nil
}
