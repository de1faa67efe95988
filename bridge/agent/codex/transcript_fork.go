package codex

// A fork is a session or a subagent that begins with a copy of its parent's rows. The parent's own file has those.
type fork struct {
	described bool
	// begins is the ordinal of its first own row, in versions that number them.
	begins int
	// madeAt is set until its first own turn, in the others.
	madeAt string
}

// isCopy must see every row, in order.
func (f *fork) isCopy(row transcriptRow) bool {
	p := row.Payload
	switch {
	case row.Type == "session_meta" && !f.described:
		f.described, f.begins = true, p.Begins
		if p.ForkedFrom != "" && p.Begins == 0 {
			f.madeAt = timeIn(p.ID)
		}
	case p.Type == "task_started":
		// The copy's rows have new times, but its turns keep their ids.
		if began := timeIn(p.Turn); began == "" || began >= f.madeAt {
			f.madeAt = ""
		}
	}
	return f.madeAt != "" || row.Ordinal < f.begins
}

// timeIn returns the time that begins a version 7 UUID, in a form that sorts. For any other id it returns "".
func timeIn(id string) string {
	const timeLen, uuidLen = 13, 36
	if len(id) != uuidLen || id[timeLen+1] != '7' {
		return ""
	}
	return id[:timeLen]
}
