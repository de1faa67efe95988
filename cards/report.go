package cards

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Report is what beckon saw for itself of a turn. It goes under the agent's answer.
type Report struct {
	Lines []ReportLine `json:"lines"`
	// Objection is the reviewer's. It is a model's opinion, and nothing that beckon vouches for.
	Objection string `json:"objection,omitempty"`
}

// ReportLine is one fact.
type ReportLine struct {
	// Mark is "✓", "✗", "!" or empty.
	Mark string `json:"mark,omitempty"`
	Text string `json:"text"`
	// Wrong marks a fact that Send back mails to the agent.
	Wrong bool `json:"wrong,omitempty"`
}

// String is the line with its mark.
func (l ReportLine) String() string { return strings.TrimSpace(l.Mark + " " + l.Text) }

// Limits on a report, by which all that is sent back fits in a hook's output.
const (
	maxReportLines  = 60
	maxReportLine   = 400
	maxObjectionLen = 1000
)

func (s *Store) cleanReport(draft *Report) *Report {
	if draft == nil {
		return nil
	}
	r := &Report{Lines: []ReportLine{}, Objection: s.file.Short(draft.Objection, maxObjectionLen)}
	for i, line := range draft.Lines {
		if i == maxReportLines-1 && len(draft.Lines) > maxReportLines {
			r.Lines = append(r.Lines, ReportLine{Text: fmt.Sprintf("and %d more lines", len(draft.Lines)-i)})
			break
		}
		if !slices.Contains([]string{"✓", "✗", "!"}, line.Mark) {
			line.Mark = ""
		}
		line.Text = s.file.Short(line.Text, maxReportLine)
		r.Lines = append(r.Lines, line)
	}
	return r
}

// Wrong returns the facts that look wrong.
func (r Report) Wrong() []ReportLine {
	return slices.DeleteFunc(slices.Clone(r.Lines), func(l ReportLine) bool { return !l.Wrong })
}

// SetObjection adds the reviewer's objection to a card's report. The first one stands.
func (tx *Tx) SetObjection(id, objection string) {
	objection = tx.db.Short(objection, maxObjectionLen)
	c, err := tx.Card(id)
	if err == nil && c.Report != nil && c.Report.Objection == "" && objection != "" {
		c.Report.Objection = objection
		tx.save(&c)
	}
}

// ErrSentBack means that a report has been sent back already.
var ErrSentBack = errors.New("that report has been sent back already")

// SentBack reports whether the owner has sent the card's report back, even if that has yet to reach its machine.
func (c Card) SentBack() bool {
	isQueued := func(o Order) bool { return o.Kind == OrderSendBack }
	return slices.ContainsFunc(c.Mail, func(m Mail) bool { return m.Kind == MailSentBack }) ||
		c.Remote != nil && slices.ContainsFunc(c.Remote.Queued, isQueued)
}

// CanSendBack reports whether the card's report has something to send back, and has not been.
func (c Card) CanSendBack() bool {
	if c.Report == nil || c.Origin.Session == "" || c.SentBack() {
		return false
	}
	return c.Report.Objection != "" || len(c.Report.Wrong()) > 0
}

// SendBack mails a session what looks wrong in its report. The mail has no words of the owner's, so it widens no task.
func (tx *Tx) SendBack(id, via string) (Card, error) { return tx.SendBackAsSeen(id, via, true) }

// SendBackAsSeen is SendBack for an owner who may not have seen an objection, which then stays out of the mail.
func (tx *Tx) SendBackAsSeen(id, via string, sawObjection bool) (Card, error) {
	c, err := tx.Card(id)
	switch {
	case err != nil:
		return c, err
	case c.SentBack():
		return c, ErrSentBack
	case !c.CanSendBack():
		return c, errors.New("nothing on this card can be sent back")
	}
	tx.followCopy(&c)
	withObjection := sawObjection && c.Report.Objection != ""
	if c.Remote != nil {
		return tx.forward(c, Order{Kind: OrderSendBack, Objection: withObjection, Via: via})
	}
	tx.mail(&c, MailSentBack, Answer{Via: via, At: tx.db.Now})
	c.Mail[len(c.Mail)-1].Objection = withObjection
	tx.save(&c)
	tx.LiftHalt(c.Origin.Session)
	return c, nil
}
