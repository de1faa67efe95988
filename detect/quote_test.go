package detect_test

import (
	"fmt"
	"testing"

	"beckon/detect"
	"beckon/detect/loop"
	"beckon/detect/shell"
	"beckon/internal/test/testkit"
)

func command(input, output string) detect.Event {
	return detect.Event{Tool: detect.Shell, Input: input, Output: output, Result: detect.Failed}
}

func TestNoValueOfAFileForSecretsIsQuoted(t *testing.T) {
	for _, e := range []detect.Event{
		command("cat .env; false", "A=plum"),
		command("source ./.env", "bash: plum: No such file or directory"),
		command("./run.sh", "./.env: line 3: plum: command not found"),
		command("grep -r A . && false", "api/.env.local:A=plum"),
		command("git diff --exit-code", "--- a/prod.tfvars\n+++ b/prod.tfvars\n+a = plum"),
		command(`python3 -c "open('.env','w').write('A=plum')"`, "denied"),
		command("cat db.yaml; false", "kind: Secret\ndata:\n  a: plum"),
		command("cat > .pgpass <<EOF\nh:1:d:u:plum\nEOF", "denied"),
		{Tool: detect.Read, Path: "/home/u/.aws/credentials", Output: "a = plum", Result: detect.Failed},
		{Tool: detect.Edit, Path: ".env", Output: "Not found: A=plum", Result: detect.Failed},
		{Tool: detect.Other, Input: `write {"path":".env","content":"A=plum"}`, Result: detect.Failed},
	} {
		var d loop.Detector
		var verdict detect.Verdict
		for range 4 {
			verdict = d.Observe(shell.Describe(e))
		}
		if verdict.Kind != detect.Trouble {
			t.Errorf("%+v is no loop", e)
		}
		testkit.Lacks(t, fmt.Sprint(verdict, e.QuotableInput(), e.QuotableOutput()), "plum")
	}
}

func TestOtherOutputIsQuoted(t *testing.T) {
	for _, e := range []detect.Event{
		command("cat .env", "cat: .env: No such file or directory"),
		command("cat .env.example", "A=pear"),
		command("grep -r password src", "src/login.go:3: password"),
		command("curl https://localhost/token -d '<password>a</password>'", "401"),
		command("node -p process.env", "pear"),
		command("go test ./internal/secrets/...", "FAIL"),
	} {
		if e.QuotableInput() != e.Input || e.QuotableOutput() != e.Output {
			t.Errorf("%+v is quoted as %q, %q", e, e.QuotableInput(), e.QuotableOutput())
		}
	}
}
