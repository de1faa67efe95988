package cards

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"beckon/internal/sys/text"
)

// Limits on a parcel, by which its mail fits in a hook's output.
const (
	MaxParcelFiles = 10
	MaxCaptionLen  = 6000
	maxWasLen      = 300
)

// Parcel is what the owner sent, when that is more than newly typed words. It never chooses an option and never
// settles a dialog. Only typed words that come with files answer anything: an open alert or free-text question.
type Parcel struct {
	// Text may be empty if there are files.
	Text string `json:"text,omitempty"`
	// Files come from [Store.KeepFile].
	Files []File `json:"files,omitempty"`
	// Voice means that Text is the transcript of a voice note.
	Voice bool `json:"voice,omitempty"`
	// Edit means that Text corrects a message that was delivered. Was is what that said, if it is known.
	Edit bool   `json:"edit,omitempty"`
	Was  string `json:"was,omitempty"`
}

// KeepWords makes a parcel of typed words that are too long for mail. The agent gets their start in the mail,
// and all of them in a file. It writes one small file and opens no store, so it may be called in a transaction.
func (s *Store) KeepWords(words string) (Parcel, error) {
	const startLen = 2000
	words = strings.TrimSpace(s.file.Withhold(text.Clean(words)))
	f, err := s.KeepFile("message.txt", []byte(words+"\n"))
	f.Words = true
	start := text.Clip(words, startLen)
	if start != words { // It ends between words, so that no secret is cut in half.
		start = start[:strings.LastIndexAny(start, " \n")+1] + "…"
	}
	return Parcel{Text: start, Files: []File{f}}, err
}

// TellParcel is Tell for a parcel. Its files land in the session's inbox, on the session's own machine.
func (tx *Tx) TellParcel(session string, p Parcel, via string) (Card, error) {
	p, err := tx.admitParcel(p)
	if err != nil {
		return Card{}, err
	}
	session = tx.Current(session)
	notice := commandNotice(session, p.title())
	if machineOf(session) != "" {
		return tx.forwardCommand(notice, p.order(via))
	}
	if err := tx.store.putInInbox(session, p.Files); err != nil {
		return Card{}, err
	}
	c, err := tx.Raise(notice)
	if err != nil {
		return c, err
	}
	tx.mailParcel(&c, p, via)
	return c, nil
}

// WriteParcel is Write for a parcel.
func (tx *Tx) WriteParcel(id string, p Parcel, via string) (Card, error) {
	c, err := tx.Card(id)
	if err != nil {
		return c, err
	}
	tx.followCopy(&c)
	p, err = tx.admitParcel(p)
	switch {
	case err != nil:
		return c, err
	case len(p.Files) > 0 && c.Origin.Session == "":
		return c, errors.New("that card came from a program and not from a session, so it takes no file")
	case c.Remote != nil && c.Remote.ID == "":
		return tx.TellParcel(c.Origin.Session, p, via)
	case c.Remote != nil && p.answers(c) && c.Decided().IsZero():
		return tx.decide(c, p.order(via))
	case c.Remote != nil:
		return tx.forward(c, p.order(via))
	}
	if err := tx.store.putInInbox(c.Origin.Session, p.Files); err != nil {
		return c, err
	}
	tx.mailParcel(&c, p, via)
	return c, nil
}

func (tx *Tx) admitParcel(p Parcel) (Parcel, error) {
	switch {
	case len(p.Files) > MaxParcelFiles:
		return p, fmt.Errorf("a message takes at most %d files, not %d", MaxParcelFiles, len(p.Files))
	case len(p.Files) > 0 && text.Len(p.Text) > MaxCaptionLen:
		return p, fmt.Errorf("words that go with files take at most %d characters; send them apart", MaxCaptionLen)
	case len(p.Files) == 0:
		if err := CheckReply(p.Text); err != nil {
			return p, err
		}
	case CheckReply(p.Text) != nil:
		p.Text = "" // It is blank.
	}
	drafts := p.Files
	p.Files, p.Was = nil, tx.db.Short(p.Was, maxWasLen)
	for _, draft := range drafts {
		f, err := tx.store.cleanFile(draft)
		if err != nil {
			return p, fmt.Errorf("%w; send it again", err)
		}
		p.Files = append(p.Files, f)
	}
	return p, nil
}

func (p Parcel) title() string {
	switch {
	case p.Edit:
		return "Your correction"
	case p.Voice:
		return "Your voice note"
	}
	return "Your message"
}

func (p Parcel) answers(c Card) bool {
	takesWords := c.Kind == Alert || c.Kind == Decision && len(c.Options) == 0
	return c.Status == StatusOpen && takesWords && p.Text != "" && !p.Voice && !p.Edit
}

// order moves the words to where a queued order keeps them masked.
func (p Parcel) order(via string) Order {
	words := p.Text
	p.Text = ""
	return Order{Kind: OrderParcel, Text: words, Parcel: p, Via: via}
}

func (tx *Tx) mailParcel(c *Card, p Parcel, via string) {
	kind := MailSteer
	switch {
	case p.Edit:
		kind = MailEdit
	case p.Voice:
		kind = MailVoice
	case p.answers(*c):
		kind = MailAnswer
	}
	said := tx.mailWords(c, kind, p.Text, via)
	mail := &c.Mail[len(c.Mail)-1]
	mail.Files, mail.Was = p.Files, redactAnswer(*c, p.Was)
	switch kind {
	case MailEdit: // The owner may have stopped the session since they wrote the message, and that stands.
		tx.queueForMemory(*c)
		tx.save(c)
		return
	case MailAnswer:
		tx.close(c, StatusAnswered, &said)
	default:
		c.Deadline = time.Time{}
	}
	tx.saveSpoken(c, false)
}

// putInInbox links the kept files there, which takes no time, and sets their paths.
func (s *Store) putInInbox(session string, files []File) error {
	if len(files) == 0 {
		return nil
	}
	if err := CheckSessionID(session); err != nil {
		return err
	}
	for i, f := range files {
		path, err := filepath.Abs(s.file.Dir.InboxFile(session, f.ID, extensionOf(s.startOf(f))))
		if err == nil {
			err = relink(s.file.Dir.KeptFile(f.ID), path)
		}
		if err != nil {
			return fmt.Errorf("put %s in the session's inbox: %w", f.Name, err)
		}
		files[i].Path = path
	}
	return nil
}

func relink(kept, path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	_ = os.Remove(path) // It is there only if the same file was sent before.
	return os.Link(kept, path)
}
