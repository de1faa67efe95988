//go:build !linux

package resident

func unmapCode() error { return nil }
