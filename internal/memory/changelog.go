package memory

import (
	"regexp"
	"strings"
	"sync"
	"time"

	"beckon/detect/prose"
	"beckon/internal/sys/lex"
	"beckon/internal/sys/text"
)

var (
	versionPattern = sync.OnceValue(func() *regexp.Regexp {
		const name, prerelease = `(?:[\w@/.-]+[ @])?`, `(?:[-.]?(?:alpha|beta|rc|dev|post|pre|[ab])[.\d]*)?`
		return regexp.MustCompile(`^` + name + `\[?v?(\d+\.\d+(?:\.\d+)*` + prerelease + `)`)
	})
	// A link's address is most of many an entry, and says nothing.
	linkPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile("\\[([^\\]]*)\\]\\(http[^)]*\\)|`([^`<]*?)\\s*<http[^>]*>`_+")
	})
	datePattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\d{4}-\d\d-\d\d|([A-Z][a-z]{2})[a-z]* (\d\d?)(?:st|nd|rd|th)?,? (\d{4})`)
	})
)

// FromChangelog returns a record for each entry of each released version in a changelog, in Markdown or
// reStructuredText. A version with no date takes that of the one above it, or else the given time.
func FromChangelog(name, content string, undated time.Time) (records []Record) {
	var version, entry string
	finish := func() {
		entry = text.Line(linkPattern().ReplaceAllString(entry, "$1$2"))
		switch {
		case strings.EqualFold(entry, "unreleased"):
			version = ""
		case strings.HasPrefix(entry, "Released ") && datePattern().MatchString(entry):
			undated = dateIn(entry, undated)
		case version != "" && entry != "":
			records = append(records, Record{
				Source: Changelog, Ref: name + "@" + version, Time: undated,
				Intent: "Version " + version, Decision: entry,
			})
		}
		entry = ""
	}
	lines := strings.Split(strings.TrimPrefix(content, "\ufeff"), "\n")
	fenced, afterBlank := false, false
	for i, line := range lines {
		trimmed := strings.TrimSpace(line)
		indented := lex.Starts(line, "  ", "\t")
		isMarkup := strings.HasPrefix(line, ".. ") || strings.HasPrefix(line, "[") && strings.Contains(line, "]: ")
		switch {
		case strings.HasPrefix(trimmed, "```"):
			fenced = !fenced
		case fenced, trimmed == "", isUnderline(trimmed), isMarkup:
		case strings.HasPrefix(line, "#"), !indented && i+1 < len(lines) && isUnderline(strings.TrimSpace(lines[i+1])):
			finish()
			title := strings.TrimLeft(trimmed, "# ")
			if strings.Contains(strings.ToLower(title), "unreleased") {
				version = ""
			} else if match := versionPattern().FindStringSubmatch(title); match != nil {
				version, undated = match[1], dateIn(title, undated)
			}
		case prose.TrimBullet(trimmed) != trimmed && (!indented || entry == ""), afterBlank && !indented:
			finish()
			entry = prose.TrimBullet(trimmed)
		default:
			entry += " " + trimmed
		}
		afterBlank = trimmed == ""
	}
	finish()
	return records
}

func isUnderline(line string) bool { return len(line) >= 3 && strings.Trim(line, "=-~^*+") == "" }

func dateIn(title string, otherwise time.Time) time.Time {
	match := datePattern().FindStringSubmatch(title)
	if match == nil {
		return otherwise
	}
	layout, date := time.DateOnly, match[0]
	if match[1] != "" {
		layout, date = "Jan 2 2006", strings.Join(match[1:], " ")
	}
	if at, err := time.Parse(layout, date); err == nil {
		return at
	}
	return otherwise
}
