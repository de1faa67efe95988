package cards

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"beckon/internal/records"
	"beckon/internal/sys/proc"
	"beckon/internal/sys/redact"
	"beckon/internal/sys/text"
)

// Prompt is the client's own prompt that a Dialog mirrors. A dialog belongs to
// the hook that waits for its answer, dies with that hook, and never becomes mail.
type Prompt struct {
	// Grants is set for a permission or a plan. It is unset for a question.
	Grants bool `json:"grants,omitempty"`
	// Detail is exactly what would be allowed: the command, the change or the plan.
	Detail string `json:"detail,omitempty"`
	// Masked means that Detail had secrets or invisible characters taken out, and Cut that its end was dropped.
	Masked bool `json:"masked,omitempty"`
	Cut    bool `json:"cut,omitempty"`
	// Plan means that Detail is prose, in which nothing runs.
	Plan bool `json:"plan,omitempty"`
	// SecretFile means that Detail came without the values of a file meant for secrets, which are never shown.
	SecretFile bool `json:"secret_file,omitempty"`
	// UnmaskFor is the chat where the owner last asked for Detail without its masks.
	// UnmaskAsked is set until the hook has supplied it.
	UnmaskFor   string `json:"unmask_for,omitempty"`
	UnmaskAsked bool   `json:"unmask_asked,omitempty"`
	// Until is when the hook stops waiting, if it keeps the client from showing its own prompt.
	Until time.Time `json:"until,omitzero"`
	// Multiple means that the question takes several choices. Picked has the keys of those ticked so far.
	Multiple bool     `json:"multiple,omitempty"`
	Picked   []string `json:"picked,omitempty"`

	// Call names the tool call, so that its result can be recognised.
	Call string       `json:"call"`
	Hook proc.Process `json:"hook,omitzero"`
	// Delivered means that the hook gave the answer to the client. The desk may still have been first.
	Delivered bool `json:"delivered,omitempty"`
}

// The keys of the options on a dialog that grants.
const (
	Allow = "allow"
	Deny  = "deny"
	// AllowAlways allows this exact command for the rest of the session.
	AllowAlways = "always"
)

const dialogGone = "The dialog is no longer open, so nothing said here was used."

var errDialogElsewhere = errors.New("a dialog is answered only in the agent's own prompt or in the DM")

const maxDetailLen = 64 << 10

func (s *Store) cleanPrompt(draft *Prompt) *Prompt {
	if draft == nil {
		return nil
	}
	p := *draft
	exact := strings.ReplaceAll(strings.TrimSpace(text.Clip(p.Detail, maxDetailLen)), "\r\n", "\n")
	p.Cut = text.Len(p.Detail) > maxDetailLen
	mask := redact.MaskCommand
	if p.Plan {
		mask = redact.Clean
	}
	p.Detail = strings.TrimSpace(mask(exact, s.file.Secrets...))
	p.Masked = p.Masked || p.Detail != exact
	return &p
}

// answerDialog takes the answer also as the order that a mirror's machine would get.
func (tx *Tx) answerDialog(c Card, answer Answer, order Order) (Card, error) {
	if answer.Via == ViaTerminal {
		return c, errDialogElsewhere
	}
	tx.CheckAlive(c.Origin.Session)
	c, _ = tx.Card(c.ID)
	if err := c.CheckOpen(); err != nil {
		return c, err
	}
	if answer.Allows() && answer.Option != Allow && tx.isGivenSince(revokedPrefix+c.Origin.Session) {
		return c, errRevokedSince
	}
	if c.Remote != nil {
		return tx.decide(c, order)
	}
	if order.Kind == OrderWrite {
		answer = tx.keepAnswer(c, dialogAnswerKey(c.ID), order.Text, order.Via)
	}
	tx.close(&c, StatusAnswered, &answer)
	tx.queueForMemory(c)
	tx.save(&c)
	tx.RingSession(c.Origin.Session)
	return c, nil
}

// WithdrawAllow makes a denial, in the owner's words, of an Allow that its hook has not yet given to the client.
func (tx *Tx) WithdrawAllow(c Card, words, via string) Card {
	c.Answer = &Answer{Text: words, Via: via, At: tx.db.Now}
	tx.save(&c)
	return c
}

// Tick adds an option to the choices on an open question that takes several, or takes it off again.
func (tx *Tx) Tick(id, key string) (Card, error) {
	c, err := tx.openCard(id)
	if err != nil {
		return c, err
	}
	if i := slices.Index(c.Prompt.Picked, key); i >= 0 {
		c.Prompt.Picked = slices.Delete(c.Prompt.Picked, i, i+1)
	} else {
		c.Prompt.Picked = append(c.Prompt.Picked, key)
	}
	tx.save(&c)
	return c, nil
}

// ChooseSeveral answers a question that takes several choices. The answer's text lists their labels.
func (tx *Tx) ChooseSeveral(id string, keys []string, via string) (Card, error) {
	c, err := tx.Card(id)
	if err != nil {
		return c, err
	}
	if c.Kind != Dialog {
		return c, fmt.Errorf("card %s takes one choice", c.ID)
	}
	var labels []string
	for _, o := range c.Options {
		if slices.Contains(keys, o.Key) {
			labels = append(labels, o.Label)
		}
	}
	if len(labels) == 0 {
		return c, errors.New("tick at least one choice first")
	}
	answer := Answer{Text: strings.Join(labels, ", "), Via: via, At: tx.db.Now}
	return tx.answerDialog(c, answer, Order{Kind: OrderSeveral, Options: keys, Via: via})
}

// Dialogs returns a session's dialogs of which it is not yet known what came, oldest first.
func (tx *Tx) Dialogs(session string) []Card {
	return tx.Cards(tx.db.Keys(records.Dialogs, session+"/", ""))
}

// DeliverDialog records that the hook has given a dialog's answer to the client.
func (tx *Tx) DeliverDialog(id string) {
	if c, err := tx.Card(id); err == nil && c.Kind == Dialog {
		c.Prompt.Delivered = true
		tx.save(&c)
	}
}

// EndDialog records what came of a dialog, and closes it if it is still open. The first outcome stands.
func (tx *Tx) EndDialog(id, outcome string) {
	c, err := tx.Card(id)
	if err != nil || c.Outcome != "" {
		return
	}
	c.Outcome = tx.db.Line(outcome)
	if c.Status == StatusOpen {
		tx.close(&c, StatusCancelled, nil)
	}
	tx.save(&c)
	tx.RingSession(c.Origin.Session) // Its hook may still be waiting.
}
