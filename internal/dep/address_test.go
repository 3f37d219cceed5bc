package dep

import "testing"

func TestWithoutCredentials(t *testing.T) {
	for spec, want := range map[string]string{
		"^1.0.0":                                                          "^1.0.0",
		"https://user:secret@x.test/a":                                    "https://x.test/a",
		"https://secret@x.test:8443/a@v1":                                 "https://x.test:8443/a@v1",
		"https://user:se@cret@x.test/a":                                   "https://x.test/a",
		"https://user:se/cret@x.test/a":                                   "https://x.test/a",
		"https://x.test/a?token=secret#v1":                                "https://x.test/a#v1",
		"git+ssh://git@x.test:acme/a.git#v1":                              "git+ssh://git@x.test:acme/a.git#v1",
		"https://x.test:8443/@scope/a/-/a.tgz":                            "https://x.test:8443/@scope/a/-/a.tgz",
		"https://npm.fury.io/lowercasetoken/acme/a.tgz":                   "https://npm.fury.io/REDACTED/acme/a.tgz",
		"https://dl.cloudsmith.io/public/acme/a.tgz":                      "https://dl.cloudsmith.io/public/acme/a.tgz",
		"https://x.test/t/lowercasetoken/a.tgz":                           "https://x.test/t/REDACTED/a.tgz",
		"https://x.test/npm/k7Qw2ZpX9vLmT4bN8sRd/a.tgz":                   "https://x.test/npm/REDACTED/a.tgz",
		"https://x.test/0b5c1f1e-7a52-4c1d-9a55-3f1d2c4b5a69/a.tgz":       "https://x.test/REDACTED/a.tgz",
		"https://x.test/GoogleCloudPlatform/k8s-config-connector/a.git":   "https://x.test/GoogleCloudPlatform/k8s-config-connector/a.git",
		"https://x.test/a/c1a464e7693302e082a075cee0c057741ac4772c/a.tgz": "https://x.test/a/c1a464e7693302e082a075cee0c057741ac4772c/a.tgz",
	} {
		if got := WithoutCredentials(spec); got != want {
			t.Errorf("%s: got %s, want %s", spec, got, want)
		}
	}
}
