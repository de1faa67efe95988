package secretfile

import (
	"slices"
	"strings"
)

// A section is one file's part of a diff.
type section struct {
	paths        []string
	header, body []string
}

// HideInDiff hides the values in a unified diff or an apply_patch, and leaves its other files as they are.
// The paths are those that it is known to change, for a diff that names none.
func HideInDiff(dir, diff string, paths ...string) string {
	var out strings.Builder
	for _, s := range sectionsOf(diff) {
		if len(s.paths) == 0 {
			s.paths = paths
		}
		body := strings.Join(s.body, "")
		for _, path := range s.paths {
			if f := At(dir, path, body); f.Secret {
				body = f.hideHunks(s.body)
				break
			}
		}
		out.WriteString(strings.Join(s.header, "") + body)
	}
	return out.String()
}

func sectionsOf(diff string) []section {
	lines := slices.Collect(strings.Lines(diff))
	sections := []section{{}}
	hasTitles := false // Without them, only a pair of --- and +++ lines parts the files.
	isUnified := false // There, an indented line is the file's own, even if it reads as an apply_patch's title.
	for i, line := range lines {
		title, isTitle := cutAny(line, "Index: ", "diff --git ", "*** Add File: ", "*** Update File: ",
			"*** Delete File: ")
		startsPair := strings.HasPrefix(line, "--- ") && i+1 < len(lines) && strings.HasPrefix(lines[i+1], "+++ ")
		isUnified = isUnified && strings.TrimSpace(line) != "*** Begin Patch"
		isTitle = isTitle && (!isUnified || line[0] != ' ')
		if isTitle || startsPair && !hasTitles {
			sections = append(sections, section{})
			isUnified = !strings.HasPrefix(strings.TrimSpace(line), "***")
		}
		hasTitles = hasTitles || isTitle

		s := &sections[len(sections)-1]
		path, namesFile := cutAny(line, "--- ", "+++ ", "*** Move to: ")
		inUnifiedHeader := len(s.header) > 0 && !strings.HasPrefix(s.header[0], "***") || startsPair
		switch {
		case isTitle:
			s.header, s.paths = append(s.header, line), append(s.paths, title)
		case len(s.body) > 0:
			s.body = append(s.body, line)
		case namesFile && (inUnifiedHeader || line[0] == '*'):
			s.header = append(s.header, line)
			s.paths = append(s.paths, path, strings.TrimPrefix(path, "b/"))
		case inUnifiedHeader && !strings.ContainsAny(line[:1], "@+- "):
			s.header = append(s.header, line)
		default:
			s.body = append(s.body, line)
		}
	}
	return sections
}

// cutAny returns the path that follows one of the labels.
func cutAny(line string, labels ...string) (path string, found bool) {
	if strings.HasPrefix(strings.TrimSpace(line), "*** ") && !strings.HasPrefix(line, " *** ") {
		line = strings.TrimSpace(line) // Codex forgives an indented title. One space marks a line of context.
	}
	for _, label := range labels {
		if rest, found := strings.CutPrefix(line, label); found {
			path, _, _ = strings.Cut(rest, "\t")
			return strings.Trim(path, "\" \r\n"), true
		}
	}
	return "", false
}

func (f *File) hideHunks(lines []string) string {
	var out strings.Builder
	start := 0
	for i, line := range lines {
		isNote := slices.Contains([]string{"*** Begin Patch", "*** End Patch", "*** End of File",
			`\ No newline at end of file`}, strings.TrimSpace(line))
		if !isNote && !strings.HasPrefix(line, "@@") {
			continue
		}
		out.WriteString(f.hideHunk(lines[start:i]))
		if !isNote {
			line = hunkRange(line) + "\n"
		}
		out.WriteString(line)
		start = i + 1
	}
	return out.String() + f.hideHunk(lines[start:])
}

// hunkRange drops the line of the file that a hunk's heading quotes.
func hunkRange(heading string) string {
	numbers, _, closed := strings.Cut(heading[2:], "@@")
	if closed && strings.Trim(numbers, "0123456789+-, ") == "" {
		return "@@" + numbers + "@@"
	}
	return "@@"
}

func (f *File) hideHunk(lines []string) string {
	var before, after, out strings.Builder
	marks := make([]string, len(lines))
	for i, line := range lines {
		if strings.ContainsAny(line[:1], "+- ") {
			marks[i] = line[:1]
		}
		content := strings.TrimSuffix(line[len(marks[i]):], "\n") + "\n"
		if marks[i] != "+" {
			before.WriteString(content)
		}
		if marks[i] != "-" {
			after.WriteString(content)
		}
	}
	removed, added := f.Hide(before.String(), after.String())
	for _, mark := range marks {
		var line string
		if mark != "-" {
			line, added, _ = strings.Cut(added, "\n")
		}
		if mark != "+" {
			line, removed, _ = strings.Cut(removed, "\n")
		}
		out.WriteString(mark + line + "\n")
	}
	return out.String()
}
