package cards

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"beckon/internal/sys/text"
)

// Limits on a card and on what the owner writes.
const (
	maxOptions   = 10
	MaxFacts     = 200
	maxKeyLen    = 64
	maxCardBytes = 256 << 10
	// MaxAnswerLen, in characters, is the longest Summary of a Notice that is sure to stay whole.
	// maxAnswerBytes holds that many in any script, with room for masks.
	MaxAnswerLen   = 100_000
	maxAnswerBytes = 448 << 10
	// MaxDiffBytes is how much of a Diff is kept. After FileRetention, only ShortDiffBytes are.
	MaxDiffBytes   = 300 << 10
	ShortDiffBytes = 20 << 10
	// MaxReplyLen, in UTF-16 units, is more than any chat lets one type and fits in a hook's output.
	MaxReplyLen = 8192
)

// admit returns the card as it may be stored: within the limits, masked, cleaned and consistent.
func (s *Store) admit(draft Card) (Card, error) {
	if draft.Kind == Notice { // Nobody could be told to shorten it.
		draft.Summary = cutAnswer(draft.Summary)
	}
	if err := draft.checkSize(); err != nil {
		return Card{}, err
	}
	c := Card{
		Kind:      cmp.Or(draft.Kind, Decision),
		Title:     s.file.Line(draft.Title),
		Summary:   s.file.Clean(draft.Summary),
		Options:   []Option{},
		Recommend: s.file.Line(draft.Recommend),
		Default:   s.file.Line(draft.Default),
		Urgency:   Urgency(strings.ToLower(string(cmp.Or(draft.Urgency, Normal)))),
		Deadline:  draft.Deadline,
		Origin:    s.cleanOrigin(draft.Origin),
		Prompt:    s.cleanPrompt(draft.Prompt),
		Topic:     s.file.Line(draft.Topic),
		Diff:      s.cleanDiff(draft.Diff),
		Report:    s.cleanReport(draft.Report),
		Errand:    ErrandKind(s.file.Short(string(draft.Errand), maxKeyLen)),
		For:       s.file.Short(draft.For, maxKeyLen),
		Ticket:    text.Clip(text.Line(draft.Ticket), maxKeyLen),
		Solicited: draft.Solicited,
		Asks:      draft.Asks,
		Failed:    draft.Failed,
		Limit:     draft.Limit,
	}
	for _, fact := range draft.Facts {
		fact = s.file.Line(fact)
		if fact != "" {
			c.Facts = append(c.Facts, fact)
		}
	}
	for _, o := range draft.Options {
		o.Key, o.Consequence = s.file.Line(o.Key), s.file.Line(o.Consequence)
		o.Label = cmp.Or(s.file.Line(o.Label), o.Key)
		c.Options = append(c.Options, o)
	}
	if draft.File != nil {
		kept, err := s.cleanFile(*draft.File)
		if err != nil {
			return Card{}, err
		}
		c.File = &kept
	}
	return c, c.check()
}

// cleanDiff cuts before it masks, which bounds the work.
func (s *Store) cleanDiff(diff string) string { return s.file.Clean(CutDiff(diff, MaxDiffBytes)) }

// CutDiff cuts at the end of a line, so that no secret is cut in half, and says that it has.
func CutDiff(diff string, most int) string {
	if len(diff) <= most {
		return diff
	}
	return diff[:strings.LastIndexByte(diff[:most-len(diffCut)], '\n')+1] + diffCut
}

const diffCut = "(The rest is cut. Send “diff” for all of it.)"

// HasWholeDiff reports whether the card has a diff that CutDiff has not cut.
func (c Card) HasWholeDiff() bool { return c.Diff != "" && !strings.HasSuffix(c.Diff, diffCut) }

// cutAnswer cuts between words, for the same reason.
func cutAnswer(answer string) string {
	const cut, longestWord = "\n(The rest of this answer is cut.)", 16 << 10
	if len(answer) <= maxAnswerBytes {
		return answer
	}
	answer = answer[:maxAnswerBytes-len(cut)]
	if end := strings.LastIndexAny(answer, " \n"); end > len(answer)-longestWord {
		answer = answer[:end]
	}
	return strings.ToValidUTF8(answer, "") + cut
}

func (s *Store) cleanOrigin(o Origin) Origin {
	const nameLen, taskLen = 60, 160
	for _, name := range []*string{&o.Host, &o.Repo, &o.Branch, &o.Agent} {
		*name = text.Clip(s.file.Line(*name), nameLen)
	}
	// Only the start of a task is kept, so there is no need to mask all of a long one.
	o.Task = text.Clip(s.file.Line(text.Clip(o.Task, 20*taskLen)), taskLen)
	return o
}

// CheckReply refuses words that could not be put on a card.
func CheckReply(words string) error {
	switch {
	case text.Len(words) > MaxReplyLen:
		return fmt.Errorf("the text is longer than the limit of %d characters; shorten it", MaxReplyLen)
	case strings.TrimSpace(text.Clean(words)) == "":
		return errors.New("the text is empty")
	}
	return nil
}

func (c Card) checkSize() error {
	size := len(c.Title) + len(c.Recommend) + len(c.Default)
	if c.Kind != Notice {
		size += len(c.Summary)
	}
	for _, fact := range c.Facts {
		size += len(fact)
	}
	for _, o := range c.Options {
		size += len(o.Key) + len(o.Label) + len(o.Consequence)
	}
	switch {
	case len(c.Options) > maxOptions:
		return fmt.Errorf("a card takes at most %d options, not %d", maxOptions, len(c.Options))
	case len(c.Facts) > MaxFacts:
		return fmt.Errorf("a card takes at most %d facts, not %d", MaxFacts, len(c.Facts))
	case size > maxCardBytes:
		return fmt.Errorf("a card takes at most %d KiB of text; shorten it", maxCardBytes>>10)
	}
	return nil
}

func (c Card) check() error {
	switch {
	case c.Title == "":
		return errors.New("a card needs a title")
	case !slices.Contains([]Kind{Decision, Alert, Dialog, Notice}, c.Kind):
		return fmt.Errorf("unknown kind of card %q", c.Kind)
	case (c.Kind == Dialog) != (c.Prompt != nil), c.Kind == Dialog && (c.Default != "" || !c.Deadline.IsZero()):
		return errors.New("a dialog, and only a dialog, has a prompt; it has no default and no deadline")
	case c.Kind != Notice && (c.Report != nil || c.File != nil || c.Errand != ""):
		return errors.New("only a notice has a report or a file, or answers an errand")
	case c.Urgency.Rank() < 0:
		return fmt.Errorf("unknown urgency %q; use low, normal, high or critical", c.Urgency)
	case len(c.Options) == 0 && (c.Default != "" || c.Recommend != ""):
		return errors.New("a default or a recommendation names an option; add options, or drop it to ask for free text")
	}
	if c.Origin.Session != "" {
		if err := CheckSessionID(c.Origin.Session); err != nil {
			return err
		}
	}
	if len(c.Options) == 0 {
		return nil
	}
	return c.checkOptions()
}

func (c Card) checkOptions() error {
	for i, o := range c.Options {
		if bare(o.Key) == "" || text.Len(o.Key) > maxKeyLen {
			return fmt.Errorf("option %d needs a key of 1 to %d characters", i+1, maxKeyLen)
		}
		for _, earlier := range c.Options[:i] {
			if bare(o.Key) == bare(earlier.Key) {
				return fmt.Errorf("duplicate option key %q; give each option its own key", o.Key)
			}
			if bare(o.Label) == bare(earlier.Label) {
				return fmt.Errorf("duplicate option label %q; give each option its own label", o.Label)
			}
		}
	}
	waitsForOwner := c.Kind == Alert && c.Default == "" && c.Deadline.IsZero()
	if c.Kind == Dialog || c.Kind == Notice || waitsForOwner {
		return nil
	}
	if c.Default == "" {
		return fmt.Errorf("a card with options needs a default for when nobody answers; "+
			"add --default with one of: %s", c.keys())
	}
	if _, ok := c.Option(c.Default); !ok {
		return fmt.Errorf("the default %q is not an option's key; give --default one of: %s", c.Default, c.keys())
	}
	if _, ok := c.Option(c.Recommend); !ok && c.Recommend != "" {
		return fmt.Errorf("the recommendation %q is not an option's key; "+
			"give --recommend one of: %s", c.Recommend, c.keys())
	}
	return nil
}
