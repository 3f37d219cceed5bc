package version

import "testing"

func TestRaise(t *testing.T) {
	for _, c := range []struct {
		scheme         *Scheme
		spec, to, want string
		isLocked       bool
	}{
		{NPM(), "^1.2.3", "2.0.1", "^2.0.1", false},
		{NPM(), "~1.2.3", "1.4.0", "~1.4.0", true},
		{NPM(), "1.2.x", "1.4.2", "1.4.x", true},
		{NPM(), ">1.0.0 <1.5.0", "1.6.2", ">=1.6.2 <1.7.0", false},
		{NPM(), "1.0.0 - 1.5.0", "1.6.2", "1.6.2 - 1.6.2", false},
		{NPM(), "^1.0.0 || ^2.0.0 || ^4.0.0", "2.1.0", "^1.0.0 || ^2.1.0 || ^4.0.0", false},
		{NPM(), "*", "2.1.0", "", false},
		{NPM(), "latest", "2.1.0", "", false},
		{Python(), "==2.0rc1", "2.0.1", "==2.0.1", false},
		{Python(), ">=1.0,!=1.3,<2", "2.1", ">=2.1,!=1.3,<3", false},
		{Python(), "<2,>=1.0", "1.4", "<2,>=1.4", false},
		{Python(), "~=1.2", "1.4.5", "~=1.4.5", false},
		{Python(), "==1.2.*", "1.4.5", "==1.4.*", true},
		{Cargo(), "0.3", "0.4.2", "0.4.2", true},
		{RubyGems(), "~> 6.1", "7.0.4", "~> 7.0", true},
		{RubyGems(), "~> 6.1.0", "6.2.3", "~> 6.2.3", true},
		{Composer(), "v5.4.1", "5.4.46", "v5.4.46", true},
		{Maven(), "4.1.50.Final", "4.1.94.Final", "4.1.94.Final", false},
		{Maven(), "[1.0,2.0)", "2.3", "[2.3,3.0)", false},
		{NuGet(), "[12.0.1]", "13.0.1", "[13.0.1]", false},
		{GitRefs(), "v3", "4.1.3", "v4.1.3", false},
	} {
		got, ok := c.scheme.Raise(c.spec, c.to, c.isLocked)
		if ok != (c.want != "") || ok && got != c.want {
			t.Errorf("%q to %s is %q (%t), want %q", c.spec, c.to, got, ok, c.want)
		}
	}
}

func TestIsNewMajor(t *testing.T) {
	for _, c := range []struct {
		from, to          string
		minorOfZero, want bool
	}{
		{"1.9.0", "2.0.0", false, true}, {"v0.17.0", "0.23.0", false, false}, {"0.17.0", "0.23.0", true, true},
		{"1.1.0", "1.2.0", true, false}, {"2022.12.7", "2024.7.4", false, false},
	} {
		if got := IsNewMajor(c.from, c.to, c.minorOfZero); got != c.want {
			t.Errorf("%+v gives %t", c, got)
		}
	}
}
