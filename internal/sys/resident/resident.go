// Package resident keeps a process that is mostly idle from holding the memory of its last spell of work.
package resident

import (
	"context"
	"runtime"
	"runtime/debug"
)

// worthTrimming is how much must have been allocated since the last trim. Idle sweeps seldom reach it.
const worthTrimming = 2 << 20

// Trimmer returns a function to call every few seconds.
// It gives memory back at first, and then whenever there has been work.
func Trimmer() func(context.Context) error {
	var heap runtime.MemStats // Importing runtime/metrics would slow the start of every hook.
	var trimmedAt uint64
	return func(context.Context) error {
		runtime.ReadMemStats(&heap)
		if trimmedAt > 0 && heap.TotalAlloc-trimmedAt < worthTrimming {
			return nil
		}
		runtime.GC()         // A sync.Pool keeps its buffers through one collection.
		debug.FreeOSMemory() // The runtime would keep 4 MiB of heap for good.
		runtime.ReadMemStats(&heap)
		trimmedAt = heap.TotalAlloc
		return nil
	}
}
