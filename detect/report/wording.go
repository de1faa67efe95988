package report

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"beckon/internal/sys/text"
)

// listFiles gives short names, and says which are not in the project.
func listFiles(paths []string) string {
	names, outside := make([]string, len(paths)), 0
	for i, name := range paths {
		names[i] = path.Base(name)
		if path.IsAbs(name) {
			outside++
		}
	}
	for i, name := range slices.Clone(names) {
		isNamesake := func(other string) bool { return other != paths[i] && path.Base(other) == name }
		if slices.ContainsFunc(paths, isNamesake) {
			names[i] = path.Join(path.Base(path.Dir(paths[i])), name)
		}
	}
	if outside > 0 {
		return fmt.Sprintf("%s (%d outside the project's folder)", list(names, "file"), outside)
	}
	return list(names, "file")
}

// list names the first few items, and counts the rest.
func list(items []string, noun string) string {
	const most = 3
	if len(items) > most {
		return strings.Join(items[:most], ", ") + " and " + text.Count(len(items)-most, "more "+noun)
	}
	if n := len(items) - 1; n > 0 {
		return strings.Join(items[:n], ", ") + " and " + items[n]
	}
	return strings.Join(items, "")
}

func lineCounts(added, removed int) string { return fmt.Sprintf("+%d −%d", added, removed) }

func capital(s string) string {
	if s == "" {
		return s
	}
	return strings.ToUpper(s[:1]) + s[1:]
}
