package scope

// IsSensitive reports whether a file's harm would not show in a test run, or one of the config's globs lists it.
func IsSensitive(path string, globs []string) bool {
	return areaOf(placeOf(path)).risk != "" || matchesAny(globs, path)
}
