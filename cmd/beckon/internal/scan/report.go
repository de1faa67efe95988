package scan

import (
	"context"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"beckon/bridge/agent/transcript"
	"beckon/detect/report"
	"beckon/detect/watch"
	"beckon/internal/sys/redact"
)

// ReportTopic is the Detector of the signals that are the lines of a turn's report.
const ReportTopic = "report"

// A reporter makes the report of each turn of one session, from what its transcript shows.
type reporter struct {
	scanner Scanner
	// start is where the session began, and place is where the main agent's shell is now.
	start, place report.Place
	// apart has the deeds of the subagents that have files of their own, oldest first, until their time comes.
	apart    []report.Deed
	hasApart bool

	deeds []report.Deed
	// reported counts the deeds that the turn's earlier stops have covered.
	reported     int
	sawSubagents bool
}

func (s Scanner) newReporter(ctx context.Context, session transcript.Session) *reporter {
	world := worldOf(session)
	r := &reporter{scanner: s, start: report.Place{Root: world.Root, Dir: world.Dir}}
	r.place = r.start
	folder := filepath.Join(strings.TrimSuffix(session.Path, ".jsonl"), "subagents") // As Claude Code keeps them.
	// What cannot be read is left out, and with no such folder the report says so.
	_ = filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
		if err == nil && filepath.Ext(path) == ".jsonl" {
			session.Path = path
			r.readApart(ctx, session)
		}
		return nil
	})
	r.place.Stays = session.Client == "claude" // The others start each call afresh, as its subagents do.
	slices.SortStableFunc(r.apart, func(a, b report.Deed) int { return a.Time.Compare(b.Time) })
	return r
}

func (r *reporter) readApart(ctx context.Context, subagent transcript.Session) {
	_, err := subagent.Read(ctx, func(recorded transcript.Entry) error {
		r.apart = append(r.apart, r.deedsOf(recorded, entriesOf(recorded))...)
		return nil
	})
	r.hasApart = r.hasApart || err == nil
}

func (r *reporter) deedsOf(recorded transcript.Entry, entries []watch.Entry) (deeds []report.Deed) {
	mask := func(s string) string { return redact.Mask(s, r.scanner.Secrets...) }
	if recorded.Kind == transcript.Unrun { // It may have been a check that was cut short.
		return []report.Deed{{Time: recorded.Time, Kind: report.Ran}}
	}
	for _, e := range entries {
		if recorded.Subagent != "" {
			deeds = append(deeds, report.DeedsOf(e, r.start, mask)...)
			continue
		}
		deeds = append(deeds, report.DeedsOf(e, r.place, mask)...)
		r.place = r.place.After(e.Calls...)
	}
	return deeds
}

// take returns the report at a stop of the main agent, if anything has happened since its last.
func (r *reporter) take(recorded transcript.Entry, entries []watch.Entry) (signals []Signal) {
	isMain := recorded.Subagent == ""
	r.catchUp(recorded.Time)
	r.deeds = append(r.deeds, r.deedsOf(recorded, entries)...)
	switch {
	case !isMain:
		r.sawSubagents = true
	case recorded.Kind == transcript.Prompt, recorded.Kind == transcript.Task:
		r.deeds, r.reported, r.sawSubagents = nil, 0, false
	case recorded.Kind == transcript.Stop && len(r.deeds) > r.reported:
		r.reported = len(r.deeds)
		for _, l := range (report.Turn{Deeds: r.deeds, LacksSubagents: !r.sawSubagents && !r.hasApart}).Lines() {
			signals = append(signals, Signal{
				Detector: ReportTopic, Action: Fact, Evidence: r.scanner.safe(l.Text), Mark: l.Mark, Wrong: l.Wrong(),
			})
		}
	}
	return signals
}

func (r *reporter) catchUp(now time.Time) {
	for len(r.apart) > 0 && !r.apart[0].Time.After(now) {
		r.deeds, r.apart = append(r.deeds, r.apart[0]), r.apart[1:]
	}
}
