package memory

import (
	"crypto/sha256"
	"encoding/hex"
	"strconv"
	"strings"
	"time"

	"beckon/detect/prose"
	"beckon/internal/sys/gitdir"
	"beckon/internal/sys/redact"
	"beckon/internal/sys/subpath"
	"beckon/internal/sys/text"
)

// The most that a record keeps, in characters or items.
const (
	// MaxText bounds the decision, and the rationale.
	MaxText   = 2000
	maxIntent = 500
	maxItem   = 200
	maxItems  = 10
	maxNames  = 40
)

// prepare makes a record fit to store: masked, bounded, and with its id, time and names. Of a secret it leaves nothing.
func (s *Store) prepare(r Record) Record {
	if r.isSecret() || r.Decision == Forgotten { // A card is learned again when the owner adds to it.
		return Record{}
	}
	r = r.Judged()
	s = s.withRecordSecrets(r)
	r.Intent = s.clean(r.Intent, maxIntent)
	r.Decision, r.Rationale = s.clean(r.Decision, MaxText), s.clean(r.Rationale, MaxText)
	r.Ref, r.Session, r.Head = s.line(r.Ref), s.line(r.Session), s.line(r.Head)
	r.Rejected, r.Questions = s.cleanAll(r.Rejected, maxItems), s.cleanAll(r.Questions, maxItems)
	r.Evidence = Evidence{
		Prose: s.maskLines(r.Evidence.Prose), Code: s.maskLines(r.Evidence.Code), Merge: s.mask(r.Evidence.Merge),
	}
	files, symbols := prose.Mentions(r.Intent + "\n" + r.Decision + "\n" + r.Rationale)
	if r.Source == Commit && len(r.Files) > 0 {
		files = nil // It has the files that it changed, and one that it only names would pass for those.
	}
	var names []string
	for _, file := range append(r.Files[:len(r.Files):len(r.Files)], files...) {
		names = append(names, s.name(file))
	}
	r.Files, r.Symbols = s.cleanAll(names, maxNames), s.cleanAll(append(symbols, r.Symbols...), maxNames)
	if r.Time.IsZero() {
		r.Time = time.Now()
	}
	if r.Head == "" && s.id.Key != "" && time.Since(r.Time) < time.Minute {
		r.Head = gitdir.Head(s.root)
	}
	r.ID = identify(r)
	r.Time = r.Time.UTC().Truncate(time.Microsecond)
	r.SupersededBy, r.Supersedes = "", nil
	if r.Ref == "" {
		r.Ref = r.ID
	}
	return r
}

// name gives a file of the work tree the name that it has in every other one.
func (s *Store) name(file string) string {
	if name, inside := subpath.Name(s.root, file); inside {
		return name
	}
	return file
}

func (s *Store) mask(t string) string { return redact.Mask(t, s.secrets...) }

// maskLines is far quicker than mask, since few lines have a word that calls for a pattern.
func (s *Store) maskLines(t string) string {
	if strings.Contains(t, "PRIVATE KEY") { // The one secret that spans lines.
		return s.mask(t)
	}
	var out strings.Builder
	for line := range strings.Lines(t) {
		out.WriteString(s.mask(line))
	}
	return out.String()
}

func (s *Store) clean(t string, limit int) string {
	// A secret that the first cut splits lies far beyond the second.
	const slack = 4096
	return text.Clip(strings.TrimSpace(redact.Clean(text.Clip(t, limit+slack), s.secrets...)), limit)
}

func (s *Store) line(t string) string { return text.Line(s.clean(t, maxItem)) }

func (s *Store) cleanAll(items []string, most int) (clean []string) {
	for _, item := range items {
		if len(clean) < most {
			clean = appendNew(clean, s.line(item))
		}
	}
	return clean
}

// identify gives the same id to the same thing, however it arrives: from a hook or a transcript, before a rebase or
// after.
func identify(r Record) string {
	facts := []string{string(r.Source), r.Intent, r.Decision}
	switch r.Source {
	case Card:
		facts = append(facts, r.Ref)
	case Note, Plan:
		facts = append(append(facts, r.Rationale), r.Rejected...)
	case Turn:
		facts = append(facts, r.Session)
	case Commit:
		facts = append(append(facts, r.Rationale, strconv.FormatInt(r.Time.Unix(), 10)), r.Files...)
	}
	sum := sha256.Sum256([]byte(strings.Join(facts, "\x00")))
	return hex.EncodeToString(sum[:6])
}
