package lockfile

import (
	"encoding/base64"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/report"
)

// Describe records a package's licence and hashes, if the caller asked for them with Source.Details.
// A hash is written as "sha512-BASE64", "sha256:HEX" or "sha256=HEX". Anything else is left out.
func (b *Builder) Describe(index int32, license string, hashes ...string) {
	if !b.Details || index == dep.Local {
		return
	}
	locked := &b.Lock.Packages[index]
	if locked.Details == nil {
		locked.Details = &dep.PackageDetails{}
	}
	if license != "" {
		locked.Details.License = strings.Clone(license)
	}
	for _, written := range hashes {
		for word := range strings.FieldsSeq(written) {
			if hash, ok := parseHash(word); ok && !slices.Contains(locked.Details.Hashes, hash) {
				locked.Details.Hashes = append(locked.Details.Hashes, hash)
			}
		}
	}
}

func parseHash(text string) (report.Hash, bool) {
	at := strings.IndexAny(text, "-:=")
	if at <= 0 {
		return report.Hash{}, false
	}
	decode := hex.DecodeString
	if text[at] == '-' {
		decode = base64.StdEncoding.DecodeString
	}
	digest, err := decode(text[at+1:])
	hash := report.Hash{Algorithm: strings.Clone(strings.ToLower(text[:at])), Hex: hex.EncodeToString(digest)}
	return hash, err == nil && len(digest) > 0
}
