package bridge

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"beckon/cards"
	"beckon/internal/sys/text"
)

// brand starts every card's message.
const brand = "beckon"

// A view is all that goes into a card's message in one chat.
type view struct {
	card    cards.Card
	session cards.Session
	post    Post
	info    Info
	// machine is the one that raised a mirror. host is this one's name on a relay.
	machine cards.Machine
	host    string
	// now is in the owner's zone.
	now time.Time
	// topic is the session's, if it has one.
	topic string
	// body is all of the agent's words, formatted. broken is the panic that kept it from being laid out.
	body   Rich
	broken error

	// room is the most that one piece of foreign text may take. squeezed means that this binds even the report and
	// the options' consequences. The other flags say what had to be cut, and that only a short form was taken.
	room                     int
	squeezed, cut, detailCut bool
	wentShort                bool
}

// fairRoom is the least room that leaves a line worth reading.
const fairRoom = 60

// render shows the card as it stands. Single lines and a command are shortened until the message fits;
// the body's end, the options, the state and the id always survive. isWhole means that the report does too.
func (v *view) render() (words Rich, isWhole bool) {
	const shortest = 4
	for _, least := range []int{fairRoom, shortest} {
		v.squeezed = least == shortest
		for v.room = v.info.Limit; ; v.room = max(v.room*3/4, least) {
			words = v.frame(v.tail())
			if v.info.takes(words) {
				return words, !v.squeezed
			}
			if v.room <= least {
				break
			}
		}
	}
	return words, false
}

// frame is the card's message around some of its body.
func (v *view) frame(body Rich) Rich {
	v.cut, v.detailCut = false, false
	above := stack(v.heading(), body, v.limit(), v.facts(), v.detail(), v.options(), v.report())
	if v.cut && v.isCut() {
		above = stack(above, own("(Shortened. Tap Show all for the rest.)"))
	}
	return stack(above, own("", strings.Join(v.state(), "\n")+" #"+v.card.ID))
}

func (v *view) takesAnswer() bool {
	return v.card.Status == cards.StatusOpen && v.card.Decided().IsZero()
}

func (v *view) tick(key string) string {
	if v.card.Kind == cards.Dialog && slices.Contains(v.card.Prompt.Picked, key) {
		return "✓ "
	}
	return ""
}

// fit gives a piece of foreign text one line, so that none of it can pose as a line of beckon's.
func (v *view) fit(s string, most int) string {
	s, most = text.Line(s), min(most, v.room)
	v.cut = v.cut || text.Len(s) > most
	return text.Clip(s, most)
}

func (v *view) heading() Rich {
	const titleLen = 300
	lines := []string{v.header(), titleLabel(v.card) + v.fit(v.card.Title, titleLen)}
	if task := v.card.Origin.Task; task != "" {
		lines = append(lines, "Task: "+text.Clip(text.Line(task), v.room))
	}
	if n := v.partCount(); len(v.post.Cuts) > 0 && n > len(v.post.Cuts) && !v.post.AsFile {
		lines = append(lines, partLabel(n, n, "")+":")
	}
	return own(lines...)
}

// titleLabel goes before a title that beckon did not write, so that it cannot pass for a line of beckon's.
func titleLabel(card cards.Card) string {
	switch {
	case card.File != nil && card.Errand != cards.ErrandDiff:
		return "File: "
	case card.Kind == cards.Decision, card.Kind == cards.Dialog && !card.Prompt.Grants:
		return "Asks: "
	}
	return ""
}

// tail is as much of the body as the card's own message has. Of one that goes as a file, that is a taste:
// its start, and its end if that asks something.
func (v *view) tail() Rich {
	const longestTaste = 1200
	end, length := len(v.body.Text), min(v.room, longestTaste)
	switch {
	case !v.post.AsFile:
		return v.body.slice(v.tailStart(), end)
	case v.card.Asks:
		opening := v.body.slice(0, v.body.bestCut(length/4, length/2))
		start := v.body.bestCut(max(0, end-length/2), max(0, end-length/4))
		return stack(opening, own("(All of it follows as a file. It ends:)"), v.body.slice(start, end))
	}
	return stack(v.body.slice(0, v.body.bestCut(length/2, length)), own("(All of it follows as a file.)"))
}

// some returns how many lines of a list there is room for.
func (v *view) some(count int) int {
	const fewest, roomPerLine = 3, 40
	shown := min(count, fewest+v.room/roomPerLine)
	v.cut = v.cut || shown < count
	return shown
}

func (v *view) facts() Rich {
	var lines []string
	for _, fact := range v.card.Facts[:v.some(len(v.card.Facts))] {
		lines = append(lines, "• "+v.fit(fact, v.room))
	}
	return own(lines...)
}

func (v *view) options() Rich {
	const consequenceLen = 300
	if !v.takesAnswer() {
		return Rich{}
	}
	var lines []string
	for i, o := range v.card.Options {
		line := fmt.Sprintf("%d %s%s", i+1, v.tick(o.Key), v.fit(o.Label, v.room))
		if o.Key == v.card.Recommend {
			line += " (recommended)"
		}
		switch {
		case o.Consequence == "":
		case !v.squeezed && text.Len(o.Consequence) <= consequenceLen: // It may say what a grant covers.
			line += ": " + text.Line(o.Consequence)
		default:
			line += ": " + v.fit(o.Consequence, v.room)
		}
		lines = append(lines, line)
	}
	return own(lines...)
}

// report is what beckon saw for itself. Only one that would not fit in a message of its own is cut.
func (v *view) report() Rich {
	report := v.card.Report
	if report == nil {
		return Rich{}
	}
	lines := []string{""}
	for _, line := range report.Lines {
		lines = append(lines, text.Line(line.String()))
	}
	if v.squeezed {
		lines = lines[:1+v.some(len(report.Lines))]
		for i, line := range lines {
			lines[i] = v.fit(line, v.room)
		}
	}
	words := own(lines...)
	for _, piece := range objectionOf(*report) {
		words = stack(words, piece.asWritten())
	}
	return words
}

func (v *view) header() string {
	o := v.card.Origin
	if v.card.Remote == nil && v.host != "" {
		o.Host = v.host
	}
	parts := []string{brand, place(o), o.Host, strings.TrimSpace(o.Agent + " " + shortID(o.Session))}
	if v.card.Urgency.Rank() > cards.Normal.Rank() {
		parts = append(parts, string(v.card.Urgency)+" urgency")
	}
	return strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), " · ")
}

const notAllKept = "⚠ Its end was too long for beckon to keep, and Allow allows that too."

// detail shows what would be allowed, character for character, and says wherever it cannot.
func (v *view) detail() Rich {
	p := v.card.Prompt
	if v.card.Kind != cards.Dialog || p.Detail == "" {
		return Rich{}
	}
	var shown Rich
	var lines []string
	if !p.Plan { // That is in the body.
		shown, v.detailCut = literal(text.Clip(p.Detail, v.room), ""), text.Len(p.Detail) > v.room
		if count := strings.Count(p.Detail, "\n") + 1; count > 1 {
			shown = stack(own(fmt.Sprintf("%d lines:", count)), shown)
		}
	}
	switch {
	case v.detailCut && v.takesAnswer():
		lines = append(lines, "⚠ This was cut short, and Allow allows all of it. Tap Show all for the rest.")
	case v.detailCut:
		lines = append(lines, "This was cut short.")
	}
	if p.Cut {
		lines = append(lines, notAllKept)
	}
	if p.SecretFile {
		lines = append(lines, "⚠ Values of a file meant for secrets are shown only in the agent's terminal.")
	}
	if p.Masked {
		lines = append(lines, "⚠ Parts were masked because they look like secrets or are invisible, "+
			"and Allow allows them. Show unmasked sends them to this chat.")
	}
	return stack(shown, own(lines...))
}
