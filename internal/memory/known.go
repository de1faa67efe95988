package memory

// Known returns the memory of every repository, for reading. Each has the root where it was last seen, if any.
// It looks at no repository.
func Known(stateDir string, secrets ...string) []*Store {
	type seen struct {
		sighting
		root string
	}
	md, last := memoryDirIn(stateDir), map[string]seen{}
	for _, name := range md.names(".place") {
		p := md.readPlace(name)
		for _, t := range p.Sightings {
			if !t.Taken.Before(last[t.Memory].Taken) {
				last[t.Memory] = seen{t, p.Root}
			}
		}
	}
	stores := All(stateDir, secrets...)
	for _, s := range stores {
		s.root = last[s.memoryName()].root
	}
	return stores
}
