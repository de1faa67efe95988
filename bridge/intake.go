package bridge

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"beckon/cards"
	"beckon/internal/sys/contain"
	"beckon/internal/sys/text"
)

// This file does the slow work on what the owner has sent, outside the listener and any transaction.

const (
	downloadTimeout = 3 * time.Minute
	// mostTries take about a minute, for which later messages wait. Then the owner is asked.
	mostTries = 8
)

const noVoice = "voice notes are off. To turn them on, give [voice] in beckon's config a model and an api_key, " +
	"or a local command"

// takeIn takes one step for the oldest held message.
func (cr *chatRunner) takeIn(ctx context.Context) (next time.Time, err error) {
	queue, err := cr.look()
	if err != nil || len(queue) == 0 {
		return time.Time{}, err
	}
	h, now := queue[0], cr.router.now()
	i := slices.IndexFunc(h.Files, heldFile.isAwaited)
	switch {
	case i >= 0 && isWithin(h.Files[i].Next, now, time.Minute):
		return h.Files[i].Next, nil
	case i >= 0:
		err = cr.fetchFile(ctx, h, i)
	case isWithin(h.Until, now, partWait):
		return h.Until, nil
	case !h.Until.IsZero():
		err = cr.endParts(ctx, h)
	default:
		err = cr.editHeld(h, func(Tx, *held) {})
	}
	if err != nil {
		return time.Time{}, err
	}
	return now, nil
}

// isWithin reports whether a moment is yet to come. One too far ahead shows that the clock was put back.
func isWithin(moment, now time.Time, most time.Duration) bool {
	return moment.After(now) && moment.Sub(now) <= most
}

// look returns the queue. It also records the end of the picked session, which a resume would hide,
// and passes on what was left for a session that has started.
func (cr *chatRunner) look() (queue []held, err error) {
	var justLost, isDue bool
	err = viewStore(cr.router.Store, func(tx Tx) error {
		queue = tx.heldIn(cr.info.Address)
		_, justLost = tx.pickIn(cr.info.Address)
		isDue = slices.ContainsFunc(tx.leftIn(cr.info.Address), tx.isDue)
		return nil
	})
	if err == nil && isDue {
		err = cr.apply(Inbound{}, inboundTx.passOnLeft)
	}
	if err != nil || !justLost {
		return queue, err
	}
	return queue, updateStore(cr.router.Store, func(tx Tx) error {
		p, _ := tx.pickIn(cr.info.Address)
		tx.savePick(cr.info.Address, p)
		return nil
	})
}

// editHeld changes a message as it stands now, since parts may have come meanwhile, and delivers what is then ready.
func (cr *chatRunner) editHeld(h held, edit func(Tx, *held)) error {
	return cr.apply(h.In, func(e inboundTx) {
		queue := e.tx.heldIn(cr.info.Address)
		if i := slices.IndexFunc(queue, func(other held) bool { return other.key == h.key }); i >= 0 {
			edit(e.tx, &queue[i])
			e.tx.hold(cr.info.Address, queue[i])
		}
		e.deliverReady(queue)
	})
}

// endParts first asks the platform, which may still hold the next part: after a restart, or on a slow line.
func (cr *chatRunner) endParts(ctx context.Context, h held) error {
	limited, cancel := context.WithTimeout(ctx, catchUpTimeout)
	defer cancel()
	_ = cr.chat.CatchUp(limited) // If it is out of reach, a later part goes as a message of its own.
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return cr.editHeld(h, func(_ Tx, latest *held) {
		if len(latest.Parts) == len(h.Parts) {
			latest.Until = time.Time{}
		}
	})
}

func (cr *chatRunner) fetchFile(ctx context.Context, h held, i int) error {
	file, transcript := h.Files[i], ""
	err := contain.Run(func() error {
		transcript = cr.fetch(ctx, &file)
		return nil
	})
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if err != nil { // It must not block the queue for good.
		cr.router.recordFault("fetch a file from "+cr.info.Name, err)
		file.Problem = "beckon has a bug"
	}
	return cr.editHeld(h, func(tx Tx, latest *held) {
		file.Problem = tx.Records().Short(file.Problem, 500)
		latest.Files[i] = file
		if transcript != "" {
			latest.words = strings.TrimSpace(latest.words + "\n" + tx.Records().Withhold(transcript))
		}
	})
}

// fetch makes one try, and records on the file what came of it.
func (cr *chatRunner) fetch(ctx context.Context, file *heldFile) (transcript string) {
	if file.Voice && cr.router.Voice == nil {
		file.Problem, file.Final = noVoice, true
		return ""
	}
	content, err := cr.download(ctx, file.Attachment)
	switch {
	case errors.Is(err, ErrTooLarge):
		file.Problem, file.Final = tooLarge(), true
	case errors.Is(err, ErrGone):
		file.Problem, file.Final = cr.info.Name+" no longer has it", true
	case errors.Is(err, ErrRejected):
		file.Problem, file.Final = err.Error(), true
	case errors.Is(err, ErrUnavailable): // Another try will work once the owner has done what it says.
		file.Problem = err.Error()
	case err != nil:
		file.retryLater(err, cr.router.now())
	case file.Voice:
		return cr.transcribe(ctx, file, content)
	default:
		kept, err := cr.router.Store.KeepFile(file.Name, content)
		if err != nil {
			file.Problem = err.Error()
			return ""
		}
		file.Kept = &kept
	}
	return ""
}

func (cr *chatRunner) download(ctx context.Context, file Attachment) ([]byte, error) {
	chat, carriesFiles := cr.chat.(FileChat)
	switch {
	case !carriesFiles:
		return nil, ErrUnavailable
	case file.Size > cards.MaxFileSize:
		return nil, ErrTooLarge
	}
	ctx, cancel := context.WithTimeout(ctx, downloadTimeout)
	defer cancel()
	var content bytes.Buffer
	err := chat.Download(ctx, file, &content, cards.MaxFileSize)
	return content.Bytes(), err
}

func (f *heldFile) retryLater(cause error, now time.Time) {
	const first, longest = 500 * time.Millisecond, 15 * time.Second
	pause := min(first<<f.Tries, longest)
	if limit, isLimit := errors.AsType[*RateLimitError](cause); isLimit {
		pause = max(pause, limit.RetryAfter)
	}
	f.Tries++
	f.Next = now.Add(pause)
	if f.Tries >= mostTries || pause > time.Minute || errors.Is(cause, context.DeadlineExceeded) && f.Tries > 1 {
		f.Problem = "it could not be downloaded: " + cause.Error()
	}
}

// transcribe tries only once, since each try may cost money.
func (cr *chatRunner) transcribe(ctx context.Context, file *heldFile, audio []byte) (transcript string) {
	transcript, err := cr.router.Voice(ctx, file.Name, audio)
	transcript = strings.TrimSpace(text.Clean(transcript))
	switch {
	case err != nil:
		file.Problem = "it could not be transcribed: " + err.Error()
		return ""
	case transcript == "":
		file.Problem, file.Final = "no words were heard in it", true
	default:
		file.Heard = true
	}
	return transcript
}

// catchUp returns once all that the owner has sent so far has been acted on, so that a reply beats its deadline.
func (cr *chatRunner) catchUp(ctx context.Context) error {
	if err := cr.chat.CatchUp(ctx); err != nil {
		return err
	}
	for {
		queue, err := cr.look()
		if err != nil || len(queue) == 0 {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(100 * time.Millisecond):
		}
	}
}
