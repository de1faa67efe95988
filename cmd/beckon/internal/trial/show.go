package trial

import (
	"bytes"
	"context"
	"image"
	"image/color"
	"image/png"
	"strconv"

	"beckon/bridge"
)

// This file has the steps in which beckon sends something, and asks how it looks.

func ownerSays(what string) error { return ending{Failed, "the owner says that " + what} }

func (t *chatTrial) formatting(ctx context.Context) (string, error) {
	var m bridge.Message
	for _, line := range []struct {
		kind  bridge.StyleKind
		words string
	}{
		{bridge.Bold, "This line is bold 😀"},
		{bridge.Italic, "This line is italic"},
		{bridge.Strike, "This line is struck out"},
		{bridge.Code, "This line is in fixed width"},
		{bridge.Quote, "This line is set off as a quote"},
		{bridge.Block, "These two lines are a block,\n    and this one is indented"},
	} {
		m.Styles = append(m.Styles, bridge.Style{Kind: line.kind, Start: len(m.Text), End: len(m.Text + line.words)})
		m.Text += line.words + "\n"
	}
	m.Text += "This line is plain, with all its marks: *a* _b_ `c` <i>d</i> &amp; @everyone"
	if _, err := t.send(ctx, "", m); err != nil {
		return "", err
	}
	return "each style is shown, and marks stay text", t.person.confirm(ctx,
		"A message has come in "+t.info.Name+". Does each line look as it says?", ownerSays("a line looks wrong"))
}

// longMessage matters since a card's warnings come late in it, and its buttons stay in view.
func (t *chatTrial) longMessage(ctx context.Context) (string, error) {
	const last = "This is the last line."
	_, err := t.post(ctx, "", "", func(p bridge.Probe) (bridge.Posted, error) {
		m, lines := bridge.Message{Text: p.Sign(last), Key: p.Tag}, ""
		for n := 1; ; n++ {
			lines += "Line " + strconv.Itoa(n) + " of a message that is about as long as the platform allows\n"
			longer := bridge.Message{Text: p.Sign(lines + last), Key: p.Tag}
			if len(longer.Text) > t.info.Limit || t.info.Fits != nil && !t.info.Fits(longer) {
				return t.chat.Send(ctx, m)
			}
			m = longer
		}
	})
	if err != nil {
		return "", err
	}
	return "it is shown whole", t.person.confirm(ctx,
		"Can you read down to “"+last+"” without expanding the message?", ownerSays("it is folded or cut"))
}

func (t *chatTrial) edit(ctx context.Context) (string, error) {
	p, err := t.send(ctx, "", bridge.Message{Text: "This is about to be edited."}, "Old button")
	if err != nil {
		return "", err
	}
	if err := t.rewrite(ctx, p, "This has been edited."); err != nil {
		return "", err
	}
	return "the words change, and the buttons go", t.person.confirm(ctx,
		"Does the newest message say “This has been edited”, and have no button?", ownerSays("the edit does not show"))
}

func (t *chatTrial) files() (bridge.FileChat, error) {
	files, carriesFiles := t.chat.(bridge.FileChat)
	if !carriesFiles {
		return nil, ending{Absent, t.info.Name + " carries no files"}
	}
	return files, nil
}

func (t *chatTrial) sendFile(ctx context.Context, file bridge.Upload, caption string) error {
	files, err := t.files()
	if err != nil {
		return err
	}
	_, err = t.post(ctx, "", "", func(p bridge.Probe) (bridge.Posted, error) {
		return files.SendFile(ctx, file, bridge.Message{Text: p.Sign(caption), Key: p.Tag})
	})
	return err
}

func (t *chatTrial) fileOut(ctx context.Context) (string, error) {
	file := bridge.Upload{Name: "beckon-test.txt", Content: []byte("It works.\n")}
	if err := t.sendFile(ctx, file, "Open this file."); err != nil {
		return "", err
	}
	return "it opens, and has its caption", t.person.confirm(ctx,
		"Has "+file.Name+" come with a caption, and does it say “It works” inside?",
		ownerSays("the file or its caption is missing or wrong"))
}

func (t *chatTrial) pictureOut(ctx context.Context) (string, error) {
	const side = 240
	var content bytes.Buffer
	square := image.NewPaletted(image.Rect(0, 0, side, side), color.Palette{color.RGBA{G: 160, A: 255}})
	if err := png.Encode(&content, square); err != nil {
		return "", err
	}
	file := bridge.Upload{Name: "beckon-test.png", Content: content.Bytes(), Image: true}
	if err := t.sendFile(ctx, file, "This is a green square."); err != nil {
		return "", err
	}
	return "it is shown in the chat", t.person.confirm(ctx,
		"Does the chat show a green square?", ownerSays("the picture is not shown"))
}

func (t *chatTrial) notification(ctx context.Context) (string, error) {
	if err := t.sendWhileAway(ctx, bridge.Message{Text: "This one should notify you."}); err != nil {
		return "", err
	}
	return "a card gets the owner's attention", t.person.confirm(ctx,
		"Did your phone notify you?", ownerSays("no notification came; check that the chat is not muted"))
}

func (t *chatTrial) silence(ctx context.Context) (string, error) {
	if !t.info.Silence {
		return "", ending{Absent, t.info.Name + " has no silent messages"}
	}
	if err := t.sendWhileAway(ctx, bridge.Message{Text: "This one should make no sound.", Silent: true}); err != nil {
		return "", err
	}
	return "a silent message makes no sound", t.person.confirm(ctx,
		"Did it come without a sound?", ownerSays("a silent message made a sound, or did not come"))
}

// sendWhileAway asks first, since no app notifies of a chat that is in view.
func (t *chatTrial) sendWhileAway(ctx context.Context, m bridge.Message) error {
	ready := "Close " + t.info.Name + " on each device, and switch your phone's sound on. Ready?"
	if err := t.person.confirm(ctx, ready, skipped()); err != nil {
		return err
	}
	_, err := t.send(ctx, "", m)
	return err
}
