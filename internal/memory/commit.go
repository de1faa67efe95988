package memory

import (
	"strings"
	"time"
)

// FromCommit returns the record of a commit. Its time is the author's, which a rebase keeps.
func FromCommit(id, message string, authored time.Time, files []string) Record {
	subject, body, _ := strings.Cut(strings.TrimSpace(message), "\n")
	var why []string
	for line := range strings.Lines(body) {
		if key, _, _ := strings.Cut(strings.ToLower(line), ": "); !strings.HasSuffix(key, "-by") && key != "change-id" {
			why = append(why, line)
		}
	}
	return Record{
		Source: Commit, Ref: id, Head: id, Time: authored,
		Decision: subject, Rationale: strings.Join(why, ""), Files: files,
	}
}
