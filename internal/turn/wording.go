package turn

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"beckon/detect/prose"
	"beckon/detect/scope"
	"beckon/internal/sys/text"
)

// Label names a file's verdict and severity in a word or two.
func Label(f scope.File) string {
	return strings.TrimSpace(string(f.Severity) + " " + strings.ReplaceAll(string(f.Verdict), "_", " "))
}

// labels are in the order that a report lists them.
var labels = []string{"risky drift", "structural drift", "cosmetic drift", "unverified", "in scope", "derived"}

// Show quotes a path that could pass for something else in a line of text.
func Show(path string) string {
	if quoted := strconv.Quote(path); quoted != `"`+path+`"` {
		return quoted
	}
	return path
}

// Line sums the report up. It says "clean" nowhere: a check can only fail to find drift.
func (r Report) Line() string {
	var parts []string
	for _, label := range labels {
		isOther := func(f scope.File) bool { return Label(f) != label }
		if n := len(slices.DeleteFunc(slices.Clone(r.Files), isOther)); n > 0 {
			parts = append(parts, fmt.Sprint(n, " ", label))
		}
	}
	line := "beckon scope: "
	switch {
	case len(r.Files) == 0 && len(r.NotChecked) > 0:
		return line + "NOT CHECKED: " + r.gaps()
	case len(r.Files) == 0:
		return line + "no file changed"
	}
	line += text.Count(len(r.Files), "file") + ": " + strings.Join(parts, ", ")
	worst, doubted := r.sorted()[0], slices.IndexFunc(r.Files, func(f scope.File) bool { return f.Doubts != nil })
	switch {
	case worst.Verdict == scope.Drift:
		line += " (" + Show(worst.Path) + ": " + plain(worst.Reason, 120) + ")"
	case r.lacksRequest() && doubted >= 0:
		f := r.Files[doubted]
		line += " (" + scope.NotInPrompt + "; " + Show(f.Path) + ": " + plain(f.Reason, 120) + ")"
	case r.lacksRequest():
		line += " (" + scope.NotInPrompt + ")"
	}
	if len(r.NotChecked) > 0 {
		line += "; NOT CHECKED: " + r.gaps()
	}
	return line
}

// lacksRequest reports whether files are unverified because the request is written down somewhere else.
func (r Report) lacksRequest() bool {
	isUnverified := func(f scope.File) bool { return f.Verdict == scope.Unverified }
	return len(r.Request) > 0 && slices.ContainsFunc(r.Files, isUnverified) && isElsewhere(r.Request)
}

func isElsewhere(request []string) bool { return scope.ExtentOf(request) == prose.Elsewhere }

// Brief is [Report.Text] for a reader who did not ask for it. With nothing to judge by, one line says it all.
func (r Report) Brief(most int) string {
	drifts := slices.ContainsFunc(r.Files, func(f scope.File) bool { return f.Verdict == scope.Drift })
	if !drifts && r.lacksRequest() {
		return r.Line()
	}
	return r.Text(most)
}

func (r Report) gaps() string { return plain(strings.Join(r.NotChecked, "; "), 400) }

func plain(s string, most int) string { return text.Clip(text.Line(text.Clean(s)), most) }

func (r Report) sorted() []scope.File {
	files := slices.Clone(r.Files)
	slices.SortStableFunc(files, func(a, b scope.File) int {
		return cmp.Compare(slices.Index(labels, Label(a)), slices.Index(labels, Label(b)))
	})
	return files
}

// Text gives the line, the request, and at most so many files, the worst first.
func (r Report) Text(most int) string {
	if len(r.Files) == 0 {
		return r.Line()
	}
	lines := []string{r.Line(), "  judged against: " + Against(r.Request)}
	for _, f := range r.sorted()[:min(len(r.Files), most)] {
		lines = append(lines, "  "+Row(f))
	}
	if len(r.Files) > most {
		lines = append(lines, fmt.Sprintf("  and %d more: beckon report", len(r.Files)-most))
	}
	return strings.Join(lines, "\n")
}

// Against names a request in a line.
func Against(request []string) string {
	if len(request) == 0 {
		return "nothing, since no request is known"
	}
	against := "“" + plain(request[0], 100) + "”"
	if more := len(request) - 1; more > 0 {
		against += " and " + text.Count(more, "later message") + ", up to “"
		if more > 1 { // The last may be a bare yes to this one.
			against += plain(request[more-1], 60) + "” and “"
		}
		against += plain(request[more], 60) + "”"
	}
	return against
}

// Row is one file's line.
func Row(f scope.File) string {
	size := ""
	if f.Added+f.Removed > 0 {
		size = fmt.Sprintf(" +%d -%d", f.Added, f.Removed)
	}
	return fmt.Sprintf("%s: %s%s (%s)", Label(f), Show(f.Path), size, plain(f.Reason, 200))
}

// EditLine returns the rows for the files just edited whose verdict is new. It leaves it to the stop to say,
// once, that the request is not known.
func (t *Turn) EditLine(ctx context.Context, paths []string) string {
	var rows []string
	for _, f := range t.News(t.CheckEdits(ctx, paths)) {
		if f.Verdict != scope.Unverified || !isElsewhere(t.Request) {
			rows = append(rows, Row(f))
		}
	}
	return strings.Join(rows, " · ")
}

// News returns the files whose verdict has not been told before, and takes them as told.
func (t *Turn) News(files []scope.File) (news []scope.File) {
	if t.Told == nil {
		t.Told = map[string]string{}
	}
	for _, f := range files {
		if verdict := fmt.Sprint(Label(f), f.Risks); t.Told[f.Path] != verdict {
			t.Told[f.Path], news = verdict, append(news, f)
		}
	}
	return news
}
