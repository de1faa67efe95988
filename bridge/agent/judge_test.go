package agent

import (
	"net/netip"
	"testing"

	"beckon/config"
	"beckon/detect"
	"beckon/internal/history"
	"beckon/internal/test/testkit"
)

func TestAStepKeepsNoSecretThatAnEscapeHadSplit(t *testing.T) {
	r := begin(t, config.Hint)
	r.Config.Web.Listen = netip.MustParseAddrPort("127.0.0.1:8084")
	const secret = "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
	r.at(Called, detect.Event{Tool: detect.Shell, Input: "echo \x1b[1mghp\x1b[0m_" + secret})
	kept := history.Calls(r.StateDir, r.in.Session, 1)[0].Text
	testkit.Contains(t, kept, "echo ")
	testkit.Lacks(t, kept, secret)
}
