package agent

import "beckon/detect/monitor"

// releasedEpisodes is how the first release kept episodes: the loop's apart from those of orientation.
type releasedEpisodes struct {
	LoopCard    string            `json:"alert,omitempty"`
	LoopRepeats int               `json:"defied,omitempty"`
	OtherCards  map[string]string `json:"lost,omitempty"`
}

// migrateEpisodes reports whether there were any to move.
func (s *episodeState) migrateEpisodes() bool {
	old := s.releasedEpisodes
	if old.LoopCard == "" && len(old.OtherCards) == 0 {
		return false
	}
	s.put(monitor.Loop, episode{Card: old.LoopCard, Repeats: old.LoopRepeats})
	for topic, card := range old.OtherCards {
		s.put(topic, episode{Card: card})
	}
	s.releasedEpisodes = releasedEpisodes{}
	return true
}
