package slack

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net/url"
	"slices"
	"strconv"

	"beckon/bridge"
	"beckon/bridge/chat/internal/edits"
)

const (
	pageSize = 200
	// lookBack is how many messages from before the bookmark are checked for new
	// replies. Slack has no list of replies by time, so older threads are read only for open cards.
	lookBack = 300
	// mostUnsure is how many open cards' threads are read with no sign of a reply.
	// Slack allows about 50 such reads a minute.
	mostUnsure = 20
)

// History implements live.Source. The bookmark is a ts.
func (s source) History(ctx context.Context, inbox bridge.Inbox, from bridge.Reading) (string, error) {
	if s.owner == "" {
		return from.Bookmark, nil
	}
	p, err := s.pin(ctx)
	if err != nil {
		return "", err
	}
	bookmark := cmp.Or(from.Bookmark, s.firstBookmark(from))
	after := micros(bookmark)
	all, whole, err := s.gather(ctx, p.channel, after, from.Open)
	// A message from after the reading began may be newer than one in a thread
	// that had been read by then. A second reading has everything up to it.
	if err == nil && len(all) > 0 && micros(all[len(all)-1].TS) > max(whole, after) {
		whole = micros(all[len(all)-1].TS)
		all, _, err = s.gather(ctx, p.channel, after, from.Open)
	}
	if err != nil {
		return "", err
	}

	for _, m := range all {
		switch at := micros(m.TS); {
		case at > whole:
			continue
		case at > after:
			bookmark = m.TS
		case from.Bookmark == "" || !m.isEditedSince(after) || p.wrote(m): // An edit stays in the message's old place.
			continue
		}
		handOver := func() error { return s.handOver(inbox, p.identity, m, all) }
		if err := bridge.ContainEvent(inbox, handOver); err != nil {
			return "", err
		}
	}
	return bookmark, nil
}

// firstBookmark is by Slack's clock, so that once it is saved, this machine's no longer matters.
func (s source) firstBookmark(from bridge.Reading) string {
	start := s.connections.PlatformTime(from.Since).UnixMicro()
	for _, ts := range from.Open { // What follows a card may answer it, whatever the clocks said.
		start = min(start, micros(ts)-1)
	}
	start = max(start, 0)
	return fmt.Sprintf("%d.%06d", start/1e6, start%1e6)
}

func (s source) handOver(inbox bridge.Inbox, bot identity, m message, all []message) error {
	if bot.wrote(m) {
		return inbox.Own(bridge.Quoted{Message: posted(m.TS), Text: m.ownWords()})
	}
	if !m.isFromSomeone(bot) {
		return nil
	}
	in := m.inbound(bot)
	in.At = s.connections.LocalTime(in.At)
	in.Direct = in.Direct && in.Sender == s.owner
	if in.Reply != nil {
		in.Reply.Text = quote(bot, m.Thread, all)
	}
	return s.edits.Pass(in, edits.Into(inbox))
}

// gather returns the recent messages and the threads that may have news, oldest
// first. Nothing is missing up to whole, the newest time on the first page.
func (c *Chat) gather(
	ctx context.Context, channel string, after int64, open []string,
) (all []message, whole int64, err error) {
	older, oldest := 0, int64(math.MaxInt64)
	if len(open) > mostUnsure { // Listing back to the oldest of them takes fewer requests than reading each.
		oldest = micros(slices.MinFunc(open, func(a, b string) int { return cmp.Compare(micros(a), micros(b)) }))
	}
	err = c.pages(ctx, "conversations.history", url.Values{"channel": {channel}}, func(page []message) bool {
		for _, m := range page {
			if len(all) == 0 {
				whole = max(whole, micros(m.TS), micros(m.LatestReply))
			}
			if micros(m.TS) <= after {
				older++
			}
		}
		all = append(all, page...)
		return older < lookBack || len(all) > 0 && micros(all[len(all)-1].TS) > oldest
	})
	if err != nil {
		return nil, 0, err
	}
	for _, parent := range threadsToRead(all, after, open) {
		thread, err := c.thread(ctx, channel, parent)
		if err != nil {
			return nil, 0, err
		}
		all = append(all, thread...)
	}
	slices.SortStableFunc(all, func(a, b message) int { return cmp.Compare(micros(a.TS), micros(b.TS)) })
	return slices.CompactFunc(all, func(a, b message) bool { return a.TS == b.TS }), whole, nil
}

// threadsToRead spares an open card its request if the listing shows that it has
// no new reply. A listing with no latest_reply at all may be an emulator's, and shows nothing.
func threadsToRead(listed []message, after int64, open []string) (parents []string) {
	showsReplies := slices.ContainsFunc(listed, func(m message) bool { return m.LatestReply != "" })
	settled := map[string]bool{}
	for _, m := range listed {
		settled[m.TS] = showsReplies
		if m.LatestReply != "" && micros(m.LatestReply) > after {
			parents = append(parents, m.TS)
		}
	}
	unsure := slices.DeleteFunc(slices.Clone(open), func(ts string) bool {
		return settled[ts] || slices.Contains(parents, ts)
	})
	return append(parents, unsure[:min(len(unsure), mostUnsure)]...)
}

// thread returns a message and its replies, or nothing if it has been deleted.
func (c *Chat) thread(ctx context.Context, channel, parent string) (all []message, err error) {
	params := url.Values{"channel": {channel}, "ts": {parent}}
	err = c.pages(ctx, "conversations.replies", params, func(page []message) bool {
		all = append(all, page...)
		return true
	})
	if errors.Is(err, bridge.ErrGone) {
		return nil, nil
	}
	return all, err
}

type listing struct {
	Messages []json.RawMessage `json:"messages"`
	Metadata struct {
		Cursor string `json:"next_cursor"`
	} `json:"response_metadata"`
}

// pages decodes each message by itself, so that an odd one cannot block those behind it.
func (c *Chat) pages(ctx context.Context, method string, params url.Values, take func([]message) (more bool)) error {
	params.Set("limit", strconv.Itoa(pageSize))
	for {
		var got listing
		err := c.reads.pass(ctx, func() (err error) {
			got, err = call[listing](ctx, c, method, params)
			if _, limited := errors.AsType[*bridge.RateLimitError](err); limited {
				c.log.Info("pausing before reading more of Slack's history", "error", err)
			}
			return err
		})
		if err != nil {
			return err
		}
		var page []message
		for _, raw := range got.Messages {
			var m message
			if err := json.Unmarshal(raw, &m); err != nil {
				c.log.Warn("skipped a Slack message that could not be read", "ts", m.TS, "error", err)
				continue
			}
			page = append(page, m)
		}
		next := got.Metadata.Cursor
		if !take(page) || next == "" || next == params.Get("cursor") {
			return nil
		}
		params.Set("cursor", next)
	}
}
