package agent

import (
	"slices"

	"beckon/detect"
	"beckon/detect/monitor"
	"beckon/detect/orient"
	"beckon/detect/watch"
)

// The checker runs the agent's monitor in the real world.
type checker struct {
	*hookRun
	monitor *monitor.Monitor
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
	world := c.repo.World(c.now)
	world.Answers, world.Changed = answers, changed
	found := c.monitor.Observe(world, e)
	for i, f := range found {
		if f.Action != detect.Stay {
			found[i] = c.masked(f)
		}
	}
	return found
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
