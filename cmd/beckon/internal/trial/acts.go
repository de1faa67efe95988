package trial

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	"beckon/bridge"
	"beckon/cards"
)

// This file has the steps in which the owner does something in the chat, and beckon checks what arrives.

const howToReply = "Reply to this very message, or in its thread,"

func (t *chatTrial) buttons(ctx context.Context) (string, error) {
	const other, wanted = "Apple", "Pear"
	p, err := t.send(ctx, bridge.WantTap, bridge.Message{Text: "Tap " + wanted + "."}, other, wanted)
	if err != nil {
		return "", err
	}
	defer func() {
		tidying, cancel := context.WithTimeout(context.WithoutCancel(ctx), tidyTimeout)
		defer cancel()
		_ = t.rewrite(tidying, p, "The test of buttons is over.") // The next step shows a fault in editing.
	}()
	latest, err := t.await(ctx, p, "a tap on "+wanted, wasAnswered)
	switch {
	case err != nil:
		return "", err
	case latest.Got.Token != p.Button(wanted).Token:
		return "", ending{Failed, "a tap arrived, but for another button than " + wanted}
	case latest.Got.On != p.id:
		return "", ending{Failed, "a tap arrived, but it does not name the message that was sent"}
	}
	return "a tap names its button and its message", nil
}

func (t *chatTrial) reply(ctx context.Context) (string, error) {
	p, err := t.send(ctx, bridge.WantReply, bridge.Message{Text: howToReply + " with the word " + bridge.ProbeWord})
	if err != nil {
		return "", err
	}
	p.Probe, err = t.await(ctx, p, "a reply of “"+bridge.ProbeWord+"” to the newest message", wasAnswered)
	if err != nil {
		return "", err
	}
	t.replied = &p
	switch {
	case p.Got.On != p.id:
		return "", ending{Failed, "a reply arrived, but it does not name the message that was sent"}
	case !p.Got.Quoted:
		return "", ending{Failed, "a reply arrived, but without the text of the message that it is for"}
	}
	return "a reply names and quotes its message", nil
}

func (t *chatTrial) ownersEdit(ctx context.Context) (string, error) {
	if t.replied == nil {
		return "", ending{Skipped, "it needs the reply"}
	}
	change := "“" + bridge.ProbeWord + "” to “" + bridge.ProbeEdit + "”"
	if _, err := t.send(ctx, "", bridge.Message{Text: "Now edit your reply: change " + change + "."}); err != nil {
		return "", err
	}
	_, err := t.await(ctx, *t.replied, "an edit of "+change, func(p bridge.Probe) bool { return p.Edited })
	return "an edit names its message, and has the new words", err
}

func (t *chatTrial) fileIn(ctx context.Context) (string, error) {
	files, err := t.files()
	if err != nil {
		return "", err
	}
	p, err := t.send(ctx, bridge.WantFile, bridge.Message{
		Text: howToReply + " with any small photo or file. beckon fetches it, and does not keep it.",
	})
	if err != nil {
		return "", err
	}
	latest, err := t.await(ctx, p, "a reply with a file to the newest message", wasAnswered)
	if err != nil {
		return "", err
	}
	fetching, cancel := context.WithTimeout(ctx, t.Wait)
	defer cancel()
	var content bytes.Buffer
	err = patiently(fetching, func() error {
		content.Reset()
		return files.Download(fetching, latest.Got.File, &content, cards.MaxFileSize)
	})
	if err == nil && content.Len() == 0 {
		return "", ending{Failed, "the file was fetched, but is empty"}
	}
	return fmt.Sprintf("%d bytes were fetched", content.Len()), err
}

func (t *chatTrial) topics(ctx context.Context) (string, error) {
	const name = "beckon test"
	divided, hasTopics := t.chat.(bridge.TopicChat)
	if !hasTopics {
		return "", ending{Absent, t.info.Name + " has no topics"}
	}
	topic, err := divided.OpenTopic(ctx, name)
	if errors.Is(err, bridge.ErrUnavailable) {
		return "", ending{Absent, t.mask(err.Error())}
	}
	if err != nil {
		return "", err
	}
	p, err := t.send(ctx, bridge.WantTopic, bridge.Message{
		Text:  "Type the word " + bridge.ProbeWord + " in this topic. Afterwards you can delete the topic.",
		Topic: topic,
	})
	if err != nil {
		return "", err
	}
	latest, err := t.await(ctx, p, "“"+bridge.ProbeWord+"” in the topic “"+name+"”", wasAnswered)
	if err == nil && latest.Got.Topic != topic {
		return "", ending{Failed, "a message arrived, but it does not name the topic"}
	}
	return "a message names its topic", err
}
