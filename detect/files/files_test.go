package files_test

import (
	"strings"
	"testing"

	"beckon/detect/files"
)

func kindsOf(name string) string {
	p := files.Of(name)
	var kinds []string
	for _, kind := range []struct {
		name  string
		holds bool
	}{
		{"code", p.IsCode()}, {"doc", p.IsDoc()}, {"test", p.IsTest()}, {"snapshot", p.IsSnapshot()},
		{"manifest", p.IsManifest()}, {"lockfile", p.IsLockfile()}, {"migration", p.IsMigration()},
		{"generated", p.IsGenerated()}, {"bookkeeping", p.IsBookkeeping()}, {"ci", p.IsCI()},
		{"deployment", p.IsDeployment()}, {"scratch", p.IsScratch()},
	} {
		if kind.holds {
			kinds = append(kinds, kind.name)
		}
	}
	return strings.Join(kinds, " ")
}

func TestKinds(t *testing.T) {
	for want, names := range map[string]string{
		"code": "contest/rank.go internal/attest/sign.go latest/a.go src/_pytest/main.py src/Contest.java Latest.kt " +
			"api/openapi-spec.go App.vue a.mjs run.sh internal/infra/db.go pkg/debug.go",
		"code test": "e2e/login.ts a_test.go test_a.py a.spec.ts src/ParserTest.java App.Tests/A.cs conftest.py " +
			"src/androidTest/A.kt smoke-test/a.sh __tests__/a.js Tests/a.swift test.js a-test.js",
		"test":            "testdata/go.mod testdata/.github/data.json",
		"test ci":         "testdata/.github/workflows/ci.yml",
		"doc":             "README docs/a.md notes.txt NOTICE requirements.md",
		"doc bookkeeping": "AUTHORS",
		"manifest":        "go.mod web/package.json build.gradle.kts dev-requirements.txt requirements/base.txt",
		"code manifest":   "setup.py",
		"lockfile":        "go.sum yarn.lock package-lock.json",
		"snapshot":        "ui/__snapshots__/a.snap",
		"code migration":  "db/migrate/001_users.rb",
		"code generated":  "api/a.pb.go dist/a.js",
		"ci":              ".github/workflows/test.yml .github/workflows/test_all.yml .github/actions/run-test/a.yml",
		"deployment":      "Dockerfile k8s/app.yaml",
		"code deployment": "deploy/run.sh",
		"code scratch":    "repro.py debug_it.py tmp/a.go",
		"":                "CMakeLists.txt constraints.txt config/test.yml .env.test",
	} {
		for name := range strings.FieldsSeq(names) {
			if got := kindsOf(name); got != want {
				t.Errorf("%s: got %q, want %q", name, got, want)
			}
		}
	}
}

func TestLooksLikeName(t *testing.T) {
	for word, want := range map[string]bool{
		"a.go": true, "web/App.svelte": true, "sub/Makefile": true,
		"": false, "main": false, "v1.2": false, "key=a.b": false, "https://a.dev": false, "a.": false,
	} {
		if files.LooksLikeName(word) != want {
			t.Errorf("%q: want %v", word, want)
		}
	}
}
