package text

import (
	"regexp"
	"sync"
)

// LazyRegexp compiles a pattern on first use, so that commands that never use it start no slower.
func LazyRegexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
