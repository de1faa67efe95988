package slack

import (
	"encoding/json"
	"strings"

	slackapi "github.com/slack-go/slack"
	"github.com/slack-go/slack/slackutilsx"

	"beckon/bridge"
	"beckon/bridge/chat/internal/layout"
)

// richBlock has text that Slack does not parse. A section would not do, since Slack may fold it behind "see more".
func richBlock(m bridge.Message) *slackapi.RichTextBlock {
	paragraphs := layout.Paragraphs(m)
	block := slackapi.NewRichTextBlock("")
	for i, p := range paragraphs {
		if p.Kind == "" && i < len(paragraphs)-1 { // As Slack's own clients end a section that something follows.
			p.Runs = append(p.Runs, layout.Run{Text: "\n"})
		}
		if len(p.Runs) > 0 {
			block.Elements = append(block.Elements, richElement(p))
		}
	}
	return block
}

func richElement(p layout.Paragraph) slackapi.RichTextElement {
	var texts []slackapi.RichTextSectionElement
	for _, run := range p.Runs {
		texts = append(texts, slackapi.NewRichTextSectionTextElement(run.Text, richStyle(run.Look)))
	}
	switch p.Kind {
	case bridge.Block:
		return &slackapi.RichTextPreformatted{Type: slackapi.RTEPreformatted, Elements: texts, Language: p.Language}
	case bridge.Quote:
		return &slackapi.RichTextQuote{Type: slackapi.RTEQuote, Elements: texts}
	}
	return slackapi.NewRichTextSection(texts...)
}

func richStyle(look layout.Look) *slackapi.RichTextSectionTextStyle {
	if look == 0 {
		return nil
	}
	return &slackapi.RichTextSectionTextStyle{
		Bold: look.Has(layout.Bold), Italic: look.Has(layout.Italic),
		Strike: look.Has(layout.Strike), Code: look.Has(layout.Code),
	}
}

// fits counts the block's JSON too. Slack does not document its limit: it is reported to be
// 12,000 characters with some room for containers, and 11,341 in many containers were refused.
func fits(m bridge.Message) bool {
	const mostText, mostJSON = 10_000, 12_000
	if len(m.Text) > mostText {
		return false
	}
	encoded, err := json.Marshal(richBlock(m))
	return err == nil && len(encoded) <= mostJSON
}

// summary is the top-level text, escaped. If it must be cut, it keeps the start and the end, which name a card.
func summary(words string) string {
	const gap, tail = " … ", 1000
	escaped := slackutilsx.EscapeMessage(words)
	if len(escaped) <= textLimit {
		return escaped
	}
	start := escaped[:textLimit-tail-len(gap)]
	if i := strings.LastIndexByte(start, '&'); i > strings.LastIndexByte(start, ';') {
		start = start[:i] // Half of an entity.
	}
	return strings.ToValidUTF8(start+gap+escaped[len(escaped)-tail:], "")
}

// ownWords is the text of one of the bot's messages. A file's caption was given to Slack only as a block.
func (m message) ownWords() string {
	var blocks []richText
	if len(m.Files) == 0 || json.Unmarshal(m.Blocks, &blocks) != nil || len(blocks) == 0 {
		return unescape(m.Text)
	}
	var words strings.Builder
	for i, paragraph := range blocks[0].Elements {
		for _, run := range paragraph.Elements {
			words.WriteString(run.Text)
		}
		if paragraph.Type != string(slackapi.RTESection) && i < len(blocks[0].Elements)-1 {
			words.WriteByte('\n')
		}
	}
	return words.String()
}
