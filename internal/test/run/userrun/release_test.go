package userrun

import (
	"flag"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"beckon/internal/test/fake/fakechat"
	"beckon/internal/test/testkit"
)

var fromClone = flag.Bool("clone", false, "build what is committed, in a fresh clone")

func TestEachWayToInstallWorksWithTheCheckoutDeleted(t *testing.T) {
	if !*fromClone {
		t.Skip("it can take minutes; give -clone")
	}
	for way, script := range map[string]string{
		"go install": "go install ./cmd/beckon",
		"an archive": `VERSION=v9.8.7 .ci/release linux/` + runtime.GOARCH + `
			cd dist; sha256sum -c SHA256SUMS; tar -xzf beckon_v9.8.7_linux_*.tar.gz
			./*/beckon version | grep v9.8.7; mv ./*/beckon "$GOBIN"`,
	} {
		t.Run(way, func(t *testing.T) {
			u, clone := newUser(t, fakechat.NewTelegram(t).DM), filepath.Join(t.TempDir(), "clone")
			u.build(checkout, `git clone -q "file://$PWD" '`+clone+`'`)
			u.build(clone, script)
			testkit.Check(t, os.RemoveAll(clone))
			u.sh("beckon demo")
			u.settle()
			u.steer()
		})
	}
}
