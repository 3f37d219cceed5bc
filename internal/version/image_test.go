package version

import (
	"strings"
	"testing"
)

func TestNewerTags(t *testing.T) {
	all := strings.Fields("latest 3 3.10 3.10.4 3.10.9 3.10.10 3.11.0 3.10.11-slim 3.10.12-rc1 3.11 14.5 14.9 15.1 v1.2.3 v1.2.4 sid-20230109 sid-20240110 sid-20240110-slim")
	for tag, want := range map[string]string{
		"3.10.4": "3.10.10 3.10.9", "3.10.4-slim": "3.10.11-slim", "14.5": "14.9", "v1.2.3": "v1.2.4", "sid-20230109": "sid-20240110",
		"3.10": "", "3": "", "latest": "", "3.10.10": "",
	} {
		if got := strings.Join(NewerTags(tag, all), " "); got != want {
			t.Errorf("%s: got %q, want %q", tag, got, want)
		}
	}
}
