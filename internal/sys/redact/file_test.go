package redact_test

import (
	"strings"
	"testing"

	"beckon/internal/sys/redact"
)

func TestFilesMeantForSecretsAreKnownByName(t *testing.T) {
	secret := `.env .ENV api/.env.production .env.local~ .env.test prod.env app.env.json .envrc .pgpass .netrc _netrc
		.npmrc .pypirc prod.auto.tfvars terraform.tfstate.backup /home/u/.aws/credentials .kube/config kubeconfig.yaml
		.ssh/deploy id_rsa_work tls/server.key .htpasswd config/secrets.yml secrets/db.txt client_secret_1.json
		.docker/config.json C:\app\.env secrets.sh .pgpass.bak /home/u/examples/.env`
	for name := range strings.FieldsSeq(secret) {
		if !redact.IsSecretFile(name, "") {
			t.Errorf("%s is not taken for a file of secrets", name)
		}
	}
	ordinary := `.env.example .env.sample .env.template .env.dist secrets.example.yml secrets.go credentials.py
		docs/secrets.md src/secrets/store.ts vite.env.d.ts id_rsa.pub config.json environment.yml rotate-secrets.sh
		.github/workflows/secret-scan.yml secretary.json main.tf Makefile`
	for name := range strings.FieldsSeq(ordinary) {
		if redact.IsSecretFile(name, "") {
			t.Errorf("%s is taken for a file of secrets", name)
		}
	}
}

func TestAKubernetesSecretIsKnownByItsContent(t *testing.T) {
	for content, want := range map[string]bool{
		"apiVersion: v1\r\nkind: Secret\r\n":        true,
		"kind: Service\n---\nkind:  'Secret' # db":  true,
		`{"kind":"Secret","data":{}}`:               true,
		"+stringData:\n+  a: b":                     true,
		"kind: Config\nclusters: []":                true,
		"kind: SecretStore":                         false,
		"kind: Deployment\nsecretName: Secret-name": false,
	} {
		if got := redact.IsSecretFile("k8s/db.yaml", content); got != want {
			t.Errorf("%q: got %v", content, got)
		}
	}
	if redact.IsSecretFile("docs/k8s.md", "kind: Secret") {
		t.Error("a page about Secrets is taken for one")
	}
}

func TestOnlyTheKeysNamesAreKept(t *testing.T) {
	for _, c := range []struct{ content, want string }{
		{"\uFEFFA=plum\r\nexport S3_KEY = 'x y' # z\r\n\r\nEMPTY=\r\n", "A=*\nexport S3_KEY = *\n\nEMPTY=\n"},
		{"# old: plum\n;b=plum\nplum", "# *\n*\n*"},
		{"A=\"one \\\"\nplum=two\"\nB=c\\\nplum=d\nC=e", "A=*\n*\nB=*\n*\nC=*"},
		{"[default]\nkey = a\n  plum = b\n", "[default]\nkey = *\n  *\n"},
		{"data:\n  conf: |\n    plum: a\n\n    pear: b\n  next: c", "data:\n  conf: *\n    *\n\n    *\n  next: *"},
		{"- name: a\n  value: b\n- plum\n---", "- name: *\n  value: *\n- *\n---"},
		{"{\n  \"a\": {\n    \"b\":\"plum\",\n  },\n}", "{\n  \"a\": {\n    \"b\":*\n  },\n}"},
		{`{"a":"x\",\"plum\":","b":[1,"c"],"d":{"e":plum}}`, `{"a":*,"b":[*,*],"d":{"e":*}}`},
		{"a = <<-EOT\nplum = b\nEOT\nc = [\n \"plum\",\n]", "a = *\n*\n*\nc = [\n *\n]"},
		{"a = '''\nplum = b\n'''\nc = 1", "a = *\n*\n*\nc = *"},
		{"machine h login plum password login", "machine * login * password *"},
		{"db:5432:*:app:plum=x\nplum:$apr1$x\nhttps://u:plum@h", "*\n*\n*"},
		{"cGx1bQ==\naHVudGVy=\nx9Kq2mZ7=tail", "*\n*\n*"},
		{"-----BEGIN KEY-----\nProc: a\n-----END KEY-----\nA=b", "*\n*\n*\nA=*"},
	} {
		if got := strings.ReplaceAll(redact.MaskValues(c.content), redact.Masked, "*"); got != c.want {
			t.Errorf("%q\n got %q\nwant %q", c.content, got, c.want)
		}
	}
}

func FuzzMaskValues(f *testing.F) {
	for _, seed := range []string{"a: |\n b", `{"a":"b\`, "- - ", "-  \u00a0x", "a=<<", `[":`, `"":"`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		if got := redact.MaskValues(content); strings.Count(got, "\n") != strings.Count(content, "\n") {
			t.Errorf("%q became %q, with other lines", content, got)
		}
	})
}
