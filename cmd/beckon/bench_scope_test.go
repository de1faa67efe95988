package main

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"beckon/internal/test/testkit"
)

var largeClone = flag.String("clone", "", "a large repository for BenchmarkScopeAtScale, which works in a copy")

// BenchmarkEditLine compares the hook after an edit with the same hook when the line is switched off.
func BenchmarkEditLine(b *testing.B) {
	const files = 1000
	h := testkit.NewHome(b, "")
	repo := h.Repo()
	source := func(n, delay int) string {
		return fmt.Sprintf("package part%d\n\nconst retryDelay%d = %d\n", n/20, n, delay) +
			strings.Repeat(fmt.Sprintf("\nfunc handler%d(order Order%d) error { return store%d.Save(order) }\n",
				n, n%97, n%13), 60)
	}
	name := func(n int) string { return fmt.Sprintf("shop-api/part%d/file%d.go", n/20, n) }
	for n := range files {
		h.Write(name(n), source(n, 0))
	}
	repo.Commit("Add the shop")
	where := fmt.Sprintf(`"cwd":%q`, h.Project)
	hook(h, "s1", "UserPromptSubmit", where, `"prompt":"raise each retry delay"`)

	var times [2]samples
	for n := 0; b.Loop(); {
		for i, line := range []bool{false, true} {
			n++
			h.Write("beckon/config.toml", fmt.Sprintf("[scope]\nedit_line = %v\n", line))
			path := h.Write(name(n%files), source(n%files, n))
			edit := fmt.Sprintf(`"tool_calls":[{"tool_name":"Edit","tool_input":{"file_path":%q},`+
				`"tool_response":"Updated."}]`, path)
			var output string
			times[i].time(func() {
				output = h.Feed(payload("s1", "PostToolBatch", where, edit), "hook", "claude").Stdout
			})
			if strings.Contains(output, "beckon scope") != line && n < files {
				b.Fatalf("with edit_line = %v, the hook printed %q", line, output)
			}
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(times[0].median(), "ms-without")
	b.ReportMetric(times[1].median()-times[0].median(), "ms-added")
}

// BenchmarkScopeAtScale changes five files in each turn.
func BenchmarkScopeAtScale(b *testing.B) {
	if *largeClone == "" {
		b.Skip("needs -clone")
	}
	h := testkit.NewHome(b, "")
	repo := h.Repo()
	repo.Sh(fmt.Sprintf("rm -r .git; git clone -q --shared %q .", *largeClone))
	names := strings.Split(repo.Sh("git ls-files -z"), "\x00")
	begin := func() { h.Run("start", "--prompt", "note the retry delay in the parser") }
	var cold, status, start, report samples
	cold.time(begin)
	for n := 0; b.Loop(); {
		repo.Sh("git reset -q --hard; git status") // This brings git's own index up to date.
		start.time(begin)
		for range 5 {
			n += 997
			path := filepath.Join(h.Project, names[n%(len(names)-1)])
			content, _ := os.ReadFile(path) // A submodule's folder has none, and is not written either.
			_ = os.WriteFile(path, append(content, "// retry delay\n"...), 0o600)
		}
		report.time(func() { testkit.Contains(b, h.Feed("", "report", "--json").Stdout, `"verdict"`) })
		status.time(func() { repo.Sh("exec git status") })
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(cold.median(), "ms-cold-start")
	b.ReportMetric(status.median(), "ms-git-status")
	b.ReportMetric(start.median()/status.median(), "start/status")
	b.ReportMetric(report.median()/status.median(), "report/status")
}
