package relay

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"beckon/internal/test/fixture"
	"beckon/internal/test/testkit"
)

// A message can wait in the stream for 30 days, and a machine may be upgraded long after its hub.
func TestFormat1OpensWhole(t *testing.T) {
	carried, err := os.ReadFile(filepath.Join(fixture.Copy(t), "relay.txt"))
	testkit.Check(t, err)
	messages := map[string][]byte{}
	for line := range bytes.Lines(carried) {
		subject, data, _ := bytes.Cut(line, []byte(" "))
		messages[string(subject)] = data
	}
	fixture.WantWhole[news](t, messages[newsSubject("laptop")])
	fixture.WantWhole[beat](t, messages[beatSubject("laptop")])
	fixture.WantWhole[downlink](t, messages[downlinkSubject("laptop")])
	fixture.WantWhole[hubClaim](t, messages[claimSubject])
	testkit.Check(t, bareHub(t).hear(t, "laptop", messages[newsSubject("laptop")]))
}
