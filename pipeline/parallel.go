package pipeline

import (
	"context"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"
)

// eachRepository does work for every item, a few at once, and keeps the results in order.
func eachRepository[In, Out any](ctx context.Context, env Env, items []In, name func(In) string, work func(In) (Out, error)) ([]Out, error) {
	results := make([]Out, len(items))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(max(env.atOnce, runtime.GOMAXPROCS(0)))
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
			env.progress(done, len(items), name(item))
			return err
		})
	}
	return results, group.Wait()
}
