package web

import (
	"cmp"
	"path/filepath"
	"strings"
	"time"

	"beckon/cards"
	"beckon/config"
	"beckon/detect"
	"beckon/internal/history"
	"beckon/internal/sys/text"
)

// An event is a line of a timeline.
type event struct {
	At time.Time `json:"at"`
	// Kind is step, hint, refusal, card, answer, left, cleared or turn.
	Kind string `json:"kind"`
	// Label is beckon's own words, or a step's tool. Text is somebody else's.
	Label    string `json:"label"`
	Text     string `json:"text,omitempty"`
	Failed   bool   `json:"failed,omitempty"`
	Subagent string `json:"subagent,omitempty"`
	// Card and State are set on a card.
	Card  string   `json:"card,omitempty"`
	State []string `json:"state,omitempty"`
}

// stepEvents names files from the session's folder.
func stepEvents(steps []history.Call, dir string) (events []event) {
	for _, s := range steps {
		if dir != "" && s.Tool != detect.Shell {
			s.Text = strings.TrimPrefix(s.Text, dir+string(filepath.Separator))
		}
		events = append(events, event{
			At: s.Time, Kind: "step", Label: string(s.Tool), Text: s.Text, Failed: s.Failed, Subagent: s.Subagent,
		})
	}
	return events
}

// verdictEvents leaves a block to its card, unless shadow mode raised none.
func verdictEvents(entries []history.Entry) (events []event) {
	for _, e := range entries {
		one := event{At: cmp.Or(e.Until, e.Time), Kind: "hint", Text: e.Evidence, Subagent: e.Subagent}
		about := strings.ReplaceAll(e.Detector, "-", " ")
		switch shadow := e.Mode == config.Shadow; {
		case shadow && (e.Action == detect.Hint || e.Action == history.Reminded):
			one.Label = "Would have hinted: " + about
		case shadow && e.Action == detect.Block:
			one.Kind, one.Label = "card", "Would have alerted: "+about
		case e.Action == detect.Hint:
			one.Label = "Hint: " + about
		case e.Action == history.Reminded:
			one.Label = "Reminder: " + about
		case shadow && (e.Action == history.Refused || e.Action == history.Questioned):
			one.Kind, one.Label = "refusal", "Would have stopped a command: "+about
		case e.Action == history.Refused:
			one.Kind, one.Label = "refusal", "Refused a command: "+about
		case e.Action == history.Questioned:
			one.Kind, one.Label = "refusal", "Held a command for your yes: "+about
		case e.Action == history.Ended:
			one.Kind, one.Label = "turn", "The turn ended after "+text.Count(e.Effort.Steps, "step")
		default:
			continue
		}
		events = append(events, one)
	}
	return events
}

// endEvents says how each episode ended, if it has.
func endEvents(episodes []history.Episode) (events []event) {
	for _, ep := range episodes {
		about := cmp.Or(strings.ReplaceAll(ep.Detector, "-", " "), ep.Title)
		switch {
		case !ep.Recovered.IsZero():
			events = append(events, event{At: ep.Recovered, Kind: "cleared", Label: "Put right: " + about})
		case ep.WasLeft():
			events = append(events, event{At: ep.Last, Kind: "left", Label: "Went on to something else: " + about})
		}
	}
	return events
}

func cardEvents(raised []shownCard) (events []event) {
	for _, c := range raised {
		kind := string(c.Kind)
		if c.Undecided { // Its own lines invite a tap, which only the inbox takes.
			c.State = []string{"It is still open."}
		}
		isReceipt := c.Kind == cards.Notice && c.Solicited && c.Summary == "" && len(c.Mail) > 0
		isTurn := c.Report != nil && !c.Failed
		if !isTurn && !isReceipt { // Those are shown as a turn, and as the owner's words.
			events = append(events, event{
				At: c.Created, Kind: "card", Label: strings.ToUpper(kind[:1]) + kind[1:], Text: c.Title,
				Subagent: c.Origin.Subagent, Card: c.ID, State: c.State,
			})
		}
		mail := c.Mail
		if c.Kind == cards.Dialog && c.Answer != nil { // Its answer never becomes mail.
			mail = append([]cards.Mail{{Kind: cards.MailAnswer, Answer: *c.Answer}}, mail...)
		}
		for _, m := range mail {
			option, _ := c.Option(m.Option)
			said := event{At: m.At, Kind: "answer", Label: labelOf(m), Text: cmp.Or(option.Label, m.Text)}
			if option.Halts && !m.Default {
				said.Label, said.Text = "You halted it, via "+m.Via, ""
			}
			events = append(events, said)
		}
	}
	return events
}

func labelOf(m cards.Mail) string {
	switch m.Kind {
	case cards.MailDefault:
		return "The deadline passed"
	case cards.MailCancel:
		return "You cancelled it, via " + m.Via
	case cards.MailResume:
		return "You told it to go on, via " + m.Via
	case cards.MailSentBack:
		return "You sent the report back, via " + m.Via
	case cards.MailEdit:
		return "You edited your words, via " + m.Via
	case cards.MailVoice:
		return "You spoke, as transcribed, via " + m.Via
	case cards.MailSteer:
		return "You steered, via " + m.Via
	case cards.MailCorrection:
		return "You corrected the default, via " + m.Via
	}
	return "You answered, via " + m.Via
}
