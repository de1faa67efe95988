package agent

import (
	"slices"

	"beckon/detect"
	"beckon/detect/monitor"
	"beckon/detect/orient"
	"beckon/detect/report"
	"beckon/detect/watch"
	"beckon/internal/evidence"
	"beckon/internal/history"
	"beckon/internal/sys/text"
)

// The checker runs the agent's monitor in the real world.
type checker struct {
	*hookRun
	monitor *monitor.Monitor
	// shellDir is the folder that the hook before was given.
	shellDir *string
}

// observe returns the findings on an entry, with their secrets masked.
func (c *checker) observe(e watch.Entry, answers map[string]watch.Progress, changed func() []string) []watch.Finding {
	e.Time, e.Subagent = c.now, c.in.Subagent
	if c.off {
		if e.Kind == watch.Prompt { // Calls after `beckon on` must not count as repeats of an earlier turn's.
			c.monitor.Observe(monitor.World{Only: monitor.Loop}, e)
		}
		return nil
	}
	if c.Config.Model.Reviews() {
		c.fail(evidence.Record(c.StateDir, c.in.Session, c.in.Dir, e, c.Config.Secrets()...))
	}
	world := c.repo.World(c.now)
	world.Answers, world.Changed = answers, changed
	found := c.monitor.Observe(world, e)
	for i, f := range found {
		if f.Action != detect.Stay {
			found[i] = c.masked(f)
		}
	}
	c.keepDeeds(e, world.Root, found)
	return found
}

// keepDeeds appends what the turn's report will need. Most calls give nothing.
func (c *checker) keepDeeds(e watch.Entry, root string, found []watch.Finding) {
	deeds := report.DeedsOf(e, report.PlaceBetween(root, *c.shellDir, c.in.Dir, e.Calls), c.mask)
	*c.shellDir = c.in.Dir
	isRequest := e.Kind == watch.Prompt || e.Kind == watch.Aside || e.Kind == watch.Mail
	if isRequest && e.By == watch.Owner {
		const slack = 8192 // A secret that the first cut splits lies far beyond the second.
		words := c.mask(c.hidePasswords(text.Clip(e.Text, history.MaxRequestLen+slack)))
		words = text.Clip(words, history.MaxRequestLen)
		deeds = append(deeds, report.Deed{Time: c.now, Kind: report.Asked, Text: words})
	}
	for _, f := range found {
		if f.Action == detect.Fact && c.speaks() {
			deeds = append(deeds, report.Deed{Time: c.now, Kind: report.Noted, Text: f.Verdict.Evidence})
		}
	}
	c.fail(history.RecordDeeds(c.StateDir, c.in.Session, deeds))
}

func (c *checker) masked(f watch.Finding) watch.Finding {
	mask := func(s string) string { return c.mask(c.hidePasswords(s)) }
	f.Verdict.Evidence = mask(f.Verdict.Evidence)
	f.Hint = mask(f.Hint)
	f.Facts = slices.Clone(f.Facts)
	for i, fact := range f.Facts {
		f.Facts[i] = mask(fact)
	}
	return f
}

// endEpisode tells the monitor that a topic's episode is watch.Accepted or watch.GivenUp.
func (c *checker) endEpisode(topic string, how watch.Kind) {
	c.monitor.Observe(monitor.World{Only: topic}, watch.Entry{Kind: how, Time: c.now, Topic: topic})
}

func (c *checker) isHinting() bool { return c.monitor.IsHinting() }

func (c *checker) outcome() orient.Outcome { return c.monitor.Outcome() }
