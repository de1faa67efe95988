package main

import (
	"testing"

	"beckon/internal/test/testkit"
)

func TestAHookDoesNotStartTheNetworkLibraries(t *testing.T) {
	t.Parallel()
	h := testkit.NewHome(t, "").With("GODEBUG=inittrace=1")
	libraries := []string{"init net/http ", "bwmarrin/discordgo ", "go-sdk/mcp ", "go-openai "}
	testkit.Contains(t, h.Feed("", "version").Stderr, libraries...)

	started := hook(h, "s1", "SessionStart")
	testkit.Contains(t, started.Stdout, "additionalContext")
	testkit.Lacks(t, started.Stderr, libraries...)
}
