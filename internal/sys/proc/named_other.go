//go:build !linux && !darwin

package proc

func ownPIDs() []int { return nil }

func workingDir(int) string { return "" }
