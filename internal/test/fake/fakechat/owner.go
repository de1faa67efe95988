package fakechat

import (
	"maps"
	"strings"
)

// Write performs an act of typing, and returns the id of its message: of the first, if it makes several.
func (d *DM) Write(a Act) (id string) {
	id, _ = d.perform(a)
	return id
}

// Rewrite edits one of the owner's messages.
func (d *DM) Rewrite(id, text string) (again func()) {
	d.t.Helper()
	a := d.change(id)
	a.Text, a.Edited = text, true
	return d.Do(a)
}

// Preview makes the platform report a change to one of the owner's messages that leaves its words alone.
func (d *DM) Preview(id string) {
	d.t.Helper()
	d.Do(d.change(id))
}

func (d *DM) change(id string) Act {
	d.t.Helper()
	d.mu.Lock()
	defer d.mu.Unlock()
	a, found := d.typed[id]
	if !found {
		d.t.Fatalf("the owner wrote no message %q", id)
	}
	a.of, a.was = id, a.Text
	return a
}

func (d *DM) perform(a Act) (id string, again func()) {
	id, again = d.platform.deliver(a)
	if a.Data == "" && !a.Stranger && !a.InGroup {
		d.mu.Lock()
		defer d.mu.Unlock()
		d.typed[id] = a
	}
	return id, again
}

func (a Act) isPreview() bool { return a.of != "" && a.was == a.Text }

// linked writes each link into a text, in a platform's markup.
func (a Act) linked(text string, markup func(words, address string) string) string {
	var pairs []string
	for words, address := range a.Links {
		pairs = append(pairs, words, markup(words, address))
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

// EnableTopics switches on Threaded Mode, which only Telegram has.
func (d *DM) EnableTopics() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.topics = map[string]string{}
}

// Topics returns each topic's name by its id.
func (d *DM) Topics() map[string]string {
	d.mu.Lock()
	defer d.mu.Unlock()
	return maps.Clone(d.topics)
}

// DeleteTopic removes a topic, as the owner can. Its messages can still be found.
func (d *DM) DeleteTopic(id string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	delete(d.topics, id)
}
