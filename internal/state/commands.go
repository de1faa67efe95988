package state

// The files in which a session's hooks keep track of its shell commands.
const (
	runningPrefix  = "running"
	questionPrefix = "question"
	durations      = "durations.jsonl"
)

// Running exists while a subagent, or the main agent if subagent is "", waits for a shell command.
func (s Session) Running(subagent string) string { return s.ofAgent(runningPrefix, subagent) }

// Question has what the guard last had the client ask about one of that agent's commands.
func (s Session) Question(subagent string) string { return s.ofAgent(questionPrefix, subagent) }

func (s Session) ofAgent(prefix, subagent string) string {
	if subagent == "" {
		return s.join(prefix + ".json")
	}
	return s.join(prefix + "-" + subagent + ".json")
}

// IsRunningFile reports whether this is the name of any agent's [Session.Running].
func IsRunningFile(name string) bool { return plain(runningPrefix + "*.json").matches(name) }

// Durations is the journal of how long its commands took.
func (s Session) Durations() string { return s.join(durations) }
