package telegram

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"beckon/bridge"
	"beckon/internal/test/fake/fakechat"
	"beckon/internal/test/testkit"
)

func TestATopicCarriesMessagesBothWaysUntilItIsGone(t *testing.T) {
	fake := fakechat.NewTelegram(t)
	var got []bridge.Inbound
	chat := listen(t, fake, func(in bridge.Inbound) (string, error) {
		got = append(got, in)
		return "", nil
	})
	_, err := chat.OpenTopic(t.Context(), "shop")
	if !errors.Is(err, bridge.ErrUnavailable) || !strings.Contains(err.Error(), "Threaded Mode") {
		t.Errorf("got %v", err)
	}
	fake.EnableTopics()
	topic, err := chat.OpenTopic(t.Context(), strings.Repeat("shop\n", 100))
	testkit.Check(t, err)
	fake.Do(fakechat.Act{Text: "typed there", Topic: topic})
	testkit.Check(t, chat.CatchUp(t.Context()))
	if len(got) != 1 || got[0].Topic != topic {
		t.Errorf("got %+v", got)
	}

	m := bridge.Message{Text: "x", Topic: topic}
	for range 2 {
		_, err = chat.Send(t.Context(), m)
		testkit.Check(t, err)
		_, err = chat.SendFile(t.Context(), bridge.Upload{Name: "a", Content: []byte("a")}, m)
		testkit.Check(t, err)
		fake.DeleteTopic(topic)
	}
	var topics []string
	for _, m := range fake.Find() {
		topics = append(topics, m.Topic)
	}
	if fmt.Sprint(topics) != fmt.Sprint([]string{topic, topic, "", ""}) {
		t.Errorf("got %q", topics)
	}
}
