package markdown

import (
	"slices"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/v2/ast"
)

// paragraph also finds tables. Goldmark's own come with an HTML renderer, whose set-up every hook would pay for,
// and drop the cells that the header has no column for.
func (w *writer) paragraph(node *ast.Paragraph) {
	var lines []string
	for _, segment := range node.Source() {
		lines = append(lines, strings.TrimSpace(segment.Str(w.source)))
	}
	rule := slices.IndexFunc(lines, isTableRule)
	if rule < 1 {
		w.newLine()
		w.inlines(node)
		return
	}
	if rule > 1 {
		w.newLine()
		w.reread(strings.Join(lines[:rule-1], "\n"))
	}
	var rows [][]string
	for _, line := range slices.Delete(lines, rule, rule+1)[rule-1:] {
		rows = append(rows, w.cells(line))
	}
	w.fixedWidth(laidOut(rows), "")
}

// laidOut writes a table that is too wide for a phone as one record for each row.
func laidOut(rows [][]string) string {
	const widest, longestHeading = 60, 40
	header, lineWidth := rows[0], 0
	for _, row := range rows {
		lineWidth = max(lineWidth, width(strings.Join(row, " | ")))
	}
	isLong := func(heading string) bool { return len(heading) > longestHeading } // Each record would repeat it.
	if lineWidth <= widest || len(rows) < 2 || slices.ContainsFunc(header, isLong) {
		return padded(rows)
	}
	var records []string
	for _, row := range rows[1:] {
		for i := range row[:min(len(row), len(header))] {
			if header[i] != "" {
				row[i] = header[i] + ": " + row[i]
			}
		}
		records = append(records, strings.Join(row, "\n"))
	}
	return strings.Join(records, "\n\n")
}

func isTableRule(line string) bool {
	return strings.Contains(line, "|") && strings.Contains(line, "-") && strings.Trim(line, "|-: \t") == ""
}

// reread writes some of a paragraph's source as a paragraph of its own.
func (w *writer) reread(source string) {
	whole := w.source
	w.source = []byte(source)
	w.inlines(w.inline.Parse(w.source))
	w.source = whole
}

// cells cuts a row at each bar that is neither escaped nor in code.
func (w *writer) cells(row string) (cells []string) {
	row = strings.TrimPrefix(row, "|")
	hasCode := strings.Count(row, "`")%2 == 0
	start, inCode := 0, false
	for i, r := range row {
		switch {
		case r == '`':
			inCode = hasCode && !inCode
		case r == '|' && !inCode && !strings.HasSuffix(row[:i], `\`):
			cells, start = append(cells, w.cell(row[start:i])), i+1
		}
	}
	if start < len(row) {
		cells = append(cells, w.cell(row[start:]))
	}
	return cells
}

// cell drops the styles, which a Block cannot have. What was struck out keeps its marks, for they change its sense.
func (w *writer) cell(source string) string {
	source = strings.ReplaceAll(strings.TrimSpace(source), `\|`, "|")
	if !strings.ContainsAny(source, "*_`[") || strings.Contains(source, "~~") {
		return source
	}
	cell := writer{inline: w.inline}
	cell.reread(source)
	return string(cell.out)
}

// padded lines up the columns. A cell that is wider than a phone pushes only its own row out of line.
func padded(rows [][]string) string {
	const widest, mostColumns = 40, 12
	var widths [mostColumns]int
	for _, row := range rows {
		for i, cell := range row[:min(len(row), mostColumns)] {
			widths[i] = min(max(widths[i], width(cell)), widest)
		}
	}
	var rule []string
	for _, columns := range widths[:min(len(rows[0]), mostColumns)] {
		rule = append(rule, strings.Repeat("-", columns))
	}
	var lines []string
	for _, row := range slices.Insert(rows, 1, rule) {
		for i, cell := range row[:min(max(len(row)-1, 0), mostColumns)] {
			row[i] += strings.Repeat(" ", max(0, widths[i]-width(cell)))
		}
		lines = append(lines, strings.Join(row, " | "))
	}
	return strings.Join(lines, "\n")
}

// width is how many columns text takes in a fixed-width font.
func width(s string) (columns int) {
	const firstEmoji = 0x1F300
	for _, r := range s {
		switch {
		case unicode.In(r, unicode.Mn, unicode.Cf):
		case r >= firstEmoji, strings.ContainsRune("✅❌❓❗⭐⏳", r):
			columns += 2
		case unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul):
			columns += 2
		default:
			columns++
		}
	}
	return columns
}
