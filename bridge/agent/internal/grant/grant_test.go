package grant

import (
	"strings"
	"testing"

	"beckon/internal/test/testkit"
)

func newShop(t *testing.T) (testkit.Repo, Limits) {
	repo := testkit.NewRepo(t)
	repo.Write("src/cart.go", "package src\n")
	repo.Write(".env", "TOKEN=x\n")
	repo.Write("k8s.yaml", "kind: Secret\n")
	repo.Sh("ln -s " + t.TempDir() + " out; ln -s .env notes.txt; ln -s /no/such/file dangling; ln -s src lib; " +
		"ln -s .git meta; ln -s src/cart.go CLAUDE.md; git init -q --template= vendored")
	return repo, Limits{
		Dir: repo.Dir, Sensitive: []string{"billing/"}, Own: []string{repo.Path("beckon-home")},
		Protects: func(path string) bool { return path == repo.Path("src/api.go") },
	}
}

func TestEditsReachOnlyOrdinaryFilesOfTheRepository(t *testing.T) {
	repo, limits := newShop(t)
	for _, name := range strings.Fields("src/cart.go src/new/deep/file.go README.md lib/cart.go") {
		for _, path := range []string{name, repo.Path(name)} {
			if _, covered := limits.ForEdits([]string{path}); !covered {
				t.Errorf("%s is not covered", path)
			}
		}
	}
	for _, path := range strings.Fields(`.env notes.txt k8s.yaml secrets.yml id_rsa .git/hooks/pre-commit meta/config
		.GIT/config .claude/settings.json .mcp.json CLAUDE.md docs/AGENTS.md opencode.json .github/workflows/ci.yml
		Dockerfile lefthook.yml src/auth/login.go billing/tax.go src/api.go beckon-home/config.toml vendored/a.go
		../a.go out/a.go out/../a.go dangling /etc/hosts ~/a.go`) {
		if _, covered := limits.ForEdits([]string{"src/cart.go", path}); covered {
			t.Errorf("%s is covered", path)
		}
	}
	if _, exists := (Limits{Dir: t.TempDir()}).ForEdits(nil); exists {
		t.Error("there is a grant outside any repository")
	}
}

func TestACommandsKindIsItsLeadingWords(t *testing.T) {
	_, limits := newShop(t)
	for line, want := range map[string]string{
		"go test ./...":               "go test",
		`go test -run 'A|B' "./src"`:  "go test",
		"npm run build":               "npm run build",
		"uv run pytest -q tests/a.py": "uv run pytest",
		"python3 -m pytest":           "python3 -m pytest",
		"npx jest src":                "npx jest",
		"./check.sh quick":            "./check.sh quick",
		"python manage.py test src/":  "python manage.py test",
		"golangci-lint run":           "golangci-lint run",
		"sh scripts/check.sh":         "sh scripts/check.sh",
		"git diff HEAD":               "git diff",
	} {
		if g, exists := limits.ForCommand(line); !exists || g.Prefix != want {
			t.Errorf("%s: got %q, %v, want %q", line, g.Prefix, exists, want)
		}
	}
}

func TestNoGrantCoversACommandThatDoesMore(t *testing.T) {
	_, limits := newShop(t)
	for _, line := range []string{
		"go test; ls", "go test && ls", "go test | tail", "go test\nls", "go test &", "go test > a", "go test $(ls)",
		"go test $PKG", "A=1 go test", "(go test)", "cat *", "cat '*'", `cat .e\nv`, "cat $'\\x2eenv'",
		"cat .env", "cat notes.txt", "git show HEAD:.env", "touch .git/index.lock", "touch CLAUDE.md",
		"cat /etc/hosts", "cat ../a", "cat out/a", "cat '~/a'", "go build -o=/tmp/a", "go build -o/tmp/a",
		"./../a.sh", "sh /tmp/a.sh", "sh -c ls", "python3 -c pass", "npm exec -- ls", "uv run sh -c ls", "sudo ls",
		"deno eval 1", "yarn workspace web test", "npm config get registry", "git fetch origin", "./gradlew -q publish",
		"make test", "git -c a=b diff", "git push", "git reset --hard", "rm src/cart.go", "",
	} {
		if g, exists := limits.ForCommand(line); exists {
			t.Errorf("%q is covered by %+v", line, g)
		}
	}
}

func TestAGrantCoversItsOwnKindWithNoNewFlag(t *testing.T) {
	_, limits := newShop(t)
	given, _ := limits.ForCommand("go test -v -run=Cart ./src")
	testkit.Contains(t, Option(given).Consequence, "“go test”", "no flags but -v -run")
	for line, want := range map[string]bool{
		"go test ./...": true, "go test -run Tax ./lib": true, "go test -exec=a ./...": false, "go vet ./...": false,
	} {
		if needed, _ := limits.ForCommand(line); Covers(given, needed) != want {
			t.Errorf("%s: want %v", line, want)
		}
	}
	_, elsewhere := newShop(t)
	if needed, _ := elsewhere.ForCommand("go test ./..."); Covers(given, needed) {
		t.Error("it holds in another repository")
	}
}
