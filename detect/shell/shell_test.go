package shell_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"beckon/detect"
	"beckon/detect/shell"
)

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		`A=1 /usr/bin/git commit -m "a b" && make`: "[{git [commit -m a b]} {make []}] []",
		`go test 2>&1 >/dev/null | tail -1 >> log`: "[{go [test]} {tail [-1]}] [log] hides",
		`echo $(date) # rm x`:                      "[{echo [$(date)]} {date []}] []",
		"cat > 'a b' <<EOF\nrm -rf x\nEOF":         "[{cat []}] [a b]",
		`npm start &`:                              "[{npm [start]}] [] background",
		`make || true`:                             "[{make []} {true []}] [] hides",
		`make; ls`:                                 "[{make []} {ls []}] [] hides",
		`echo "open`:                               "[] [] hides unread",
		strings.Repeat("ls;", 6000):                "[] [] hides unread",
	} {
		l := shell.Parse(text)
		got := show(l) + when(l.Background, " background") + when(l.HidesExit, " hides") + when(l.Unread, " unread")
		if got != want {
			t.Errorf("%.50q: got %s, want %s", text, got, want)
		}
	}
}

func show(l shell.Line) string {
	var commands, outputs []string
	for _, c := range l.Commands {
		commands = append(commands, fmt.Sprintf("{%s %v}", c.Program, c.Args))
		outputs = append(outputs, c.Outputs...)
	}
	return fmt.Sprint(commands, outputs)
}

func describe(line string) shell.Call {
	return shell.Describe(detect.Event{Tool: detect.Shell, Input: line})
}

func when(holds bool, word string) string {
	if holds {
		return word
	}
	return ""
}

func TestWhatRunsTests(t *testing.T) {
	for want, lines := range map[bool][]string{
		true: {
			"go test ./...", "npm run test:unit", "pnpm --filter web test", "timeout 60 uv run pytest -x",
			"python3 -m unittest", "./gradlew :app:test",
			"mvn clean verify", "make check", "bundle exec rspec", "./scripts/test.sh", "python manage.py test",
			"node --test", "npx vitest run",
			"bin/test", "timeout 60 ./script/test -v",
		},
		false: {
			"test -f x", "/usr/bin/test -f x", "go build", "cat test.go", "npm install test", "git checkout test",
			"mkdir tests", "python latest.py",
		},
	} {
		for _, line := range lines {
			if describe(line).Does.Any(shell.Tests) != want {
				t.Errorf("%s: want %v", line, want)
			}
		}
	}
}

func TestReach(t *testing.T) {
	for want, lines := range map[string][]string{
		"": {
			"ls -la | grep x", "git -C sub status", "git add -A && git commit -m x", "sed -n 1,5p a",
			"go test ./... 2>&1", "npm run build", "eslint .",
			"find . -name '*.go' | xargs grep x", "curl -s localhost", "ruff check .", "cd sub && pwd", "env",
			"command -v node", "sort a | uniq -c",
			"node -v", "ruby --version", "node -e 'console.log(1)'", "python3 -c 'print(1)'",
		},
		"a": {
			"echo x > a", "echo x &>> a", "rm -rf a", "cp b a", "cat b | tee -a a", "sed -i 's/x/y/' a",
			"sed -i '' -e s/x/y/ -e s/p/q/ a",
			"perl -pi -e 's/x/y/' a", "sed -Ei.bak s/x/y/ ./a", "sudo rm /p/a", "echo x >& a",
		},
		"a b":     {"mv a b", "git mv a b", "touch a; touch b a"},
		"a sub/a": {"(cd sub; rm a)"},
		"packages": {
			"npm i -D x", "go mod tidy", "uv add x", "python -m pip install x", "cargo add x", "composer require x",
			"bundle", "yarn",
		},
		"anywhere": {
			"./generate", "python fix.py", "make", "git checkout .", "git stash", "rm *.go", "rm $FILE", "rm a[12]",
			`rm "a"b`, "find . -delete", "ls | xargs rm",
			"ls | xargs sed -i s/x/y/", "eslint --fix .", "jest -u", "go test -update", "gofmt -w .",
			"curl -fsSLo a localhost", "sort -o a a",
			"awk '{print >\"a\"}' b", "cp -t sub a b", "echo 'open", "npm run lint:fix",
			`node -e 'require("fs").rmSync("a")'`, `python3 -c 'open("a", "w")'`,
		},
	} {
		for _, line := range lines {
			r := describe(line).Reach("/p")
			var parts []string
			for _, path := range r.Paths {
				if name, inside := strings.CutPrefix(filepath.ToSlash(path), "/p/"); inside {
					parts = append(parts, name)
				}
			}
			slices.Sort(parts)
			got := strings.Join(parts, " ") + when(r.Packages, "packages") + when(r.Anywhere, "anywhere")
			if got != want || r.None() != (want == "") {
				t.Errorf("%s: got %q, want %q", line, got, want)
			}
		}
	}
}

func TestAPathMayBeFromTheFolderThatTheLineLeft(t *testing.T) {
	if r := describe("rm a && cd web/src").Reach("/p/web/src"); !slices.Contains(r.Paths, filepath.FromSlash("/p/a")) {
		t.Errorf("got %+v", r)
	}
}

func TestAPathIsFromTheFolderThatItsCallNames(t *testing.T) {
	call := shell.Describe(detect.Event{Tool: detect.Shell, Input: "rm cart.ts", Dir: "web"})
	if got := call.Reach("/shop").Paths; !slices.Equal(got, []string{"/shop/web/cart.ts"}) {
		t.Errorf("got %q", got)
	}
}

func TestAParserThatFailedIsFitForTheNextLine(t *testing.T) {
	first := shell.Parse("rm a")
	shell.Parse("cat <<EOF\n$(echo 'open")
	if got := show(first) + show(shell.Parse("ls b")); got != "[{rm [a]}] [][{ls [b]}] []" {
		t.Error(got)
	}
}

func FuzzReach(f *testing.F) {
	for _, seed := range []string{"cd a/b && sed -i -e x '' y", "sudo env A=1 timeout 5 uv run pytest",
		"cat <<E > `a`\n$(b)\nE"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		c := shell.Describe(detect.Event{Tool: detect.Shell, Input: text, Output: text})
		edits := slices.ContainsFunc(c.Actions, func(a shell.Action) bool { return len(a.Edits) > 0 })
		if r := c.Reach("/p"); (c.Unread || edits) && r.None() {
			t.Errorf("%+v reaches nothing", c)
		}
	})
}

func TestALineOfManyFoldersNamesFewPaths(t *testing.T) {
	if r := describe(strings.Repeat("cd a; ", 500) + "rm b").Reach("/p"); len(r.Paths) > 50 || !r.Anywhere {
		t.Errorf("got %d paths; anywhere: %v", len(r.Paths), r.Anywhere)
	}
}
