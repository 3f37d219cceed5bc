package glob

import "testing"

func TestPicomatch(t *testing.T) {
	for _, c := range []struct {
		pattern Picomatch
		path    string
		want    bool
	}{
		{"src/**", "src/a/.env", true},
		{"*.md", "docs/a.md", false},
		{"**/*.md", "a.md", true},
		{"./src/*.{js,ts}", "src/a.ts", true},
		{"app/(shop)/[id]/**", "app/(shop)/[id]/page.tsx", true},
		{"src/[ab].js", "src/b.js", true},
		{"src/*.@(js|ts)", "src/a.ts", true},
		{"src/*.+(js|ts)", "src/a.css", false},
		{"src/!(api)/**", "src/api/a.js", false},
		{"src/!(api)/**", "src/cart/a.js", true},
		{"!src/**", "docs/a.md", true},
	} {
		if got := c.pattern.Match(c.path); got != c.want || !c.pattern.Valid() {
			t.Errorf("%s on %s: %t", c.pattern, c.path, got)
		}
	}
}
