package custom_test

import (
	"testing"

	"beckon/bridge/agent/custom"
	"beckon/bridge/agent/registry"
	"beckon/internal/test/testkit"
)

func TestALoopKnowsWhenAnyClientsShellRunsIt(t *testing.T) {
	secondhand := func(t *testing.T) bool {
		in, err := custom.Hook{}.Decode([]byte(`{"event":"prompt","session":"s1","text":"Never use an ORM."}`))
		testkit.Check(t, err)
		return in.Secondhand
	}
	if secondhand(t) {
		t.Error("in the owner's terminal, the prompt is not taken for theirs")
	}
	for _, client := range registry.All() {
		t.Run(client.Name, func(t *testing.T) {
			t.Setenv(client.Shell.Marker, "1")
			if !secondhand(t) {
				t.Error("an agent's prompt passes for the owner's")
			}
		})
	}
}
