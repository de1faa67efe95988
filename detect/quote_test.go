package detect_test

import (
	"fmt"
	"testing"

	"beckon/detect"
	"beckon/detect/loop"
	"beckon/internal/testkit"
)

func shell(command, output string) detect.Event {
	return detect.Event{Tool: detect.Shell, Input: command, Output: output, Result: detect.Failed}
}

func TestNoValueOfAFileForSecretsIsQuoted(t *testing.T) {
	for _, e := range []detect.Event{
		shell("cat .env; false", "A=plum"),
		shell("source ./.env", "bash: plum: No such file or directory"),
		shell("./run.sh", "./.env: line 3: plum: command not found"),
		shell("grep -r A . && false", "api/.env.local:A=plum"),
		shell("git diff --exit-code", "--- a/prod.tfvars\n+++ b/prod.tfvars\n+a = plum"),
		shell(`python3 -c "open('.env','w').write('A=plum')"`, "denied"),
		shell("cat db.yaml; false", "kind: Secret\ndata:\n  a: plum"),
		shell("cat > .pgpass <<EOF\nh:1:d:u:plum\nEOF", "denied"),
		{Tool: detect.Read, Path: "/home/u/.aws/credentials", Output: "a = plum", Result: detect.Failed},
		{Tool: detect.Edit, Path: ".env", Output: "Not found: A=plum", Result: detect.Failed},
		{Tool: detect.Other, Input: `write {"path":".env","content":"A=plum"}`, Result: detect.Failed},
	} {
		var d loop.Detector
		var verdict detect.Verdict
		for range 4 {
			verdict = d.Observe(e)
		}
		if verdict.Finding != detect.Trouble {
			t.Errorf("%+v is no loop", e)
		}
		testkit.Lacks(t, fmt.Sprint(verdict, e.QuotableInput(), e.QuotableOutput()), "plum")
	}
}

func TestOtherOutputIsQuoted(t *testing.T) {
	for _, e := range []detect.Event{
		shell("cat .env", "cat: .env: No such file or directory"),
		shell("cat .env.example", "A=pear"),
		shell("grep -r password src", "src/login.go:3: password"),
		shell("curl https://localhost/token -d '<password>a</password>'", "401"),
		shell("node -p process.env", "pear"),
		shell("go test ./internal/secrets/...", "FAIL"),
	} {
		if e.QuotableInput() != e.Input || e.QuotableOutput() != e.Output {
			t.Errorf("%+v is quoted as %q, %q", e, e.QuotableInput(), e.QuotableOutput())
		}
	}
}
