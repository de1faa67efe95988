package fakechat

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Span formats Text[Start:End] of a message. Its Kind is bold, italic, strike, code, block or quote.
// Spans come in order of Start, outer ones first.
type Span struct {
	Kind       string
	Start, End int
	Language   string
}

// Styled returns the stretches of the text that have a kind of formatting.
func (m Message) Styled(kind string) (stretches []string) {
	for _, s := range m.Spans {
		if s.Kind == kind {
			stretches = append(stretches, m.Text[s.Start:s.End])
		}
	}
	return stretches
}

// Marked returns the text with its formatting written out, as in "run ‹code›make‹/code›".
func (m Message) Marked() string {
	marks := make([]string, len(m.Text)+1)
	for _, s := range m.Spans {
		marks[s.Start] += "‹" + strings.TrimSpace(s.Kind+" "+s.Language) + "›"
		marks[s.End] = "‹/" + s.Kind + "›" + marks[s.End]
	}
	var out strings.Builder
	for i := range len(m.Text) {
		out.WriteString(marks[i])
		out.WriteByte(m.Text[i])
	}
	return out.String() + marks[len(m.Text)]
}

// Pushes counts the bot's messages that made a sound. An edit makes none.
func (d *DM) Pushes() int {
	return len(slices.DeleteFunc(d.Find(), func(m Message) bool { return m.Silent }))
}

// Phone returns the whole DM as its owner would see it now, oldest first.
func (d *DM) Phone() string {
	d.mu.Lock()
	defer d.mu.Unlock()
	shown := map[string]string{}
	for _, m := range d.messages {
		shown[m.ID] = d.showBots(*m)
	}
	for id, a := range d.typed {
		shown[id] = d.showOwners(a)
	}
	var out strings.Builder
	for _, id := range slices.SortedFunc(maps.Keys(shown), compareIDs) {
		out.WriteString(shown[id] + "\n")
	}
	return out.String()
}

func (d *DM) showBots(m Message) string {
	heading := "bot, push"
	if m.Silent {
		heading = "bot, silent"
	}
	var files []File
	if m.File != nil {
		files = append(files, *m.File)
	}
	shown := d.show(heading, m.Topic, files, m.Marked())
	var labels []string
	for _, b := range m.Buttons {
		labels = append(labels, "[ "+b.Label+" ]")
	}
	if len(labels) > 0 {
		shown += strings.Join(labels, " ") + "\n"
	}
	return shown
}

func (d *DM) showOwners(a Act) string {
	heading := "owner"
	if a.On != "" {
		heading += ", reply"
	}
	if a.Edited {
		heading += ", edited"
	}
	return d.show(heading, a.Topic, a.Files, a.Text)
}

func (d *DM) show(heading, topic string, files []File, text string) string {
	if topic != "" {
		heading += fmt.Sprintf(", in %q", d.topics[topic])
	}
	shown := "── " + heading + "\n"
	for _, f := range files {
		kind := "file"
		switch {
		case f.Image:
			kind = "picture"
		case f.Voice:
			kind = "voice"
		}
		shown += fmt.Sprintf("(%s %s, %d bytes)\n", kind, f.Name, len(f.Content))
	}
	if text != "" {
		shown += text + "\n"
	}
	return shown
}
