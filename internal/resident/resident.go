// Package resident keeps a process that is mostly idle from holding the memory of its last spell of work.
package resident

import (
	"context"
	"runtime/debug"
	"runtime/metrics"
)

// worthTrimming is how much must have been allocated since the last trim. Idle sweeps seldom reach it.
const worthTrimming = 2 << 20

// Trimmer returns a function to call every few seconds. It gives memory back at first, and then whenever there has been work.
func Trimmer() func(context.Context) error {
	allocated := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	var trimmedAt uint64
	return func(context.Context) error {
		if metrics.Read(allocated); trimmedAt > 0 && allocated[0].Value.Uint64()-trimmedAt < worthTrimming {
			return nil
		}
		debug.FreeOSMemory() // The runtime would keep 4 MiB of heap for good.
		err := unmapCode()
		metrics.Read(allocated)
		trimmedAt = allocated[0].Value.Uint64()
		return err
	}
}
