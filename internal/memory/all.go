package memory

// All returns the memory of every repository, for upkeep. These stores do not know their work trees.
func All(stateDir string, secrets ...string) (stores []*Store) {
	sh := shelfIn(stateDir)
	for _, name := range sh.names(".db") {
		stores = append(stores, &Store{shelf: sh, path: sh.path(name + ".db"), secrets: secrets})
	}
	return stores
}
