package forge

import (
	"io"
	"net/http"
	"strings"
	"testing"
	"time"
)

func TestARateLimitWithNoHeaderIsAMinute(t *testing.T) {
	const secondary = `{"message": "You have exceeded a secondary rate limit."}`
	for _, test := range []struct {
		status int
		body   string
		want   time.Duration
	}{{429, secondary, time.Minute}, {403, secondary, time.Minute}, {429, "", time.Minute}, {403, `{"message": "Forbidden"}`, 0}} {
		reply := &http.Response{StatusCode: test.status, Body: io.NopCloser(strings.NewReader(test.body))}
		// The decision to retry and the wait each look at the reply.
		for range 2 {
			if wait, limited := rateLimit(reply); wait != test.want || limited != (test.want > 0) {
				t.Errorf("%d %s: waits %s, want %s", test.status, test.body, wait, test.want)
			}
		}
	}
}
