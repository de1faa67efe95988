package self

import (
	"cmp"
	"runtime/debug"
)

// stamp is set by the linker, in a release.
var stamp string

// Version is the release's, or else the one that the go command derived from the checkout.
func Version() string {
	built := ""
	if info, ok := debug.ReadBuildInfo(); ok {
		built = info.Main.Version
	}
	return cmp.Or(stamp, built, "(devel)")
}
