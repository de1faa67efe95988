package history

import (
	"testing"
	"time"

	"beckon/cards"
	"beckon/config"
)

func TestTheMedianOfAnEvenNumberOfWaitsIsBetweenTheMiddleTwo(t *testing.T) {
	now := time.Now()
	for want, waits := range map[float64][]time.Duration{6: {0, 12}, 5: {12, 5, 0}, 3: {3}} {
		var closed []cards.Card
		for _, wait := range waits {
			closed = append(closed, cards.Card{Kind: cards.Decision, Created: now, Closed: now.Add(wait * time.Second)})
		}
		var m Metrics
		m.addCards(closed, now)
		if m.MedianWait != want {
			t.Errorf("the median of %d is %v, want %v", waits, m.MedianWait, want)
		}
	}
}

func TestCommandsThatShadowModeLetRunAreCountedApart(t *testing.T) {
	var m Metrics
	m.addStops([]Entry{{Action: Refused}, {Action: Questioned}, {Action: Refused, Mode: config.Shadow}, {Action: Ended}})
	if m.Stopped != 2 || m.WouldStop != 1 {
		t.Errorf("got %+v", m)
	}
}
