package bridge

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode"

	"beckon/cards"
	"beckon/internal/sys/contain"
	"beckon/internal/sys/text"
)

// A form is one way to word a message.
type form func() Message

// isHopeless reports whether trying the same again would fail the same way.
func isHopeless(err error) bool {
	return errors.Is(err, ErrRejected) || errors.Is(err, contain.ErrPanic)
}

// deliver writes the first of a message's forms that can be made and that the platform takes.
// If that is not the first, it records why.
func (s *sender) deliver(what string, write func(Message) error, forms ...form) (err error) {
	var refusal error
	for _, form := range forms {
		err = contain.Run(func() error { return write(form()) })
		if !isHopeless(err) {
			break
		}
		if refusal == nil {
			refusal = err
		}
	}
	task := "show " + what + " in full in " + s.info.Name
	switch {
	case err == nil && refusal != nil:
		s.faulted[task] = true
		s.router.recordFault(task, fmt.Errorf("%w; a plainer form was sent", refusal))
	case err == nil:
		s.clearFault(task)
	}
	return err
}

func (s *sender) clearFault(task string) {
	if s.faulted[task] {
		delete(s.faulted, task)
		s.router.clearFault(task)
	}
}

// A shelving keeps a job that failed in every form from being tried for long, unless its card changes.
type shelving struct {
	revision int
	wait     time.Duration
	until    time.Time
}

func (s *sender) sendingOf(id string) string { return "send " + id + " to " + s.info.Name }

func (s *sender) shelve(j job, cause error) {
	const shortest, longest = 10 * time.Minute, 6 * time.Hour
	wait := min(max(2*s.shelved[j.id].wait, shortest), longest)
	s.shelved[j.id] = shelving{revision: j.revision, wait: wait, until: s.router.wallClock().Add(wait)}
	s.faulted[s.sendingOf(j.id)] = true
	s.router.recordFault(s.sendingOf(j.id), cause)
}

func (s *sender) unshelve(id string) {
	delete(s.shelved, id)
	s.clearFault(s.sendingOf(id))
}

// An envelope has what is the same for each form of a new message.
type envelope struct{ key, topic string }

// sendFirst is deliver for a new message.
func (s *sender) sendFirst(ctx context.Context, what string, to envelope, forms ...form) (posted Posted, err error) {
	err = s.deliver(what, func(m Message) (err error) {
		m.Key, m.Topic = to.key, to.topic
		posted, err = s.chat.Send(ctx, m)
		return err
	}, forms...)
	return posted, err
}

// formsOf has a message with its styles, if it has any and the chat shows them, and then plain.
func (i Info) formsOf(words Rich, m Message) (forms []form) {
	if i.formats() && len(words.Styles) > 0 {
		styled := m
		styled.Text, styled.Styles = words.Text, words.Styles
		forms = append(forms, func() Message { return styled })
	}
	m.Text = words.plain()
	return append(forms, func() Message { return m })
}

// forms has the card in full, in short, and with no word but beckon's own.
func (v *view) forms() []form {
	var forms []form
	err := v.broken
	if err == nil {
		err = contain.Run(func() error {
			words, _ := v.render()
			forms = v.info.formsOf(words, Message{Buttons: v.buttons(), Silent: v.post.Silent})
			return nil
		})
	}
	if err != nil {
		forms = []form{func() Message { panic(err) }} // For deliver to record.
	}
	return append(forms, v.short, v.bare)
}

// short never offers Allow, since it does not show what that would allow.
func (v *view) short() Message {
	const titleLen, optionLen = 100, 30
	v.wentShort = true
	card, m := v.card, Message{Silent: v.post.Silent}
	lines := []string{brand + " (" + plain(askerOf(card), titleLen) + ")", plain(card.Title, titleLen)}
	for i, o := range card.Options {
		if !v.takesAnswer() || isPendingGrant(card) && o.Key != cards.Deny {
			continue
		}
		label := fmt.Sprintf("%d %s", i+1, plain(o.Label, optionLen))
		if o.Key == card.Default && !card.Deadline.IsZero() {
			lines = append(lines, label+" (the default)")
		} else {
			lines = append(lines, label)
		}
		if card.Prompt == nil || !card.Prompt.Multiple {
			m.Buttons = append(m.Buttons, Button{Label: label, Token: v.post.Tokens[i]})
		}
	}
	m.Text = strings.Join(append(lines, v.shortState()), "\n")
	return m
}

func (v *view) bare() Message {
	return Message{Text: brand + "\n" + v.shortState(), Silent: v.post.Silent}
}

func (v *view) shortState() string {
	card, state := v.card, "It waits for your reply."
	switch {
	case takesNoReply(card):
		state = "No session takes a reply to this."
	case card.Kind == cards.Notice:
		state = "A reply goes to its session."
	case card.Status != cards.StatusOpen:
		state = "It is " + string(card.Status) + "."
	case !v.takesAnswer():
		state = "Your answer is queued."
	case isPendingGrant(card):
		state = "It asks for a permission. Read all of it before you allow it."
	case !card.Deadline.IsZero():
		state = "It waits for your reply until " + clock(card.Deadline, v.now) + "."
	}
	return "This card could not be shown in full here, so it follows as a file.\n" + state + " #" + card.ID
}

// shortFormsOf drops a note's buttons, since these forms do not say what a tap would agree to.
func shortFormsOf(note Note, words string) []form {
	const startLen = 100
	excuse := "A message of beckon's could not be shown here."
	if len(note.Buttons) > 0 {
		excuse += " It asked about your words, so they have not been used. Reply to the card with an option."
	}
	if note.Card != "" {
		excuse += " It was about #" + note.Card
	}
	start := "\nIt began: " + plain(words, startLen)
	return []form{
		func() Message { return Message{Text: excuse + start, Silent: note.Silent} },
		func() Message { return Message{Text: excuse, Silent: note.Silent} },
	}
}

// plain keeps the start of foreign text, with only letters, digits and printable ASCII.
func plain(s string, most int) string {
	return text.Clip(text.Line(strings.Map(func(r rune) rune {
		if ' ' <= r && r <= '~' || unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return ' '
	}, s)), most)
}
