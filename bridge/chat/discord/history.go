package discord

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"time"

	"beckon/bridge"
	"beckon/bridge/chat/internal/edits"
)

const pageSize = 100

// History implements live.Source. The bookmark is the id of the last message read, whoever wrote it.
func (s source) History(ctx context.Context, inbox bridge.Inbox, from bridge.Reading) (string, error) {
	if s.owner == "" {
		return from.Bookmark, nil
	}
	dm, err := s.dm(ctx)
	if err != nil {
		return "", err
	}
	after, since := snowflake(from.Bookmark), time.Time{}
	if after == "" {
		since = s.client.PlatformTime(from.Since)
		if after, err = s.start(ctx, dm, since); err != nil {
			return "", err
		}
		for _, id := range from.Open { // What follows a card may answer it, whatever the clocks said.
			if card := snowflake(id); card.order() <= after.order() {
				after, since = snowflake(strconv.FormatInt(card.order()-1, 10)), time.Time{}
			}
		}
	}
	if from.Bookmark != "" && s.missedEdits.Swap(false) {
		if err := s.readEdits(ctx, inbox, dm, after); err != nil {
			s.missedEdits.Store(true)
			return "", err
		}
	}
	for {
		page, err := s.page(ctx, dm, url.Values{"after": {string(after)}, "limit": {strconv.Itoa(pageSize)}})
		if err != nil {
			return "", err
		}
		page = slices.DeleteFunc(page, func(m message) bool { return m.ID.order() <= after.order() })
		for _, m := range page {
			if err := s.handOver(ctx, inbox, m, dm, since); err != nil {
				return "", err
			}
			after = m.ID
		}
		if len(page) < pageSize {
			return string(after), nil
		}
		// Without this, a backlog that is long enough to meet a rate limit might never be finished.
		if !page[len(page)-1].at().Before(since) {
			if err := inbox.SaveBookmark(string(after)); err != nil {
				return "", err
			}
		}
	}
}

// readEdits finds the edits that were made since the bookmark to the latest messages up to it.
func (s source) readEdits(ctx context.Context, inbox bridge.Inbox, dm, bookmark snowflake) error {
	page, err := s.page(ctx, dm, url.Values{"limit": {strconv.Itoa(pageSize)}})
	if err != nil {
		return err
	}
	for _, m := range page {
		isNew := m.EditedAt != "" && snowflakeAt(m.editedAt().Add(time.Millisecond)).order() >= bookmark.order()
		if !isNew || m.ID.order() > bookmark.order() || s.isSelf(m.Author) {
			continue
		}
		if err := s.handOver(ctx, inbox, m, dm, time.Time{}); err != nil {
			return err
		}
	}
	return nil
}

// handOver leaves out what was typed before since, which is by Discord's clock.
func (s source) handOver(ctx context.Context, inbox bridge.Inbox, m message, dm snowflake, since time.Time) error {
	return bridge.ContainEvent(inbox, func() error {
		if e, ok := s.typed(m); ok && !m.at().Before(since) {
			e.Direct = e.channel == dm && snowflake(e.Sender) == s.owner
			return s.edits.Pass(s.withPaste(ctx, e.Inbound), edits.Into(inbox))
		}
		if s.isSelf(m.Author) {
			return inbox.Own(bridge.Quoted{Message: m.ID.posted(), Text: plainText(m.Content)})
		}
		return nil
	})
}

// start returns the id after which a first reading begins.
func (s source) start(ctx context.Context, dm snowflake, since time.Time) (snowflake, error) {
	page, err := s.page(ctx, dm, url.Values{"limit": {"1"}})
	if err != nil || len(page) == 0 {
		return "0", err
	}
	switch newest, start := page[len(page)-1], snowflakeAt(since); {
	case newest.at().Before(since):
		return newest.ID, nil
	case newest.ID.order() > start.order():
		return start, nil
	}
	return "0", nil // These ids do not tell the time, as an emulator's may not.
}

// page returns messages oldest first. It decodes each by itself, so that an odd one cannot block those behind it.
func (s source) page(ctx context.Context, dm snowflake, query url.Values) ([]message, error) {
	path := messagesOf(dm) + "?" + query.Encode()
	raws, err := call[[]json.RawMessage](ctx, s.Chat, request{
		action: "read the DM", method: http.MethodGet, path: path,
	})
	page := make([]message, len(raws))
	for i, raw := range raws {
		page[i].Channel = dm
		if !s.decode(raw, &page[i]) {
			var head object
			_ = json.Unmarshal(raw, &head) // Its id is all that can still be of use, to get past it.
			page[i] = message{ID: head.ID, Type: unreadable}
		}
	}
	slices.SortFunc(page, func(a, b message) int { return cmp.Compare(a.ID.order(), b.ID.order()) })
	return page, err
}

// unreadable is a type of message that nobody can have typed.
const unreadable = -1

func (c *Chat) decode(raw json.RawMessage, into any) bool {
	err := json.Unmarshal(raw, into)
	if err != nil {
		c.log.Warn("skipped a Discord event that could not be read", "error", err)
	}
	return err == nil
}
