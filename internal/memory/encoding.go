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

// The marks that a record can have. The first release knew only failedMark and noMark, and reads any other as none.
const (
	failedMark     = "true"
	noMark         = "false"
	lastingMark    = "lasting"
	unenforcedMark = "unenforced"
)

func (r *Record) mark() string {
	switch {
	case r.Failed:
		return failedMark
	case r.Unenforced:
		return unenforcedMark
	case r.Source.FromOwner():
		return lastingMark
	}
	return noMark
}

func (r *Record) texts() []*string {
	return []*string{
		&r.ID, (*string)(&r.Source), &r.Ref, &r.Intent, &r.Decision, &r.Rationale, &r.Session, &r.Head, &r.SupersededBy,
	}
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
	fields = append(fields, r.mark(), strconv.FormatInt(r.Time.UnixMicro(), 10))
	return []byte(strings.Join(fields, fieldEnd))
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
	mark := next()
	r.Failed, r.Unenforced = mark == failedMark, mark == unenforcedMark
	if mark == noMark {
		r.judgeLate()
	}
	micros, err := strconv.ParseInt(rest, 10, 64)
	if err != nil {
		return errors.New("a record is cut short")
	}
	r.Time = time.UnixMicro(micros).UTC()
	return nil
}
