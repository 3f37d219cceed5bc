package main

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// headroom is how much garbage may gather between collections. Most runs never make that much.
	headroom = 28 << 20
	// A run that holds more than largeRun may grow to largeHeap. Held to headroom, it would spend a third of its time collecting.
	largeRun, largeHeap = 88 << 20, 300 << 20
	// smallestHeap is the live size that the runtime assumes for any heap below it.
	smallestHeap = 4 << 20
	// leastPercent keeps the collector's share of the time bounded when the heap is large.
	leastPercent = 25
)

// paceCollector spares a small run any collection, and keeps a large one from doubling its memory.
func paceCollector() {
	paceFor(0)
}

// paceFor runs again after each collection.
func paceFor(liveBytes uint64) {
	live := int64(max(liveBytes, smallestHeap))
	garbage := int64(headroom)
	if live > largeRun {
		garbage = largeHeap - live
	}
	debug.SetGCPercent(max(int(100*garbage/live), leastPercent))
	runtime.AddCleanup(new(*int), func(struct{}) {
		samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(samples)
		paceFor(samples[0].Value.Uint64())
	}, struct{}{})
}
