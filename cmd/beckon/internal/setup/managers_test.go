package setup

import (
	"encoding/xml"
	"path/filepath"
	"slices"
	"testing"

	"beckon/config"
	"beckon/internal/sys/userfile"
	"beckon/internal/test/testkit"
)

var oddJob = job{
	executable: `/opt/a b & <c>/100%/beckon`, log: "/tmp/serve.log", env: []variable{{"BECKON_HOME", `/home/"d" e`}},
}

func TestOddPathsStayOneWordInAUnit(t *testing.T) {
	testkit.Contains(t, systemdUnit(oddJob), "\nExecStart=\"/opt/a b & <c>/100%%/beckon\" serve\n",
		`Environment="BECKON_HOME=/home/\"d\" e"`)
}

func TestOddPathsSurviveInAPropertyList(t *testing.T) {
	var plist struct {
		Arguments []string `xml:"dict>array>string"`
		Env       []string `xml:"dict>dict>string"`
	}
	testkit.Check(t, xml.Unmarshal([]byte(launchdAgent(oddJob)), &plist))
	if !slices.Equal(plist.Arguments, []string{oddJob.executable, "serve"}) ||
		!slices.Equal(plist.Env, []string{oddJob.env[0].value}) {
		t.Errorf("got %+v", plist)
	}
}

func TestAServiceIsKnownByAnOddHome(t *testing.T) {
	home := filepath.Join(t.TempDir(), `R&D "100%"`)
	t.Setenv("BECKON_HOME", home)
	paths := config.Locate()
	for _, s := range []Service{systemd(t.TempDir()), launchd(t.TempDir(), 501)} {
		testkit.Check(t, userfile.Write(s.file, []byte(s.define(job{env: serviceEnv(paths)}))))
		if other := (config.Paths{Config: filepath.Join(home+"2", "config.toml")}); !s.isFor(paths) || s.isFor(other) {
			t.Errorf("%s: for its own home %v, for another %v", s.file, s.isFor(paths), s.isFor(other))
		}
	}
}
