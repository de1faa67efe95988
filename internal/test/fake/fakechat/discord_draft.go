package fakechat

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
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

	// text, spans and buttons are what the owner would see.
	text    string
	spans   []Span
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

func dcParseDraft(body []byte, hasFile bool) (d dcDraft, problem string) {
	switch err := dcDecode(body, &d); {
	case err != nil:
		return d, err.Error()
	case !dcWithin(d.Content, 2000) && (!hasFile || d.Content != ""):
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
	d.text, d.spans, markup = dcRender(strings.TrimSpace(d.Content))
	if markup != "" {
		return d, "Discord would not show " + string(quote(markup)) + " as it is"
	}
	return d, ""
}
