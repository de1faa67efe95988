//go:build linux || darwin

package proc

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestAProcessIsFoundByItsName(t *testing.T) {
	isThis := func(c Command) bool {
		return c.PID == os.Getpid() && c.Parent == os.Getppid() && slices.Equal(c.Args, os.Args)
	}
	if found := Named(filepath.Base(os.Args[0])); !slices.ContainsFunc(found, isThis) {
		t.Errorf("got %+v", found)
	}
	if slices.ContainsFunc(Named("another"), isThis) {
		t.Error("it was found by another name")
	}
}
