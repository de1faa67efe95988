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
	testkit.Contains(t, systemd{}.define(oddJob), "\nExecStart=\"/opt/a b & <c>/100%%/beckon\" serve\n",
		`Environment="BECKON_HOME=/home/\"d\" e"`)
}

func TestOddPathsSurviveInAPropertyList(t *testing.T) {
	var plist struct {
		Arguments []string `xml:"dict>array>string"`
		Env       []string `xml:"dict>dict>string"`
	}
	testkit.Check(t, xml.Unmarshal([]byte(launchd{}.define(oddJob)), &plist))
	if !slices.Equal(plist.Arguments, []string{oddJob.executable, "serve", "--launchd"}) ||
		!slices.Equal(plist.Env, []string{oddJob.env[0].value}) {
		t.Errorf("got %+v", plist)
	}
}

func TestAServiceIsKnownByAnOddHome(t *testing.T) {
	home := filepath.Join(t.TempDir(), `R&D "100%"`)
	t.Setenv("BECKON_HOME", home)
	paths := config.Locate()
	for _, s := range []Service{systemdService(t.TempDir()), launchdService(t.TempDir(), 501)} {
		testkit.Check(t, userfile.Write(s.file, []byte(s.manager.define(job{env: serviceEnv(paths)}))))
		if other := (config.Paths{Config: filepath.Join(home+"2", "config.toml")}); !s.isFor(paths) || s.isFor(other) {
			t.Errorf("%s: for its own home %v, for another %v", s.file, s.isFor(paths), s.isFor(other))
		}
	}
}

func TestAPathThatSystemdRefusesForAProgramBecomesAnArgument(t *testing.T) {
	unit := systemd{}.define(job{executable: `/home/o'neil/"$5"/beckon`})
	testkit.Contains(t, unit, `ExecStart=/bin/sh -c 'exec "$$0" "$$@"' "/home/o'neil/\"$$5\"/beckon" serve`+"\n")
}

func TestTheServiceTrustsTheCertificatesThatTheShellDoes(t *testing.T) {
	t.Setenv("SSL_CERT_FILE", "/etc/proxy.pem")
	t.Setenv("SSL_CERT_DIR", "/etc/certs")
	unit := systemd{}.define(job{env: serviceEnv(config.Paths{})})
	testkit.Contains(t, unit, `Environment="SSL_CERT_FILE=/etc/proxy.pem"`, `Environment="SSL_CERT_DIR=/etc/certs"`)
}

func TestTheServiceRunsNothingFromTheProjectThatItWasInstalledIn(t *testing.T) {
	repo := testkit.NewRepo(t)
	t.Chdir(repo.Dir)
	t.Setenv("VIRTUAL_ENV", "/opt/venv")
	t.Setenv("PATH", repo.Path("node_modules/.bin")+":/opt/venv/bin:.:/usr/local/bin::/usr/bin")
	unit := systemd{}.define(job{env: serviceEnv(config.Paths{})})
	testkit.Contains(t, unit, `Environment="PATH=/usr/local/bin:/usr/bin"`)
}
