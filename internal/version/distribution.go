package version

import (
	"cmp"

	apk "github.com/knqyf263/go-apk-version"
	debian "pault.ag/go/debian/version"
)

// Debian orders versions as dpkg does.
func Debian() *Scheme { return withOrder(&Scheme{parse: parseDebian, read: readGem}, nil) }

// Alpine orders versions as apk does.
func Alpine() *Scheme { return withOrder(&Scheme{parse: parseAlpine, read: readGem}, nil) }

type debianVersion struct{ debian.Version }

func parseDebian(text string) (point, bool) {
	parsed, err := debian.Parse(text)
	return debianVersion{parsed}, err == nil && !parsed.Empty()
}

func (v debianVersion) compareTo(other point) int {
	return cmp.Compare(debian.Compare(v.Version, other.(debianVersion).Version), 0)
}

type alpineVersion apk.Version

func parseAlpine(text string) (point, bool) {
	return alpineVersion(text), text != "" && isNumeral(text[:1]) && apk.Valid(text)
}

func (v alpineVersion) compareTo(other point) int {
	return apk.Version(v).Compare(apk.Version(other.(alpineVersion)))
}
