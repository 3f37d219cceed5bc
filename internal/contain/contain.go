// Package contain runs work that must neither crash nor hang its caller.
package contain

import (
	"context"
	"fmt"
	"runtime/debug"
)

// Run turns a panic or the end of the context into an error. To an agent host, a panic's exit status means "block".
func Run[T any](ctx context.Context, work func() (T, error)) (T, error) {
	type outcome struct {
		value T
		err   error
	}
	done := make(chan outcome, 1)
	go func() {
		defer func() {
			if fault := recover(); fault != nil {
				done <- outcome{err: fmt.Errorf("%v\n%s", fault, debug.Stack())}
			}
		}()
		value, err := work()
		done <- outcome{value, err}
	}()
	select {
	case result := <-done:
		return result.value, result.err
	case <-ctx.Done():
		return *new(T), ctx.Err()
	}
}
