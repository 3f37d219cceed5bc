package dep

import "testing"

func TestWithoutCredentials(t *testing.T) {
	for spec, want := range map[string]string{
		"^1.0.0":                               "^1.0.0",
		"https://user:secret@x.test/a":         "https://x.test/a",
		"https://secret@x.test:8443/a@v1":      "https://x.test:8443/a@v1",
		"https://user:se@cret@x.test/a":        "https://x.test/a",
		"https://user:se/cret@x.test/a":        "https://x.test/a",
		"https://x.test/a?token=secret#v1":     "https://x.test/a#v1",
		"git+ssh://git@x.test:acme/a.git#v1":   "git+ssh://git@x.test:acme/a.git#v1",
		"https://x.test:8443/@scope/a/-/a.tgz": "https://x.test:8443/@scope/a/-/a.tgz",
	} {
		if got := WithoutCredentials(spec); got != want {
			t.Errorf("%s: got %s, want %s", spec, got, want)
		}
	}
}
