// Package proc identifies other processes: a parent by its name, and whether one seen earlier is still running.
package proc

// Process identifies a process. The zero value is an unknown one, which never counts as dead.
type Process struct {
	PID int `json:"pid"`
	// Started tells it from a later process with the same PID, where the system allows.
	Started string `json:"started,omitempty"`
	// Namespace is where PID has its meaning. From another one, nothing can be said.
	Namespace string `json:"namespace,omitempty"`
}

// Find identifies the running process with this PID, or returns the zero Process.
func Find(pid int) Process {
	if pid <= 0 {
		return Process{}
	}
	started, running := inspect(pid)
	if !running {
		return Process{}
	}
	return Process{PID: pid, Started: started, Namespace: namespace()}
}

// Dead reports whether the process is known to have ended.
func (p Process) Dead() bool { return p.isInSight() && !p.Runs() }

// Runs reports whether the process is known to be running.
func (p Process) Runs() bool {
	if !p.isInSight() {
		return false
	}
	started, running := inspect(p.PID)
	isAnother := started != p.Started && started != "" && p.Started != ""
	return running && !isAnother
}

func (p Process) isInSight() bool { return p.PID != 0 && p.Namespace == namespace() }
