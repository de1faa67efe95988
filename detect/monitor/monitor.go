// Package monitor drives the detectors. Hooks, `scan`, `replay` and seeding all give it the same entries,
// so they all get the same findings.
package monitor

import (
	"reflect"
	"slices"

	"beckon/detect/orient"
	"beckon/detect/watch"
)

// Monitor follows one agent through a session. The zero value is ready, and it can be kept as JSON.
//
// It is also the registry: each field is a [watch.Detector], and they run in this order.
type Monitor struct {
	Loops
	Orientation Orientation `json:"orient,omitzero"`
}

// World is what the detectors may look up.
type World struct {
	watch.World
	// Trail returns what recent turns in the repository have tried. It may be nil.
	Trail func() orient.Trail
	// Only, if set, is a topic. Other detectors than that topic's are left out.
	Only string
}

// Observe gives an entry to each detector, and returns what they found.
func (m *Monitor) Observe(w World, e watch.Entry) (found []watch.Finding) {
	isRequest := e.Kind == watch.Prompt || e.Kind == watch.Aside
	if isRequest && e.By != watch.Owner {
		w.Decisions = nil // No detector can lift a rule that it is not shown.
	}
	m.Orientation.trail = w.Trail
	for _, detector := range m.detectors() {
		if _, isWanted := scriptIn(detector, w.Only); isWanted || w.Only == "" {
			found = append(found, detector.Observe(w.World, e)...)
		}
	}
	return found
}

func (m *Monitor) detectors() (all []watch.Detector) {
	fields := reflect.ValueOf(m).Elem()
	for i := range fields.NumField() {
		all = append(all, fields.Field(i).Addr().Interface().(watch.Detector))
	}
	return all
}

// Outcome returns how the turn stands: what it has edited, and whether its last check failed.
func (m *Monitor) Outcome() orient.Outcome { return m.Orientation.Outcome() }

// ScriptOf returns a topic's wording, for a card that is answered long after its finding.
func ScriptOf(topic string) (script watch.Script, known bool) {
	for _, detector := range new(Monitor).detectors() {
		if script, known := scriptIn(detector, topic); known {
			return script, true
		}
	}
	return watch.Script{}, false
}

func scriptIn(detector watch.Detector, topic string) (script watch.Script, known bool) {
	if topic == "" {
		return watch.Script{}, false
	}
	scripts := detector.Scripts()
	i := slices.IndexFunc(scripts, func(s watch.Script) bool { return s.Topic == topic })
	if i < 0 {
		return watch.Script{}, false
	}
	return scripts[i], true
}
