package conformance

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"beckon/bridge/agent"
	"beckon/bridge/agent/claude"
	"beckon/bridge/agent/codex"
	"beckon/bridge/agent/opencode"
	"beckon/internal/test/testkit"
)

func TestADialogShowsOnlyTheKeysOfAFileForSecrets(t *testing.T) {
	project := testkit.Repo{T: t, Dir: t.TempDir()}
	project.Write(".env", "OLD=plum\nTAIL=xplum=1\nNOTE=\"a\nplum=b\nc\"\n")
	project.Write("db.yaml", "kind: Secret\ndata:\n  db: plum\n")
	testkit.Check(t, os.Symlink(".env", project.Path("settings")))
	dir, err := json.Marshal(project.Dir)
	testkit.Check(t, err)
	hook := func(tool, input string) string {
		const format = `{"hook_event_name":"PermissionRequest","session_id":"s","cwd":%s,"tool_name":%q,` +
			`"tool_input":%s}`
		return fmt.Sprintf(format, dir, tool, input)
	}
	event := func(permission, metadata string) string {
		const format = `{"hook":"event","session":"s","directory":%s,"event":{"type":"permission.asked",` +
			`"properties":{"permission":%q,"patterns":["*"],"metadata":%s}}}`
		return fmt.Sprintf(format, dir, permission, metadata)
	}
	for name, c := range map[string]struct {
		client  agent.Client
		payload string
		shown   []string
	}{
		"a write": {&claude.Client{}, hook("Write", `{"file_path":"DIR/prod.tfvars","content":"db = \"plum\"\n"}`),
			[]string{"prod.tfvars\n+ db = [masked]"}},
		"the end of a value": {&claude.Client{}, hook("Edit",
			`{"file_path":"DIR/.env","old_string":"plum=1","new_string":"plum=2"}`), []string{"+ TAIL=[masked]"}},
		"a part of a Secret": {&claude.Client{}, hook("MultiEdit",
			`{"file_path":"DIR/db.yaml","edits":[{"old_string":"db: plum","new_string":"db2: plum"}]}`),
			[]string{"db2:"}},
		"a link": {&claude.Client{}, hook("Write", `{"file_path":"DIR/settings","content":"A=plum"}`), []string{"A="}},
		"an MCP tool": {&claude.Client{}, hook("mcp__git__push",
			`{"branch":"main","files":[{"path":".pgpass","content":"h:1:d:u:plum"},{"path":"a.go","content":"pear"}]}`),
			[]string{".pgpass", "main", "pear"}},
		"a Secret as JSON": {&claude.Client{},
			hook("mcp__k8s__apply", `{"body":{"kind":"Secret","data":{"db":"plum"}}}`),
			[]string{`"db"`}},
		"a patch": {&codex.Client{}, hook("apply_patch", `{"command":"*** Begin Patch\n*** Update File: db.yaml\n`+
			`@@ db: plum\n-  db: plum\n+  db: plum2\n*** Add File: a.go\n+pear\n`+
			`*** Update File: b\n*** Move to: .netrc\n`+
			`+password plum\n*** End Patch"}`),
			[]string{"+  db: [masked]\n*** Add File: a.go\n+pear", "*** End Patch"}},
		"a patch in a command": {&codex.Client{},
			hook("Bash", `{"command":"apply_patch <<'EOF' && make\n*** Begin Patch\n`+
				`*** Add File: .env\n+A=plum\n*** End Patch\nEOF\n rm -r build"}`),
			[]string{"&& make", "+A=[masked]\n*** End Patch\nEOF\n rm -r build"}},
		"a diff in a command": {&claude.Client{}, hook("Bash",
			`{"command":"git apply <<EOF\n--- a/.env\n+++ b/.env\n@@ -1 +1 @@\n+A=plum\nEOF"}`),
			[]string{"+A=[masked]\nEOF"}},
		"an inline script": {&claude.Client{}, hook("Bash",
			`{"command":"MODE=x python3 -c \"F=open('.env','w');F.write('A=plum')\""}`),
			[]string{"MODE=x", "F=open('.env','w');F.write('A=[masked]')"}},
		"neighbouring lines": {&opencode.Client{}, event("edit", `{"filepath":"a.go, .env","diff":"Index: a.go\n===\n`+
			`--- a.go\n+++ a.go\n@@ -1 +1 @@\n+pear\nIndex: .env\n===\n`+
			`--- .env\n+++ .env\n@@ -4,2 +4,3 @@\n plum=b\n c\"\n`+
			`+NEW=plum\n"}`), []string{"+pear", "+++ .env\n@@ -4,2 +4,3 @@\n", "+NEW=[masked]"}},
		"an edit in OpenCode 2": {&opencode.Client{}, `{"api":2,"hook":"event","directory":"DIR","event":{"type":` +
			`"permission.asked","data":{"action":"edit","resources":[".env"],"metadata":{"files":[{"file":".env",` +
			`"patch":"Index: .env\n===\n--- .env\n+++ .env\n@@ -1 +1 @@\n+NEW=plum\n"}]}}}}`,
			[]string{"+NEW=[masked]"}},
		"a repeated call": {&opencode.Client{}, event("doom_loop", `{"input":{"filePath":".env","content":"A=plum"}}`),
			[]string{"A=[masked]"}},
	} {
		t.Run(name, func(t *testing.T) {
			in, err := c.client.Decode([]byte(strings.ReplaceAll(c.payload, `"DIR`, string(dir[:len(dir)-1]))))
			testkit.Check(t, err)
			testkit.Lacks(t, in.Dialog.Title+in.Dialog.Detail, "plum")
			testkit.Contains(t, in.Dialog.Detail, c.shown...)
			if !in.Dialog.SecretFile {
				t.Error("the card would not say why values are hidden")
			}
		})
	}

	in, err := (&claude.Client{}).Decode([]byte(hook("Write", `{"file_path":"/shop/.env.example","content":"A=pear"}`)))
	testkit.Check(t, err)
	testkit.Contains(t, in.Dialog.Detail, "A=pear")
	if in.Dialog.SecretFile {
		t.Error("nothing is hidden, yet the card would say so")
	}
}
