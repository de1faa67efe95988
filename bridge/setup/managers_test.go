package setup

import (
	"encoding/xml"
	"slices"
	"testing"

	"beckon/internal/testkit"
)

var oddJob = job{executable: `/opt/a b & <c>/100%/beckon`, log: "/tmp/serve.log", env: []variable{{"BECKON_HOME", `/home/"d" e`}}}

func TestOddPathsStayOneWordInAUnit(t *testing.T) {
	testkit.Contains(t, systemdUnit(oddJob), "\nExecStart=\"/opt/a b & <c>/100%%/beckon\" serve\n", `Environment="BECKON_HOME=/home/\"d\" e"`)
}

func TestOddPathsSurviveInAPropertyList(t *testing.T) {
	var plist struct {
		Arguments []string `xml:"dict>array>string"`
		Env       []string `xml:"dict>dict>string"`
	}
	testkit.Check(t, xml.Unmarshal([]byte(launchdAgent(oddJob)), &plist))
	if !slices.Equal(plist.Arguments, []string{oddJob.executable, "serve"}) || !slices.Equal(plist.Env, []string{oddJob.env[0].value}) {
		t.Errorf("got %+v", plist)
	}
}
