package slack

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// typed undoes what Slack did to the words on their way in.
func (m message) typed() string {
	var blocks []richText
	_ = json.Unmarshal(m.Blocks, &blocks) // Without them, an emoji stays as its :name:.
	return strings.NewReplacer(emojiIn(blocks)...).Replace(unescape(m.Text))
}

var (
	bracketed = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`<(?:[@#!]|[a-zA-Z][\w+.-]*:)[^<>]+>`)
	})
	entities = sync.OnceValue(func() *strings.Replacer {
		return strings.NewReplacer("&lt;", "<", "&gt;", ">", "&amp;", "&")
	})
)

func unescape(s string) string {
	return entities().Replace(bracketed().ReplaceAllStringFunc(s, unlink))
}

// unlink turns <target|label> into words.
func unlink(link string) string {
	target, label, _ := strings.Cut(link[1:len(link)-1], "|")
	_, address, _ := strings.Cut(target, ":")
	switch {
	case target[0] == '#':
		return "#" + cmp.Or(label, target[1:])
	case target[0] == '@' || target[0] == '!':
		return "@" + cmp.Or(strings.TrimPrefix(label, "@"), target[1:])
	case label == "":
		return target
	case label == target || label == strings.TrimPrefix(address, "//") || strings.HasPrefix(target, "tel:"):
		return label // Slack made the link by itself, as it does of main.py.
	}
	return label + " (" + target + ")"
}

// richText is the tree that a client sends beside the text. Only there does an emoji have its characters.
type richText struct {
	Type     string     `json:"type"`
	Text     string     `json:"text"`
	Name     string     `json:"name"`
	Unicode  string     `json:"unicode"`
	SkinTone int        `json:"skin_tone"`
	Elements []richText `json:"elements"`
}

// emojiIn lists each emoji's code and then its characters. Those with a skin tone come first, being longer.
func emojiIn(tree []richText) (pairs []string) {
	var toned []string
	var walk func([]richText)
	walk = func(nodes []richText) {
		for _, node := range nodes {
			switch characters := fromHex(node.Unicode); {
			case node.Type != "emoji" || characters == "":
				walk(node.Elements)
			case node.SkinTone != 0:
				toned = append(toned, fmt.Sprintf(":%s::skin-tone-%d:", node.Name, node.SkinTone), characters)
			default:
				pairs = append(pairs, ":"+node.Name+":", characters)
			}
		}
	}
	walk(tree)
	return append(toned, pairs...)
}

// fromHex reads code points such as 1f44d-1f3fb, or returns "".
func fromHex(points string) string {
	var runes []rune
	for point := range strings.SplitSeq(points, "-") {
		n, err := strconv.ParseInt(point, 16, 32)
		if err != nil {
			return ""
		}
		runes = append(runes, rune(n))
	}
	return string(runes)
}
