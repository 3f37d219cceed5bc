package pipeline

import (
	"context"
	"fmt"
	"runtime/debug"
)

// Contained turns a panic or the end of the context into an error: to a host, a panic's exit status means "block".
func Contained[T any](ctx context.Context, work func() (T, error)) (T, error) {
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
