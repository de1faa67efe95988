package fakechat

import (
	"bytes"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

const dcNoEmbeds, dcNoPush = 4, 4096

// A dcDraft is the body of a request to create or edit a message.
type dcDraft struct {
	Content    string
	Flags      int
	Components []struct {
		Type       int
		Components []struct {
			Type, Style int
			Label       string
			Disabled    bool
			CustomID    string `json:"custom_id"`
		}
	}
	Mentions struct {
		Parse       []string
		RepliedUser bool `json:"replied_user"`
	} `json:"allowed_mentions"`
	Nonce        string
	EnforceNonce bool `json:"enforce_nonce"`

	// text and buttons are what the owner would see.
	text    string
	buttons []Button
}

func (d dcDraft) isSilent() bool { return d.Flags&dcNoPush != 0 }

// dcDecode refuses a field that the fake would not act on.
func dcDecode[T any](body []byte, into *T) error {
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.DisallowUnknownFields()
	return decoder.Decode(into)
}

func dcWithin(s string, most int) bool {
	return strings.TrimSpace(s) != "" && utf8.RuneCountInString(s) <= most
}

func dcParseDraft(body []byte) (d dcDraft, problem string) {
	switch err := dcDecode(body, &d); {
	case err != nil:
		return d, err.Error()
	case !dcWithin(d.Content, 2000):
		return d, "the content is empty or too long"
	case d.Mentions.Parse == nil || len(d.Mentions.Parse) > 0 || d.Mentions.RepliedUser:
		return d, "mentions are on"
	case (d.EnforceNonce || d.Nonce != "") && !dcWithin(d.Nonce, 25):
		return d, "the nonce is empty or too long"
	case len(d.Components) > 5:
		return d, "there are too many rows"
	}
	for _, row := range d.Components {
		if row.Type != 1 || len(row.Components) < 1 || len(row.Components) > 5 {
			return d, "a row is empty or too long"
		}
		for _, b := range row.Components {
			repeated := slices.ContainsFunc(d.buttons, func(other Button) bool { return other.Data == b.CustomID })
			isLiveButton := b.Type == 2 && b.Style >= 1 && b.Style <= 4 && !b.Disabled
			if !isLiveButton || !dcWithin(b.Label, 80) || !dcWithin(b.CustomID, 100) || repeated {
				return d, "a button is not valid"
			}
			d.buttons = append(d.buttons, Button{b.Label, b.CustomID})
		}
	}
	var markup string
	d.text, markup = dcRender(strings.TrimSpace(d.Content))
	if markup != "" {
		return d, "Discord would not show " + string(quote(markup)) + " as it is"
	}
	return d, ""
}

var dcEscaped = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\\([^0-9A-Za-z\s])`) })

// Each of these starts with a literal, which makes it far faster than one pattern for all.
var dcMarkup = sync.OnceValue(func() (rules []*regexp.Regexp) {
	for _, pattern := range []string{
		`\*(?s:.+)\*`, "`(?s:.+)`", `_[^_]+_\b`, `__(?s:.+)__`, `~~(?s:.+)~~`, `\|\|(?s:.+)\|\|`,
		`\n *(?:#{1,3}|-#|[-*>]|>>>|\d+\.) `,
		`\[(?s:.*)\]\(`, `://`, `discord(?:app)?\.\w+/`,
		`<(?:@[!&]?\d+|#\d+|t:\d+(?::\w)?|a?:\w+:\d+|/[\w -]+:\d+|id:\w+|\w+:/[^\s<>]+)>`,
		`:(?:[a-z][a-z0-9_]*|[+-]1|100|1234):`,
	} {
		rules = append(rules, regexp.MustCompile(pattern))
	}
	return rules
})

// dcRender returns the text that a client would show, or else the first thing in it that the client would act on.
func dcRender(content string) (shown, markup string) {
	for _, mention := range []string{"@everyone", "@here"} { // No backslash stops these.
		if strings.Contains(content, mention) {
			return "", mention
		}
	}
	unescaped := "\n" + dcEscaped().ReplaceAllString(content, "\x00")
	for _, rule := range dcMarkup() {
		if found := rule.FindString(unescaped); found != "" {
			return "", found
		}
	}
	return strings.ReplaceAll(dcEscaped().ReplaceAllString(content, "$1"), "\u200b", ""), ""
}
