// Package parallel works through a list on all cores.
package parallel

import (
	"context"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"
)

// Options may be left at its zero value.
type Options struct {
	// Progress hears of each item that is done; nil for none.
	Progress func(done, total int, name string)
	// AtOnce is how many items are worked on together; at least one on each core.
	AtOnce int
}

// Map does work for every item, and keeps the results in order. The first error stops the rest.
func Map[In, Out any](ctx context.Context, options Options, items []In, name func(In) string, work func(In) (Out, error)) ([]Out, error) {
	results := make([]Out, len(items))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(max(options.AtOnce, runtime.GOMAXPROCS(0)))
	var mu sync.Mutex
	done := 0
	for i, item := range items {
		group.Go(func() (err error) {
			if err := ctx.Err(); err != nil {
				return err
			}
			results[i], err = work(item)
			mu.Lock()
			defer mu.Unlock()
			done++
			if options.Progress != nil {
				options.Progress(done, len(items), name(item))
			}
			return err
		})
	}
	return results, group.Wait()
}
