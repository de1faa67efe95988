package history

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"beckon/cards"
	"beckon/config"
	"beckon/detect"
)

// Metrics says how the work has gone, and what beckon has cost its owner.
type Metrics struct {
	Friction
	// ByDay is oldest first, and ByContext goes from the smallest. Both leave out what had no turn.
	ByDay     []Friction `json:"by_day"`
	ByContext []Friction `json:"by_context"`
	// Stalls has the files that were being edited in most turns with trouble.
	Stalls []Tally `json:"stalls"`
	// Hints is by detector.
	Hints []HintEffect `json:"hints"`
	// Stopped counts the commands that the guard or a rule stopped, and WouldStop those that shadow mode let run.
	Stopped   int `json:"stopped_commands"`
	WouldStop int `json:"would_stop_commands"`

	// Interruptions counts the decisions and alerts, and whatever else made a sound unasked.
	Interruptions int     `json:"interruptions"`
	Hours         float64 `json:"working_hours"`
	PerHour       float64 `json:"interruptions_per_hour"`
	// Waits counts the cards that waited for the owner. Waited counts a time once, however many cards were open in it.
	Waits      int     `json:"waits"`
	Waited     float64 `json:"waited_seconds"`
	MedianWait float64 `json:"median_wait_seconds"`
}

// Friction is the trouble in some turns.
type Friction struct {
	Label string `json:"label,omitempty"`
	Turns int    `json:"turns"`
	// Troubled counts the turns that had a hint, a reminder or an alert.
	Troubled int `json:"troubled_turns"`
	Steps    int `json:"steps"`
	Failed   int `json:"failed_steps"`
	// Words are those of each turn's last message.
	Words int `json:"words"`
}

func (f *Friction) add(e Effort, troubled bool) {
	f.Turns++
	f.Steps += e.Steps
	f.Failed += e.Failed
	f.Words += e.Words
	if troubled {
		f.Troubled++
	}
}

// HintEffect counts the turns in which a detector gave a hint, and those of them in which no alert had to follow.
type HintEffect struct {
	Detector string `json:"detector"`
	Hinted   int    `json:"hinted"`
	Ended    int    `json:"ended"`
}

// trouble is what one turn's entries say.
type trouble struct {
	hinted, blocked map[string]bool // By detector.
	files           map[Tally]bool
}

// Measure covers the time after a moment, in the repositories that a label names: see [Repo.Is].
// Days are those of that moment's zone.
func Measure(stateDir, repo string, after time.Time) (Metrics, error) {
	entries, err := since(stateDir, after)
	if err != nil {
		return Metrics{}, err
	}
	repos := Repos{}
	for _, e := range entries {
		repos[e.repo()] = true
	}
	entries = slices.DeleteFunc(entries, func(e Entry) bool { return !e.repo().Is(repo) })
	turns := turnsIn(entries)
	troubles := map[turnID]trouble{}
	for _, e := range entries {
		if e.isTrouble() {
			id := turnOf(e, turns)
			troubles[id] = troubles[id].with(e, repos)
		}
	}
	var m Metrics
	m.addStops(entries)
	m.addTurns(turns, troubles, after.Location())
	m.addTroubles(troubles)
	err = cards.Open(stateDir).View(func(tx *cards.Tx) error {
		m.addCards(slices.DeleteFunc(tx.OpenSince(after), func(c cards.Card) bool {
			return c.Remote != nil || !RepoOf(c.Origin).Is(repo)
		}), time.Now())
		return nil
	})
	return m, err
}

func (m *Metrics) addStops(entries []Entry) {
	for _, e := range entries {
		switch {
		case e.Action != Refused && e.Action != Questioned:
		case e.Mode == config.Shadow:
			m.WouldStop++
		default:
			m.Stopped++
		}
	}
}

func (t trouble) with(e Entry, repos Repos) trouble {
	if t.files == nil {
		t = trouble{map[string]bool{}, map[string]bool{}, map[Tally]bool{}}
	}
	if e.Action == detect.Hint && e.Mode != config.Shadow { // A hint that was never given can have ended nothing.
		t.hinted[e.Detector] = true
	}
	if e.Action == detect.Block {
		t.blocked[e.Detector] = true
	}
	if e.File != "" {
		t.files[Tally{Repo: repos.Label(e.repo()), Path: e.File}] = true
	}
	return t
}

func (m *Metrics) addTurns(ended []Entry, troubles map[turnID]trouble, zone *time.Location) {
	bounds := []int{25_000, 50_000, 100_000, 200_000}
	m.ByDay = []Friction{}
	for _, label := range []string{"under 25k", "25k to 50k", "50k to 100k", "100k to 200k", "over 200k"} {
		m.ByContext = append(m.ByContext, Friction{Label: label})
	}
	for _, e := range ended {
		day := e.end().In(zone).Format(time.DateOnly)
		if len(m.ByDay) == 0 || m.ByDay[len(m.ByDay)-1].Label != day {
			m.ByDay = append(m.ByDay, Friction{Label: day})
		}
		_, troubled := troubles[e.turn()]
		size, _ := slices.BinarySearch(bounds, e.Effort.Tokens+1)
		m.add(e.Effort, troubled)
		m.ByDay[len(m.ByDay)-1].add(e.Effort, troubled)
		if e.Action == Ended { // Only that entry knows the size of the context.
			m.ByContext[size].add(e.Effort, troubled)
		}
		m.Hours += e.end().Sub(e.Turn).Hours()
	}
	m.ByContext = slices.DeleteFunc(m.ByContext, func(f Friction) bool { return f.Turns == 0 })
}

func (m *Metrics) addTroubles(troubles map[turnID]trouble) {
	var files []map[Tally]bool
	effects := map[string]HintEffect{}
	for _, t := range troubles {
		files = append(files, t.files)
		for detector := range t.hinted {
			effect := HintEffect{detector, effects[detector].Hinted + 1, effects[detector].Ended}
			if !t.blocked[detector] {
				effect.Ended++
			}
			effects[detector] = effect
		}
	}
	m.Stalls, m.Hints = mostOften(files), slices.AppendSeq([]HintEffect{}, maps.Values(effects))
	slices.SortFunc(m.Hints, func(a, b HintEffect) int {
		return cmp.Or(b.Hinted-a.Hinted, cmp.Compare(a.Detector, b.Detector))
	})
}

// addCards takes them oldest first.
func (m *Metrics) addCards(all []cards.Card, now time.Time) {
	var (
		waits   []time.Duration
		counted time.Time
	)
	for _, c := range all {
		rang := slices.ContainsFunc(c.Sent, func(d cards.Delivery) bool { return !d.Silent }) && !c.Solicited
		if rang || c.Kind == cards.Decision || c.Kind == cards.Alert {
			m.Interruptions++
		}
		if c.Kind == cards.Notice {
			continue
		}
		end := cmp.Or(c.Closed, now)
		waits = append(waits, end.Sub(c.Created))
		if end.After(counted) {
			m.Waited += min(end.Sub(c.Created), end.Sub(counted)).Seconds()
			counted = end
		}
	}
	if m.Hours > 0 {
		m.PerHour = float64(m.Interruptions) / m.Hours
	}
	m.Waits = len(waits)
	if m.Waits > 0 {
		slices.Sort(waits)
		m.MedianWait = (waits[(m.Waits-1)/2] + waits[m.Waits/2]).Seconds() / 2
	}
}
