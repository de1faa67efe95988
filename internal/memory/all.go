package memory

// All returns the memory of every repository, for upkeep. These stores do not know their work trees.
func All(stateDir string, secrets ...string) (stores []*Store) {
	md := memoryDirIn(stateDir)
	for _, name := range md.names(".db") {
		stores = append(stores, &Store{dir: md, path: md.path(name + ".db"), secrets: secrets})
	}
	return stores
}
