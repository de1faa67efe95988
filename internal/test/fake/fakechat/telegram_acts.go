package fakechat

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

func (tg *Telegram) deliver(a Act) (id string, again func()) {
	tg.mu.Lock()
	defer tg.mu.Unlock()
	sender := TelegramOwner
	if a.Stranger {
		sender = 666
	}
	from := fmt.Sprintf(`"from":{"id":%d,"is_bot":false,"first_name":"Someone"}`, sender)
	chat := fmt.Sprintf(`"chat":{"id":%d,"type":"private"}`, sender)
	if a.InGroup {
		chat = `"chat":{"id":-100777,"type":"supergroup"}`
	}
	var updates []string
	if a.Data != "" {
		updates = []string{tg.tapping(a, from, chat)}
	} else {
		id, updates = tg.typing(a, from, chat)
	}
	for _, fields := range updates {
		tg.push(fields)
	}
	return id, func() {
		for _, fields := range updates {
			tg.Push(fields)
		}
	}
}

// tapping gives the tapped message as an old one comes, with no text or sender.
func (tg *Telegram) tapping(a Act, from, chat string) string {
	id := fmt.Sprint(tg.lastUpdate + time.Now().UnixNano())
	tg.tell[id] = a.Acknowledged
	return fmt.Sprintf(`"callback_query":{"id":%q,%s,"message":{"message_id":%s,%s,"date":0},"data":%s}`,
		id, from, a.On, chat, quote(a.Data))
}

// typing makes a message of each file. The first has the caption.
func (tg *Telegram) typing(a Act, from, chat string) (id string, updates []string) {
	id = cmp.Or(a.of, strconv.FormatInt(tg.nextID(), 10))
	kind, now := "message", tg.now().Unix()
	shared := fmt.Sprintf(`%s,%s,"date":%d`, from, chat, now)
	topic := a.Topic
	if m := tg.message(a.On); m != nil {
		field := "text"
		if m.File != nil {
			field = "caption"
		}
		shared += fmt.Sprintf(`,"reply_to_message":{"message_id":%s,"from":{"id":700100,"is_bot":true},%s,%q:%s}`,
			m.ID, chat, field, quote(m.Text))
		topic = cmp.Or(topic, m.Topic)
	} else if _, found := tg.typed[a.On]; found {
		shared += fmt.Sprintf(`,"reply_to_message":{"message_id":%s,%s,%s}`, a.On, from, chat)
	}
	if a.Quote != "" {
		shared += fmt.Sprintf(`,"quote":{"text":%s,"position":0,"is_manual":true}`, quote(a.Quote))
	}
	if topic != "" {
		shared += `,"is_topic_message":true,"message_thread_id":` + topic
	}
	if a.Forwarded {
		shared += `,"forward_origin":{"type":"hidden_user","date":1,"sender_user_name":"Someone"}`
	}
	if len(a.Files) > 1 {
		shared += fmt.Sprintf(`,"media_group_id":"album%s"`, id)
	}
	if a.Edited || a.isPreview() {
		kind, shared = "edited_message", fmt.Sprintf(`%s,"edit_date":%d`, shared, now)
	}
	update := func(id, content string) string {
		return fmt.Sprintf(`%q:{"message_id":%s,%s,%s}`, kind, id, shared, content)
	}
	if len(a.Files) == 0 {
		return id, []string{update(id, fmt.Sprintf(`"text":%s,"entities":%s`, quote(a.Text), tgLinks(a)))}
	}
	first := tg.describe(a.Files[0])
	if a.Text != "" {
		first += fmt.Sprintf(`,"caption":%s,"caption_entities":%s`, quote(a.Text), tgLinks(a))
	}
	updates = []string{update(id, first)}
	if a.of == "" {
		for _, f := range a.Files[1:] {
			updates = append(updates, update(strconv.FormatInt(tg.nextID(), 10), tg.describe(f)))
		}
	}
	return id, updates
}

func tgLinks(a Act) string {
	var entities []string
	for i := range a.Text {
		for words, address := range a.Links {
			if strings.HasPrefix(a.Text[i:], words) {
				entities = append(entities, fmt.Sprintf(`{"type":"text_link","offset":%d,"length":%d,"url":%s}`,
					utf16Len(a.Text[:i]), utf16Len(words), quote(address)))
			}
		}
	}
	return "[" + strings.Join(entities, ",") + "]"
}

// describe gives a photo no name, and a thumbnail ahead of its full size.
func (tg *Telegram) describe(f File) string {
	file := fmt.Sprintf(`"file_id":%q,"file_size":%d`, tg.store(f), len(f.Content))
	switch {
	case f.Image:
		return fmt.Sprintf(
			`"photo":[{"file_id":%q,"file_size":1,"width":90,"height":60},{%s,"width":900,"height":600}]`,
			tg.store(File{Content: slices.Clone(f.Content[:min(len(f.Content), 1)])}), file)
	case f.Voice:
		return fmt.Sprintf(`"voice":{%s,"duration":3,"mime_type":%q}`, file, f.mediaType())
	}
	return fmt.Sprintf(`"document":{%s,"file_name":%s,"mime_type":%q}`, file, quote(f.Name), f.mediaType())
}

func (tg *Telegram) findFile(w http.ResponseWriter, id string) {
	const mostForBots = 20 << 20
	tg.mu.Lock()
	defer tg.mu.Unlock()
	switch f, found := tg.storedFile(id); {
	case !found:
		tgError(w, http.StatusBadRequest, "Bad Request: invalid file_id")
	case len(f.Content) > mostForBots:
		tgError(w, http.StatusBadRequest, "Bad Request: file is too big")
	default:
		tgResult(w, fmt.Sprintf(`{"file_id":%q,"file_size":%d,"file_path":"files/%s"}`, id, len(f.Content), id))
	}
}
