package phase

import (
	"testing"
	"time"
)

func TestEachPathLeadsToItsPhaseAndIsStored(t *testing.T) {
	for name, c := range map[string]struct {
		events []Event
		want   Phase
	}{
		"a new session":           {nil, Idle},
		"a prompt":                {[]Event{Prompt}, Prompted},
		"a call with no prompt":   {[]Event{Call}, Running},
		"a whole turn":            {[]Event{Prompt, Call, Stop, End}, Idle},
		"a stop turned back":      {[]Event{Prompt, Stop, SendBack}, SentBack},
		"work after that":         {[]Event{Prompt, Stop, SendBack, Call}, Running},
		"a wake-up":               {[]Event{End, Wake}, Waking},
		"a wake-up with no mail":  {[]Event{End, Wake, PromptDropped}, Idle},
		"a turn that never began": {[]Event{Prompt, Wake}, Running},
		"a drop in mid-turn":      {[]Event{Prompt, Call, PromptDropped}, Running},
	} {
		var m Machine
		for _, event := range c.events {
			m.Apply(event, "t1", time.Now())
			if !m.Is(Stopping) {
				m = Load(m.Stored())
			}
		}
		if !m.Is(c.want) {
			t.Errorf("%s: got phase %d, want %d", name, m.phase, c.want)
		}
	}
}
