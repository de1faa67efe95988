package bridge

import (
	"context"
	"errors"
	"time"

	"beckon/cards"
	"beckon/internal/sys/text"
)

func topicRef(topic string) string     { return "topic/" + topic }
func sessionRef(session string) string { return "session/" + session }

// TopicSession returns the session that a topic was opened for, or the copy that goes on in its place.
func (tx Tx) TopicSession(chat, topic string) (session string, ok bool) {
	target, ok := tx.Resolve(chat, topicRef(topic))
	return tx.Current(target.Session), ok
}

// SessionTopic returns a session's topic, or "" if it has none.
func (tx Tx) SessionTopic(chat, session string) string {
	target, _ := tx.Resolve(chat, sessionRef(session))
	return target.Topic
}

// openTopic makes a topic for a session that has none. Without one its messages go to the DM itself,
// which is better than late.
func (s *sender) openTopic(ctx context.Context, origin cards.Origin) (topic string, err error) {
	const askAgainAfter = 10 * time.Minute
	chat, hasTopics := s.chat.(TopicChat)
	if !hasTopics || origin.Session == "" || s.noTopicsUntil.After(s.router.now()) {
		return "", nil
	}
	topic, err = chat.OpenTopic(ctx, topicName(origin))
	_, limited := errors.AsType[*RateLimitError](err)
	switch {
	case limited:
		return "", err
	case errors.Is(err, ErrUnavailable):
		s.noTopicsUntil = s.router.now().Add(askAgainAfter)
		return "", nil
	case err != nil:
		s.log.Warn("could not open a topic in "+s.info.Name, "error", err)
		return "", nil
	}
	return topic, updateStore(s.store, func(tx Tx) error {
		target := Target{Session: origin.Session, Topic: topic}
		tx.Bind(s.info.Address, topicRef(topic), target)
		tx.Bind(s.info.Address, sessionRef(origin.Session), target)
		return nil
	})
}

func topicName(o cards.Origin) string {
	const nameLen = 100
	name := text.Line(o.Repo + " " + shortID(o.Session))
	if o.Task != "" {
		name += " · " + o.Task
	}
	return text.Clip(name, nameLen)
}
