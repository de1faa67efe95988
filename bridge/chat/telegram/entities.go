package telegram

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf16"

	"beckon/bridge"
	"beckon/bridge/chat/internal/layout"
	"beckon/internal/sys/text"
)

// maxEntities is how many Telegram keeps. It drops the rest.
const maxEntities = 100

// An entity marks a stretch of text, counted in UTF-16 units.
type entity struct {
	Type     string `json:"type"`
	Offset   int    `json:"offset"`
	Length   int    `json:"length"`
	Language string `json:"language,omitempty"`
	URL      string `json:"url,omitempty"`
}

func fits(m bridge.Message) bool {
	if text.Len(m.Text) > textLimit {
		return false
	}
	_, err := entitiesFor(m)
	return err == nil
}

// entitiesFor refuses to lose a style, which may be all that sets an agent's words apart.
// In a message with none, the last entity covers all the links that are left.
func entitiesFor(m bridge.Message) ([]entity, error) {
	all := allEntities(m)
	switch {
	case len(all) <= maxEntities:
		return all, nil
	case len(m.Styles) > 0:
		return nil, fmt.Errorf("%w: it has more formatting than Telegram allows", bridge.ErrRejected)
	}
	last, covering := all[len(all)-1], &all[maxEntities-1]
	covering.Length = last.Offset + last.Length - covering.Offset
	return all[:maxEntities], nil
}

var tappable = sync.OnceValue(func() *regexp.Regexp {
	const domain, ipv4 = `(?:[\w~]|[^\x00-\x7f])\.\pL{2}`, `\d(?:\.\d{1,3}){3}`
	return regexp.MustCompile(`\S*(?:://|@\w|\B/\w|` + domain + `|` + ipv4 + `)\S*`)
})

// allEntities marks links, mentions and commands as code, since Telegram makes them tappable even in plain text.
func allEntities(m bridge.Message) []entity {
	m.Styles = slices.Clone(m.Styles)
	for _, match := range tappable().FindAllStringIndex(m.Text, -1) {
		word := strings.TrimRight(m.Text[match[0]:match[1]], ".,;:!?") // A tap copies it, so not the sentence's end.
		m.Styles = append(m.Styles, bridge.Style{Kind: bridge.Code, Start: match[0], End: match[0] + len(word)})
	}
	var all []entity
	offset := 0
	for _, p := range layout.Paragraphs(m) {
		length := text.Len(p.Text)
		switch p.Kind {
		case bridge.Block:
			all = append(all, entity{Type: "pre", Offset: offset, Length: length, Language: p.Language})
		case bridge.Quote:
			all = append(all, entity{Type: "blockquote", Offset: offset, Length: length})
		}
		all = append(all, runEntities(p.Runs, offset)...)
		offset += length + len("\n")
	}
	return all
}

func runEntities(runs []layout.Run, offset int) []entity {
	types := []struct {
		look layout.Look
		name string
	}{{layout.Bold, "bold"}, {layout.Italic, "italic"}, {layout.Strike, "strikethrough"}, {layout.Code, "code"}}
	var all []entity
	for _, run := range runs {
		length := text.Len(run.Text)
		for _, t := range types {
			if run.Look.Has(t.look) && strings.TrimSpace(run.Text) != "" {
				all = append(all, entity{Type: t.name, Offset: offset, Length: length})
			}
		}
		offset += length
	}
	return all
}

// typedMarks returns what one types around words for an entity. The apps take those marks out of the text, also where
// they were no formatting, as in __init__.py or a || b || c.
func typedMarks(e entity) (before, after string) {
	switch e.Type {
	case "bold":
		return "**", "**"
	case "italic":
		return "__", "__"
	case "strikethrough":
		return "~~", "~~"
	case "spoiler":
		return "||", "||"
	case "code":
		return "`", "`"
	case "pre":
		return "```" + e.Language + "\n", "\n```"
	}
	return "", ""
}

// typed puts back the marks that the owner's app has turned into formatting, and writes out a link's hidden address.
func typed(words string, entities []entity) string {
	units := utf16.Encode([]rune(words))
	marks := map[int]string{}
	for _, e := range entities {
		if e.Offset < 0 || e.Length < 1 || e.Length > len(units)-e.Offset {
			continue
		}
		end := e.Offset + e.Length
		switch e.Type {
		case "text_link":
			marks[end] = hiddenAddress(string(utf16.Decode(units[e.Offset:end])), e.URL) + marks[end]
		case "blockquote", "expandable_blockquote":
			for at := e.Offset; at < end; at++ {
				if at == e.Offset || units[at-1] == '\n' {
					marks[at] += "> "
				}
			}
		case "code":
			if e.Length == len(units) { // So comes a command or a path that was copied from one of beckon's messages.
				continue
			}
		}
		before, after := typedMarks(e)
		marks[e.Offset] += before
		marks[end] = after + marks[end]
	}
	var out strings.Builder
	offset := 0
	for _, r := range words {
		out.WriteString(marks[offset])
		out.WriteRune(r)
		offset += utf16.RuneLen(r)
	}
	return out.String() + marks[offset]
}

// hiddenAddress is what follows a link's words: nothing, if they show the address already.
func hiddenAddress(words, address string) string {
	bare := func(s string) string {
		return strings.TrimSuffix(strings.TrimPrefix(strings.TrimPrefix(s, "http://"), "https://"), "/")
	}
	if address == "" || bare(words) == bare(address) {
		return ""
	}
	return " (" + address + ")"
}
