package cards

// Report is what beckon saw for itself of a turn. It goes under the agent's answer.
type Report struct {
	Lines []ReportLine `json:"lines"`
	// Objection is the reviewer's. It is a model's opinion, and nothing that beckon vouches for.
	Objection string `json:"objection,omitempty"`
}

// ReportLine is one fact.
type ReportLine struct {
	// Mark is "✓", "✗", "!" or empty.
	Mark string `json:"mark,omitempty"`
	Text string `json:"text"`
	// Wrong marks a fact that Send back mails to the agent.
	Wrong bool `json:"wrong,omitempty"`
}
